import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Fact } from "../../../src/core/ci/facts.ts";
import { allVerdicts, disagree, judgeGate } from "../../../src/core/ci/fold.ts";
import { type JobSelector, matchesJob } from "../../../src/core/ci/matching.ts";
import { groupRuns } from "../../../src/core/ci/runs.ts";
import { job, run } from "./reports.ts";

const ORDINARY = { defaultBranch: "main", hasSameCi: new Map(), runners: [] };

function judge(facts: Fact[], gate: Partial<JobSelector> = {}) {
  return judgeGate({ id: "test", job: "test", ...gate }, groupRuns(facts, ORDINARY));
}

type Row = [story: string, facts: Fact[], status: string | undefined, gate?: Partial<JobSelector>];

function table(rows: Row[]) {
  test.for(rows)("%s", ([, facts, status, gate]) => {
    expect(judge(facts, gate)?.status).toBe(status);
    expect(judge(facts.toReversed(), gate)?.status).toBe(status);
  });
}

const passed = [job("test", "success"), run("success")];
const failed = [job("test", "failure"), run("failure")];
const later = { run: "2", at: 2 };
const rerun = { attempt: 2, at: 2 };

describe("one run", () => {
  table([
    ["a pass counts once its run has completed", passed, "pass"],
    ["but not before", [job("test", "success"), run()], "awaiting"],
    ["a failure counts at once", [job("test", "failure")], "fail"],
    ["a timeout fails", [job("test", "timed_out")], "fail"],
    ["a new word is no verdict", [job("test", "splendid"), run("success")], "silent"],
    ["another job says nothing", [job("Test", "success"), run("success")], undefined],
    ["another job's failure is its own", [job("test", "success"), run("failure")], "pass"],
    ["a late in_progress changes nothing", [...passed, job("test", undefined, { at: 9 })], "pass"],
    ["a failure wins a tie", [...passed, job("test", "failure")], "fail"],
    ["a fork's pass", [job("test", "success"), run("success", { untrusted: "fork" })], "silent"],
    ["a fork's failure", [job("test", "failure"), run(undefined, { untrusted: "fork" })], "silent"],
  ]);
});

describe("legs", () => {
  const [a, b] = [job("test (a)", "success"), job("test (b)", "success")];
  table([
    ["one passes before the others exist", [a], "awaiting"],
    ["all pass", [a, b, run("success")], "pass"],
    ["one fails", [a, job("test (b)", "failure")], "fail"],
    ["one is cancelled", [a, job("test (b)", "cancelled"), run("cancelled")], "silent"],
    ["one is skipped", [a, job("test (b)", "skipped"), run("success")], "silent"],
    ["one's ending is late", [a, job("test (b)"), run("success")], "awaiting"],
    ["the run failed and no job says why", [a, run("failure")], "awaiting"],
    ["the run failed for another job", [a, job("lint", "failure"), run("failure")], "pass"],
    ["a stated count is in, with any run event", [a, b, run()], "pass", { legs: 2 }],
    ["a stated count is in, with no run event", [a, b], "awaiting", { legs: 2 }],
    ["a stated count is not reached", [a, a, run("success")], "awaiting", { legs: 2 }],
  ]);
});

describe("reruns", () => {
  const split = [job("test (a)", "success"), job("test (b)", "failure"), run("failure")];
  const twins = [job("test", "failure"), job("test", "failure", { id: "twin" }), run("failure")];
  const mended = [job("test", "success", rerun), run("success", rerun)];
  const skipped = [job("test", "skipped"), job("build", "failure"), run("failure")];
  table([
    [
      "of the failed leg",
      [...split, job("test (b)", "success", rerun), run("success", rerun)],
      "pass",
    ],
    [
      "in which a leg's failure went undelivered",
      [...split, job("test (b)", "success", rerun), run("failure", rerun)],
      "fail",
    ],
    ["that has not completed", [...split, job("test (b)", "success", rerun)], "fail"],
    ["of another job", [...failed, job("lint", "success", rerun), run("failure", rerun)], "fail"],
    ["that fails", [...passed, job("test", "failure", rerun)], "fail"],
    ["cancelled, after a pass", [...passed, job("test", "cancelled", rerun)], "pass"],
    ["cancelled, after a failure", [...failed, job("test", "cancelled", rerun)], "fail"],
    ["rank by attempt before time", [job("test", "failure", { at: 9 }), ...mended], "pass"],
    ["of one of two jobs with one name", [...twins, ...mended], "fail"],
    [
      "that expands a skipped matrix",
      [...skipped, job("test (a)", "success", rerun), run("success", rerun)],
      "pass",
    ],
  ]);
});

describe("several runs", () => {
  const passesLater = (rest = {}) => [
    job("test", "success", { ...later, ...rest }),
    run("success", { ...later, ...rest }),
  ];
  const nightly = { workflow: "Nightly" };
  const inFile = (path: string, id: string) => run(undefined, { run: id, path });
  const twoFiles = [...failed, ...passesLater(), inFile("w/a.yml", "1"), inFile("w/b.yml", "2")];
  table([
    ["a workflow's later pass stands", [...failed, ...passesLater()], "pass"],
    ["as does its later failure", [...passed, job("test", "failure", later)], "fail"],
    ["a failure wins a tie", [...passed, job("test", "failure", { run: "2" })], "fail"],
    ["a cancelled duplicate erases nothing", [...passed, job("test", "cancelled", later)], "pass"],
    ["nor does one under way", [...passed, job("test", undefined, later)], "pass"],
    ["another workflow's pass hides nothing", [...failed, ...passesLater(nightly)], "fail"],
    ["even one of the same name", twoFiles, "fail"],
    ["another workflow is awaited", [job("test"), ...passesLater(nightly)], "awaiting"],
    ["unless it skipped the job", [job("test", "skipped"), ...passesLater(nightly)], "pass"],
    ["`workflow` narrows by name", [...failed, ...passesLater(nightly)], "pass", nightly],
    ["and by file", twoFiles, "pass", { workflow: "b.yml" }],
    ["a fork's pass mends nothing", [...failed, ...passesLater({ untrusted: "fork" })], "fail"],
  ]);
});

test.for<[string, Fact[], boolean]>([
  ["a rerun that passes", [...failed, job("test", "success", rerun)], true],
  ["a later run that fails", [...passed, job("test", "failure", later)], true],
  ["a rerun that fails again", [...failed, job("test", "failure", rerun)], false],
  ["a cancelled rerun", [...passed, job("test", "cancelled", rerun)], false],
  ["another leg", [...passed, job("test (b)", "failure", rerun)], false],
  ["a job of the same name", [...passed, job("test", "failure", { id: "twin" })], false],
  ["another workflow", [...passed, job("test", "failure", { ...later, workflow: "N" })], false],
  [
    "a fork's run",
    [...passed, job("test", "failure", later), run("failure", { ...later, untrusted: "fork" })],
    false,
  ],
])("whether %s shows a job to be flaky", ([, facts, expected]) => {
  expect(disagree(allVerdicts({ id: "test", job: "test" }, groupRuns(facts, ORDINARY)))).toBe(
    expected,
  );
});

describe("steps", () => {
  const steps = [
    { name: "Lint", conclusion: "success" },
    { name: "Test", conclusion: "failure" },
    { name: "Pack", conclusion: "skipped" },
  ];
  const facts = [job("test", "failure", { steps }), run("failure")];
  table([
    ["one that passed in a job that failed", facts, "pass", { step: "Lint" }],
    ["one that failed", facts, "fail", { step: "Test" }],
    ["one that was skipped", facts, "silent", { step: "Pack" }],
    ["one that the job lacks", passed, "silent", { step: "Lint" }],
  ]);
});

describe("GitLab and checks", () => {
  const build = (id: number, name: string, status?: string) =>
    job(name, status, { source: "gitlab", attempt: id, id: String(id) });
  const pipeline = run(undefined, { source: "gitlab" });
  const check = (name: string, state: string | undefined, at: number) =>
    job(name, state, { source: "check", id: name, at });
  table([
    ["a lone job passes at once", [build(1, "test", "success")], "pass"],
    [
      "a retry replaces a failure",
      [build(9, "test", "failed"), build(10, "test", "success")],
      "pass",
    ],
    ["a waiting retry does not", [build(9, "test", "failed"), build(10, "test")], "fail"],
    ["a parallel job awaits the list", [build(1, "test 1/2", "success")], "awaiting"],
    [
      "and all on it",
      [build(1, "test 1/2", "success"), build(2, "test 2/2"), pipeline],
      "awaiting",
    ],
    ["a listed matrix passes", [build(1, "test: [a, b]", "success"), pipeline], "pass"],
    ["a later check stands", [check("test", "error", 1), check("test", "success", 2)], "pass"],
    ["unless it is pending", [check("test", "success", 1), check("test", undefined, 2)], "pass"],
    ["a check's leg needs a count", [check("test (a)", "success", 1)], "awaiting"],
    ["and passes with one", [check("test (a)", "success", 1)], "pass", { legs: 1 }],
  ]);
});

test.each([
  ["test", true],
  ["test (ubuntu-latest, 22)", true],
  ["test (a very long list of values that GitHub cut sh...", true],
  ["ci / test", true],
  ["ci (linux) / inner / test (22)", true],
  ["Test", false],
  ["test-e2e", false],
  ["unit test", false],
  ["test / report", false],
  ["build (docs / test (fast))", false],
  ["test (a) and more", false],
])("job `test` and the name %j: %s", (name, expected) => {
  expect(matchesJob({ id: "gate", job: "test" }, job(name))).toBe(expected);
});

test.each([
  ["Node 22 on linux", true],
  ["ci / Node 22 on linux", true],
  ["Node 22", false],
  ["Lint Node 22 on linux", false],
])("a job whose name has expressions, and the name %j: %s", (name, expected) => {
  const selector = { job: `Node \${{ matrix.node }} on \${{ matrix.os }}` };
  expect(matchesJob(selector, job(name))).toBe(expected);
});

describe("any reports", () => {
  const conclusion = fc.constantFrom(
    "success",
    "success",
    "failure",
    "cancelled",
    "skipped",
    undefined,
  );
  const place = {
    run: fc.constantFrom("1", "2", "3"),
    attempt: fc.integer({ min: 1, max: 2 }),
    at: fc.integer({ min: 1, max: 3 }),
    workflow: fc.constantFrom("CI", "CI", "Nightly"),
  };
  const name = fc.constantFrom("test", "test (a)", "test (b)", "lint");
  const untrusted = fc.constantFrom(undefined, undefined, undefined, "fork" as const);
  const fact = fc.oneof(
    fc.tuple(name, conclusion, fc.record(place)).map((args): Fact => job(...args)),
    fc.tuple(conclusion, fc.record({ ...place, untrusted })).map((args): Fact => run(...args)),
  );
  const facts = fc.array(fact, { maxLength: 12, size: "max" });
  const options = { seed: 1, numRuns: 2000 };

  test("give one answer in any order, however often each is repeated", () => {
    const redelivered = facts.chain((all) => {
      const shuffled = fc.subarray(all).chain((again) => {
        const stream = [...all, ...again];
        return fc.shuffledSubarray(stream, { minLength: stream.length });
      });
      return fc.tuple(fc.constant(all), shuffled, fc.constantFrom(undefined, 2));
    });
    const property = fc.property(redelivered, ([all, shuffled, legs]) => {
      expect(judge(shuffled, { legs })).toEqual(judge(all, { legs }));
    });
    fc.assert(property, options);
  });

  test("pass only on a job that succeeded in a completed run of this repository", () => {
    let passes = 0;
    const property = fc.property(facts, (all) => {
      const say = judge(all);
      if (say?.status !== "pass") return;
      passes++;
      const own = all.filter((fact) => fact.kind === "run").filter((r) => r.run === say.job.run);
      expect(say.job).toMatchObject({
        conclusion: "success",
        name: expect.stringMatching(/^test/),
      });
      expect(own.some((r) => r.conclusion && r.attempt >= say.job.attempt)).toBe(true);
      expect(own.some((r) => r.untrusted)).toBe(false);
    });
    fc.assert(property, options);
    expect(passes).toBeGreaterThan(20);
  });
});
