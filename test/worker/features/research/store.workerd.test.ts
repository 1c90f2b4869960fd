import { expect, test } from "vitest";
import { SERVICE } from "../../../../src/core/actor.ts";
import { judgeResearch } from "../../../../src/core/research/judge.ts";
import { suppliedRepository } from "../../../../src/core/research/repository.ts";
import { sourcesOf } from "../../../../src/core/research/task-sources.ts";
import type { RecordContext } from "../../../../src/worker/platform/record/store.ts";
import { asking, research } from "../../../core/research/support.ts";
import { inRecord } from "../../../support/record.ts";

const sources = sourcesOf({ state: asking("Why?") }, "trusted");
const attempt = {
  research: research(),
  verdict: judgeResearch(research(), sources, suppliedRepository([])),
};

function startTask({ stores }: RecordContext): string {
  return stores.tasks.start(SERVICE, {
    task: "Refunds",
    profile: "default",
    scope: [],
    requires: [],
  }).id;
}

test("a replay of the log rebuilds a task's sources, answers and attempts", async () => {
  const { id, events, before } = await inRecord((record) => {
    const [id, store] = [startTask(record), record.stores.research];
    store.register(SERVICE, id, sources);
    store.answer(SERVICE, id, { gap: "Q1", answer: "Because." });
    store.record(SERVICE, id, store.frozen(id).registration, attempt);
    return { id, events: [...record.log.after(0)], before: [store.get(id), store.outcome(id)] };
  });
  expect(before).toMatchObject([
    { attempts_left: 2, entries: [{ text: "Because." }] },
    { status: "fail" },
  ]);
  await inRecord(({ log, stores }) => {
    for (const event of events) log.replay(event);
    expect([stores.research.get(id), stores.research.outcome(id)]).toEqual(before);
  });
});

test("a verdict on sources that were replaced meanwhile is not recorded", () =>
  inRecord((record) => {
    const [id, store] = [startTask(record), record.stores.research];
    const agent = { id: "tok_1", name: "agent", role: "agent" } as const;
    store.register(agent, id, sourcesOf({ state: asking() }, "caller"));
    const { registration } = store.frozen(id);
    store.register(SERVICE, id, sources);
    expect(() => store.record(agent, id, registration, attempt)).toThrow("were replaced");
    expect(store.outcome(id)?.status).toBe("queued");
  }));
