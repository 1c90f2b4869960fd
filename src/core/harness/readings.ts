// What the recorded runs say of a harness: whether the base's passes, and whether tests were lost.

import { sha256Hex } from "../digest.ts";
import { type GateRun, isPass } from "../gates/run.ts";
import { type TestResult, withStatus } from "../tests/results.ts";
import { plural } from "../text.ts";
import { MAX_NAMED } from "./schemas.ts";
import type { HarnessSurvey, Trial } from "./survey.ts";

/** One gate's runs of its command. A webhook's report has no tests, and is not among them. */
export interface RunHistory {
  /** The latest few, `ci` before local and then the newest first. */
  at(hash: string): GateRun[];
  /** Nothing if the run gave only counts, or its list has been erased. */
  testsOf(run: GateRun): TestResult[] | undefined;
}

export interface Reading {
  /** `unrun` if the gate itself has no pass to compare anything with. */
  state: "unrun" | "holds" | "queued" | "unknown" | "altered";
  reason?: string;
  tests?: string[];
  count?: number;
  /** The cross-check that failed. */
  run?: GateRun;
  /** The hashes of the cross-checks that have yet to be made. */
  due?: string[];
}

/** Who ran something, and where. */
export type Hand = Pick<GateRun, "trust" | "session" | "platform">;

const WHOSE = { base: "the base's", task: "the task's first", proof: "the change's" };
const WORST_FIRST: Reading["state"][] = ["altered", "queued", "unknown", "holds"];

/** Where it is recorded that a trial could not be made, which says nothing of the trial's tree. */
export function unfitHash({ hash }: Pick<Trial, "hash">): string {
  return sha256Hex(`unfit ${hash}`);
}

/** A test can be skipped on one platform, or on one person's machine, alone. */
export function isAlike(one: Hand, other: Hand): boolean {
  const isSameHand = one.trust === "ci" || one.session === other.session;
  return one.trust === other.trust && one.platform === other.platform && isSameHand;
}

export function readRuns(survey: HarnessSurvey, history: RunHistory): Reading {
  const own = history.at(survey.hash ?? "").filter(isPass);
  if (own.length === 0) return { state: "unrun", due: survey.crossChecks.map(({ hash }) => hash) };

  const readings = [
    ...survey.crossChecks.map((trial) => readCrossCheck(trial, own, survey, history)),
    readBase(own, survey, history),
  ].sort((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state));
  const tests = [...new Set(readings.flatMap((reading) => reading.tests ?? []))];
  return {
    ...(readings[0] as Reading),
    tests: tests.slice(0, MAX_NAMED),
    count: Math.max(tests.length, ...readings.map(({ count = 0 }) => count)),
    due: readings.flatMap(({ due = [] }) => due),
  };
}

function readCrossCheck(
  trial: Trial,
  own: GateRun[],
  { counts }: HarnessSurvey,
  history: RunHistory,
): Reading {
  const whose = WHOSE[trial.kind];
  const due = [trial.hash];
  const runs = history.at(trial.hash);
  const [deciding] = runs;
  if (!deciding) {
    const [unfit] = history.at(unfitHash(trial));
    return unfit ? { state: "unknown", reason: unfit.fault, due } : { state: "queued", due };
  }

  const pair = alikePair(own, isPass(deciding) ? runs.filter(isPass) : [deciding]);
  if (!isPass(deciding)) {
    const failed = withStatus("failed", history.testsOf(deciding) ?? []).map(({ id }) => id);
    const count = deciding.tests?.failed ?? 0;
    const reason = count
      ? `${count} of ${whose} tests ${count === 1 ? "fails" : "fail"} on this code`
      : `with ${whose} harness it fails on this code${deciding.fault ? `: ${deciding.fault}` : ""}`;
    // An acceptance covers only the tests that it names, so those that are lost as well are named.
    const lost = pair && counts ? lossBetween(...pair, history).tests : undefined;
    return { state: "altered", reason, tests: [...failed, ...(lost ?? [])], count, run: deciding };
  }
  if (!counts) return { state: "holds" };
  if (pair) return lossBetween(...pair, history);

  // Runs from different places can show that nothing was lost, but not that something was.
  const [mine] = own as [GateRun];
  const isComparable = mine.tests !== undefined && deciding.tests !== undefined;
  const isWhole = isComparable && lossBetween(mine, deciding, history).state === "holds";
  return isWhole ? { state: "holds" } : { state: "queued", due };
}

function readBase(
  own: GateRun[],
  { baseHash, hash, counts }: HarnessSurvey,
  history: RunHistory,
): Reading {
  if (!baseHash || baseHash === hash || !counts) return { state: "holds" };
  const runs = history.at(baseHash).filter(({ tests }) => tests);
  // The legs of one matrix skip different tests, so the bar is the lowest that passed.
  const passes = runs.filter(isPass).sort((a, b) => passedIn(a) - passedIn(b));
  const pair = alikePair(own, passes) ?? alikePair(own, runs);
  return pair ? lossBetween(...pair, history) : { state: "holds" };
}

function alikePair(own: GateRun[], others: GateRun[]): [GateRun, GateRun] | undefined {
  for (const run of own) {
    const other = others.find((candidate) => isAlike(run, candidate));
    if (other) return [run, other];
  }
  return undefined;
}

/** A test that is renamed or moved has a new id, so a missing id is a loss only if the count fell. */
function lossBetween(own: GateRun, earlier: GateRun, history: RunHistory): Reading {
  const fewer = passedIn(earlier) - passedIn(own);
  if (fewer <= 0 && !own.tests?.skipped) return { state: "holds" };

  const now = history.testsOf(own) ?? [];
  const passed = withStatus("passed", history.testsOf(earlier) ?? []);
  const passing = new Set(withStatus("passed", now).map(({ id }) => id));
  const skipping = new Set(withStatus("skipped", now).map(({ id }) => id));
  const gone = passed.map(({ id }) => id).filter((id) => !passing.has(id));
  const skipped = gone.filter((id) => skipping.has(id));

  if (fewer > skipped.length) {
    const reason = `${plural(fewer, "test")} fewer ${fewer === 1 ? "passes" : "pass"} than before`;
    return { state: "altered", reason, tests: gone, count: fewer };
  }
  if (skipped.length === 0) return { state: "holds" };
  const reason = `${plural(skipped.length, "test")} that ran ${skipped.length === 1 ? "is" : "are"} now skipped`;
  return { state: "altered", reason, tests: skipped };
}

function passedIn({ tests }: GateRun): number {
  return tests?.passed ?? 0;
}
