import { expect, test } from "vitest";
import { resultByCheck, resultByRuns } from "../../../src/core/gates/gate-status.ts";
import type { Gate } from "../../../src/core/gates/model.ts";
import type { GateRun } from "../../../src/core/gates/run.ts";
import { modelOf } from "../../support/gates.ts";

const NOW = new Date("2026-01-02T00:00:00Z");

function gateWith(keys: string): Gate {
  return modelOf(`version: 1\ngates: [{ id: a, ${keys} }]`).gates[0] as Gate;
}

/** Such as "ci pass 3": a run of so many hours ago. */
function run(text: string): GateRun {
  const [trust, result, hours] = text.split(" ");
  const recorded_at = new Date(NOW.getTime() - Number(hours) * 3_600_000).toISOString();
  return { trust, exit: result === "pass" ? 0 : 1, recorded_at, inputs_hash: "h" } as GateRun;
}

test.each([
  ["runs: x", ["local fail 2", "local pass 1"], "pass"],
  ["runs: x", ["local pass 2", "local fail 1"], "fail"],
  ["runs: x", ["ci pass 2", "local fail 1"], "pass"],
  ["runs: x", ["ci fail 2", "local pass 1"], "fail"],
  ["runs: x", ["ci pass 1", "ci fail 1"], "fail"],
  ["runs: x, trust: ci", ["local pass 1"], "queued"],
  ["runs: x, trust: ci", ["local pass 2", "local fail 1"], "fail"],
  ["runs: x, trust: ci", ["local fail 2", "local pass 1"], "queued"],
  ["runs: x, max-age: 12h", ["local pass 12"], "pass"],
  ["runs: x, max-age: 12h", ["local pass 12.01"], "queued"],
  ["runs: x, max-age: 12h", ["ci pass 13", "local fail 1"], "fail"],
  ["runs: x, max-age: 12h, trust: ci", ["ci pass 13", "local pass 1"], "queued"],
])("with %s, the runs %j give %s", (keys, runs, status) => {
  expect(resultByRuns(gateWith(keys), "h", { runs: runs.map(run) }, NOW).status).toBe(status);
});

test("a run at another hash makes a gate stale only when nothing speaks for this one", () => {
  const earlier = run("local pass 5");
  const status = (hash: string | undefined, ...runs: string[]) =>
    resultByRuns(gateWith("runs: x, trust: ci"), hash, { runs: runs.map(run), earlier }, NOW)
      .status;
  expect([status("h"), status("h", "local pass 1"), status(undefined)]).toEqual([
    "stale",
    "queued",
    "unknown",
  ]);
});

test("a gate whose pass is too old does not say that its inputs changed", () => {
  const evidence = { runs: [run("local pass 2")], earlier: run("local pass 5") };
  expect(resultByRuns(gateWith("runs: x, max-age: 1h"), "h", evidence, NOW)).toMatchObject({
    status: "stale",
    reason: "its runs for these inputs are older than its max-age",
  });
});

test("a check that rests on an agent's word does not pass a trust: ci gate", () => {
  const outcome = { status: "pass", trust: "local", reason: "Closed.", remediation: "" } as const;
  expect(resultByCheck(gateWith("check: research"), outcome)).toMatchObject({
    status: "pass",
    trust: "local",
  });
  expect(resultByCheck(gateWith("check: research, trust: ci"), outcome).status).toBe("queued");
});
