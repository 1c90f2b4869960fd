import { expect, test } from "vitest";
import { checkDetails } from "../../../../src/core/ci/check-run.ts";
import { Checkout } from "../../../support/checkout.ts";
import { Driver } from "../../../support/gates.ts";
import { MockModel, type ModelScript } from "../../../support/model.ts";
import { BASE, BUGGY, MENDED, OFF_BY_ONE } from "../../../support/reviews.ts";
import { eventually, Hooked } from "../../../support/webhooks.ts";

const reply = (findings: object[] = []) => ({ content: JSON.stringify({ findings, refuted: [] }) });

async function repository(model: MockModel) {
  const checkout = Checkout.create(BASE);
  const ci = await Hooked.create({ checkout });
  const { team } = ci;
  await new Driver(team.ci, checkout).push();
  await team.maintainer.client.updateSettings({ body: { model: model.settings() } });
  checkout.git("switch", "--quiet", "--create", "work");
  let pushes = 0;

  async function push(files: object, from = 1) {
    ci.head = checkout.commit({ ...files });
    await team.agent.uploadAll(checkout);
    const pull_request = {
      number: 7,
      state: "open",
      title: "Change free shipping",
      updated_at: new Date(Date.UTC(2026, 0, 1, 0, ++pushes)).toISOString(),
      head: { sha: ci.head, ref: "work", repo: { id: from } },
      base: { ref: "main", repo: { id: 1 } },
    };
    await ci.deliver(ci.event("pull_request", { action: "synchronize", pull_request }));
  }
  const reviews = async () => (await team.reader.client.listReviews({ query: {} })).items;
  const status = () =>
    team.reader.client.judgeCompletion({ query: { commit: ci.head, trust: "merge" } });
  return { team, push, reviews, status };
}

test("a pull request is reviewed by itself, and its findings are annotations", async () => {
  const prompts: string[] = [];
  await using model = await MockModel.start((request) => {
    prompts.push(JSON.stringify(request.messages));
    return reply([OFF_BY_ONE]);
  });
  const { push, reviews, status } = await repository(model);
  await push(BUGGY);
  await eventually(async () =>
    expect(await reviews()).toMatchObject([{ status: "changes-requested", trust: "ci" }]),
  );
  expect(prompts[0]).toContain("Change free shipping");
  expect(checkDetails(await status()).annotations).toMatchObject([
    { path: "src/cart.js", line: 2, level: "failure", message: OFF_BY_ONE.text },
  ]);
});

test("a push in mid-review cancels the older run", async () => {
  const released = Promise.withResolvers<void>();
  const script: ModelScript = async (request) => {
    if (!JSON.stringify(request.messages).includes("Infinity")) await released.promise;
    return reply();
  };
  await using model = await MockModel.start(script);
  const { team, push, reviews, status } = await repository(model);
  await push(BUGGY);
  await eventually(() => expect(model.calls).toHaveLength(1));
  await push(MENDED);
  await eventually(async () => expect((await status()).verified).toBe(true));
  released.resolve();

  const [, older] = await reviews();
  expect(older?.status).toBe("unavailable");
  const run = await team.reader.client.getRun({ params: { id: older?.run_id as string } });
  expect(run.status).toBe("cancelled");
});

test("a fork's pull request waits for a maintainer", async () => {
  await using model = await MockModel.start(() => reply());
  const { team, push, reviews, status } = await repository(model);
  await push(MENDED, 2);
  const { commit } = await status();
  const started = await team.maintainer.client.startReview({
    body: { commit, executor: "hosted" },
  });
  await eventually(async () => expect((await status()).verified).toBe(true));
  expect(await reviews()).toMatchObject([{ id: started.id, started_by: "maintainer" }]);
});
