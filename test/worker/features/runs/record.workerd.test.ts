import { expect, it, vi } from "vitest";
import type { Actor } from "../../../../src/core/actor.ts";
import { NO_USAGE } from "../../../../src/core/models/usage.ts";
import { DEFAULT_LIMITS, MAX_UNCLAIMED_MS } from "../../../../src/core/runs/limits.ts";
import { Workflows } from "../../../../src/worker/features/runs/store/workflows.ts";
import type { RecordContext } from "../../../../src/worker/platform/record/store.ts";
import { inRecord } from "../../../support/record.ts";

// These tests take the Workflow's turns themselves.
vi.spyOn(Workflows.prototype, "start").mockResolvedValue();
const wake = vi.spyOn(Workflows.prototype, "wake").mockResolvedValue();
const hasDied = vi.spyOn(Workflows.prototype, "hasDied").mockResolvedValue(false);

const agent: Actor = { id: "tok_1", name: "agent", role: "agent" };
const id = "run_1";

function startWithOffer({ stores }: RecordContext, readyAt = Date.now()): void {
  const places = { task_id: null, commit: null, tree: null };
  const run = { id, name: "g", origin: "caller", title: "", executor: "pull" } as const;
  stores.runs.start(
    agent,
    { ...run, ...places, limits: DEFAULT_LIMITS, hasReviewer: true },
    { text: "first" },
  );
  const offer = {
    id: "1-1-1",
    nodeId: "a",
    attempt: 1,
    kind: "agent" as const,
    backoffMs: 0,
    readyAt,
    timeoutMs: 60_000,
    mutating: false,
    judges: true,
  };
  const advance = {
    id,
    takenSeq: 0,
    status: "running" as const,
    step: 1,
    nodeRuns: 1,
    verdict: null,
    ended: [],
    offered: [offer],
  };
  stores.turns.finish({ id, generation: 1 }, "wake-1", {
    fromSeq: stores.runs.get(id).checkpointSeq,
    checkpoint: { text: "second" },
    advance,
  });
}

it("fails a run that nobody claims for a day, and not before", () =>
  inRecord(async (record) => {
    startWithOffer(record);
    const { changedAt } = record.stores.runs.get(id);
    async function runAfter(ms: number) {
      using _ = vi.spyOn(Date, "now").mockReturnValue(changedAt + ms);
      await record.timers.fire((error) => expect.fail(String(error)));
      return record.stores.runs.get(id);
    }
    expect((await runAfter(MAX_UNCLAIMED_MS - 1)).status).toBe("running");
    expect(await runAfter(MAX_UNCLAIMED_MS)).toMatchObject({
      status: "failed",
      stoppedBy: { code: "UNCLAIMED" },
    });
  }));

it("keeps only the latest checkpoint, and only the first of two turns from the same one", () =>
  inRecord((record) => {
    startWithOffer(record);
    const { runs, turns } = record.stores;
    const advance = { ...runs.get(id), status: "completed" as const, ended: [], offered: [] };
    const late = { fromSeq: 2, checkpoint: { text: "rival" }, advance };
    expect(turns.finish({ id, generation: 1 }, "wake-2", late).isRecorded).toBe(false);
    expect(runs.atCheckpoint(id).checkpoint).toEqual({ text: "second" });
    expect([...record.log.after(0)].flatMap(({ erasable }) => erasable ?? [])).toEqual(["second"]);
  }));

it("deletes a replaced checkpoint from R2, but only hours later", () =>
  inRecord(async (record) => {
    const { env, repo, stores, timers } = record;
    const key = `${repo.id}/${id}/c2`;
    await env.RUN_DATA.put(key, "{}");
    startWithOffer(record);
    const advance = { ...stores.runs.get(id), status: "running" as const, ended: [], offered: [] };
    for (const name of ["c2", "c3"]) {
      const fromSeq = stores.runs.get(id).checkpointSeq;
      const turn = { fromSeq, checkpoint: { key: `${id}/${name}` }, advance };
      stores.turns.finish({ id, generation: 1 }, "wake-2", turn);
    }
    async function isThereAfter(hours: number) {
      const later = Date.now() + hours * 3_600_000;
      using _ = vi.spyOn(Date, "now").mockReturnValue(later);
      await timers.fire((error) => expect.fail(String(error)));
      return (await env.RUN_DATA.head(key)) !== null;
    }
    expect([await isThereAfter(5), await isThereAfter(7)]).toEqual([true, false]);
  }));

function answered(record) {
  const { claims } = record.stores;
  startWithOffer(record, 0);
  claims.settle(agent, id, claims.take(agent, id, false).lease, { text: "{}" }, NO_USAGE);
}

async function watchdogAfter(record, ms) {
  using _ = vi.spyOn(Date, "now").mockReturnValue(Date.now() + ms);
  await record.timers.fire((error) => expect.fail(String(error)));
  return record.stores.runs.get(id);
}

it("wakes the Workflow for an answer, and again while the turn is not taken", () =>
  inRecord(async (record) => {
    wake.mockClear();
    answered(record);
    await scheduler.wait(0);
    expect(wake).toHaveBeenCalledOnce();
    await watchdogAfter(record, 5_000);
    expect(wake).toHaveBeenCalledTimes(2);
  }));

it("fails a run whose Workflows keep dying, so that it can be resumed", () =>
  inRecord(async (record) => {
    answered(record);
    for (const deaths of [1, 2, 3]) {
      hasDied.mockResolvedValueOnce(true);
      const run = await watchdogAfter(record, deaths * 10_000);
      expect(run).toMatchObject({ status: "running", generation: deaths + 1 });
    }
    hasDied.mockResolvedValueOnce(true);
    expect((await watchdogAfter(record, 40_000)).stoppedBy.code).toBe("INTERNAL");
    expect(record.stores.runs.resume(agent, id, {}).status).toBe("running");
  }));

it("rebuilds its tables from the log", async () => {
  const tables = ({ db }: RecordContext) =>
    ["runs", "run_leases", "run_reports", "run_events", "erasable_parts"].map((table) =>
      db.all(`SELECT * FROM ${table}`),
    );
  const original = await inRecord((record) => {
    const { runs, claims } = record.stores;
    startWithOffer(record, 0);
    claims.settle(
      agent,
      id,
      claims.take(agent, id, false).lease,
      { text: "{}" },
      {
        ...NO_USAGE,
        costUsd: 1,
      },
    );
    runs.cancel(agent, id);
    runs.resume(agent, id, { maxSteps: 3 });
    expect(runs.get(id)).toMatchObject({ trust: "local", generation: 2, usage: { costUsd: 1 } });
    return { events: [...record.log.after(0)], tables: tables(record) };
  });
  await inRecord((record) => {
    for (const event of original.events) record.log.replay(event);
    expect(tables(record)).toEqual(original.tables);
  });
});
