import { expect, test } from "vitest";
import type { Actor } from "../../../../src/core/actor.ts";
import type { CiOutcome } from "../../../../src/core/gates/run.ts";
import type { RecordContext } from "../../../../src/worker/platform/record/store.ts";
import { inRecord } from "../../../support/record.ts";

const AGENT: Actor = { id: "a", name: "agent", role: "agent" };
const [commit, tree] = ["c".repeat(40), "d".repeat(40)];
const snapshot = { tree, head: commit, branch: "work", dirty_submodules: [] };
const TABLES = [
  "tasks",
  "obligation_runs",
  "gate_runs",
  "ci_outcomes",
  "stand_ins",
  "gate_totals",
  "approvals",
  "verdicts",
];

function outcome(gate: string, status: CiOutcome["status"]): CiOutcome {
  return {
    gate,
    status,
    reason: "a leg",
    inputs_hash: "h",
    branch: "work",
    at: "2026-01-01T00:00:00Z",
  } as CiOutcome;
}

function evidenceOf({ stores }: RecordContext, gate: string) {
  const query = {
    planned: new Set([gate]),
    gates: [[gate, "h"] as [string, string]],
    standIn: [],
    obligations: new Map(),
    harnesses: new Map(),
  };
  const { runs, awaited } = stores.gateFacts.gather(query).evidence.get(gate) ?? {};
  return { exits: runs?.map(({ exit }) => exit), awaited };
}

test("a commit's later report replaces its earlier one, and no other commit's", () =>
  inRecord((record) => {
    const { gateRuns } = record.stores;
    const report = (id: string, ...outcomes: CiOutcome[]) =>
      gateRuns.report({ commit: id, tree, outcomes });
    report(commit, outcome("test", "fail"), outcome("lint", "pass"));
    report(commit, outcome("test", "pass"));
    report("e".repeat(40), outcome("test", "awaiting"));
    expect(evidenceOf(record, "test")).toEqual({ exits: [0], awaited: "a leg" });
    expect(evidenceOf(record, "lint").exits).toEqual([]);
    expect(gateRuns.list({ gate: "test", limit: 5 }).items).toMatchObject([
      { exit: 0 },
      { exit: 1, replaced: true },
    ]);

    const head = record.log.head();
    report(commit, outcome("test", "pass"));
    expect(record.log.head()).toEqual(head);
  }));

test("replaying the log rebuilds every table of tasks and gates", async () => {
  const tablesOf = ({ db }: RecordContext) =>
    TABLES.map((table) => db.all(`SELECT * FROM ${table}`));
  const original = await inRecord((record) => {
    const { tasks, obligationRuns, gateRuns, approvals, verdicts } = record.stores;
    const { id } = tasks.start(
      AGENT,
      { task: "Work", profile: "default", scope: [], requires: [] },
      snapshot,
    );
    tasks.handOver(AGENT, id, "A note");
    tasks.resume(AGENT, id, "other");
    const covers = [{ obligation: "docs", hash: "h" }];
    obligationRuns.record(AGENT, { task_id: id, tree, command: "make", exit: 0, covers }, snapshot);
    const run = { gate: "test", inputs_hash: "h", exit: 1, tree, branch: "work", task_id: id };
    gateRuns.record(AGENT, { ...run, trust: "local" }, snapshot, "It broke");
    gateRuns.standIn(AGENT, commit, "e".repeat(40));
    for (const status of ["awaiting", "fail", "pass"] as const) {
      gateRuns.report({ commit, tree, outcomes: [outcome("test", status)] });
    }
    approvals.waive(AGENT, { kind: "waiver", gate: "test", commit, why: "A fork" });
    const lists = { blocking: [], unverified: [], doubts: [], passed: ["test"], reused: [] };
    verdicts.record(
      AGENT,
      { tree, finishable: true, verified: true, awaits_approval: false, ...lists },
      undefined,
    );
    const finish = { verified: true, model: "gates.yaml", doubts: [], gates: [], discharged: [] };
    tasks.finish(AGENT, { id, outcome: "completed", record: finish }, []);
    return { events: [...record.log.after(0)], tables: tablesOf(record) };
  });

  expect(original.tables.every((rows) => rows.length > 0)).toBe(true);
  await inRecord((record) => {
    for (const event of original.events) record.log.replay(event);
    expect(tablesOf(record)).toEqual(original.tables);
  });
});
