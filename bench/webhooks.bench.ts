import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { objectId } from "../src/core/git/object.ts";
import { MockModel, toolAnswers, toolCall } from "../test/support/model.ts";
import { Hooked } from "../test/support/webhooks.ts";
import { pushSources, runWithTools } from "./grep-fixture.ts";
import type { Bench } from "./support/bench.ts";
import { deliver } from "./support/deliver.ts";
import { elapsedMs, percentile, type Work } from "./support/timing.ts";

const UPLOAD = { files: 4000, bytesEach: 8000 };
const GREPS = 4;

export default async function webhooks(bench: Bench): Promise<void> {
  const repo = await Hooked.create({ url: bench.url });
  const blobs = Array.from({ length: UPLOAD.files }, () => {
    const data = Buffer.from(randomBytes(UPLOAD.bytesEach / 2).toString("hex"));
    return { id: objectId("blob", data), type: "blob" as const, data };
  });
  await measure(bench, repo, "a 32 MB upload", () => repo.team.agent.client.upload(blobs));

  await pushSources(repo.team);
  const toolCalls = [toolCall("grep", { pattern: "[A-Z]{4}[0-9]+" })];
  await using model = await MockModel.start((request) =>
    toolAnswers(request).length < GREPS ? { toolCalls } : { content: "Done" },
  );
  await measure(bench, repo, "greps of 5,000 files", () => runWithTools(bench, repo.team, model));
}

async function measure(bench: Bench, repo: Hooked, name: string, work: Work): Promise<void> {
  const idle = await deliveriesDuring(bench, repo, () => sleep(2000));
  const busy = await deliveriesDuring(bench, repo, work);
  const alone = percentile(idle, 0.9);
  const behind = percentile(busy, 0.9);
  const detail = `${behind.toFixed(1)} ms, ${alone.toFixed(1)} ms; slowest ${Math.max(...busy).toFixed(0)} ms`;
  bench.report(`a webhook's p90 during ${name} / alone`, behind / alone, { atMost: 3 }, detail);
}

/** The time of each delivery that is sent, one after another, while the work lasts. */
async function deliveriesDuring(bench: Bench, repo: Hooked, work: Work): Promise<number[]> {
  let isDone = false;
  const done = Promise.resolve(work()).finally(() => {
    isDone = true;
  });
  const times: number[] = [];
  for (; !isDone; await sleep(5)) times.push(await elapsedMs(() => deliver(bench, repo)));
  await done;
  return times;
}
