import { env } from "cloudflare:workers";
import { expect, it, vi } from "vitest";
import { SERVICE } from "../../../../src/core/actor.ts";
import { newId } from "../../../../src/core/digest.ts";
import { NO_USAGE } from "../../../../src/core/models/usage.ts";
import { answerClaim, claimNode } from "../../../../src/worker/features/runs/claims.ts";
import { RunData } from "../../../../src/worker/features/runs/data.ts";
import { runDocument } from "../../../../src/worker/features/runs/document.ts";
import { startRun } from "../../../../src/worker/features/runs/start.ts";
import type { RunRow } from "../../../../src/worker/features/runs/store/row.ts";
import { Workflows } from "../../../../src/worker/features/runs/store/workflows.ts";
import { openRepo } from "../../../../src/worker/platform/repo.ts";
import { agent, graphOf } from "../../../support/graphs.ts";
import { inRecord } from "../../../support/record.ts";

it.each([
  ["is in a long model call", {}, "nudge"],
  ["has a report to take in", { neededSeq: 2 }, "wake-1"],
  ["has been cancelled", { status: "cancelled" }, "wake-1"],
])("a Workflow whose run %s gets the event that it needs", (_, fields, expected) =>
  inRecord(async (record) => {
    const sent: string[] = [];
    const instance = { sendEvent: async ({ type }: { type: string }) => sent.push(type) };
    const RUNS = { get: async () => instance } as unknown as typeof record.env.RUNS;
    const workflows = new Workflows({ ...record, env: { ...record.env, RUNS } });
    const run = {
      id: "run_1",
      generation: 1,
      status: "running",
      takenSeq: 1,
      neededSeq: 1,
      ...fields,
    };
    workflows.expect(run, "wake-1");
    await workflows.wake(run as RunRow);
    expect(sent).toEqual([expected]);
  }),
);

it("a run whose Workflow was terminated is taken up by another, and finishes", async () => {
  const repo = openRepo(env, { id: newId("repo"), slug: "team/repo" });
  const request = { graph: graphOf({ a: agent() }), input: {}, executor: "pull" };
  const { id } = await startRun(env, repo, SERVICE, request);
  const data = new RunData(env, repo, id);
  const { lease } = await claimNode(data, SERVICE, { wait: 60, read_only: false });
  await (await env.RUNS.get(`${repo.id}-${id}-1`)).terminate();

  await answerClaim(data, SERVICE, lease, { output: "Hello", usage: NO_USAGE });
  await vi.waitUntil(async () => (await runDocument(data)).status !== "running", 60_000);
  expect((await runDocument(data)).result).toMatchObject({ outputs: { a: "Hello" } });
});
