// Whether a change's tests prove it: one of them fails on the base's code, and passes on its own.

import { NOTHING_TO_DO } from "../gates/gate-status.ts";
import { isPass } from "../gates/run.ts";
import { listed } from "../gates/wording.ts";
import { type TestResult, withStatus } from "../tests/results.ts";
import { type RunHistory, unfitHash } from "./readings.ts";
import type { HarnessSurvey } from "./survey.ts";

export interface Proof {
  status: "pass" | "queued" | "unknown" | "fail";
  reason: string;
  remediation: string;
  /** Whether the trial has yet to be made. */
  isDue?: boolean;
}

const BEST_FIRST: Proof["status"][] = ["pass", "queued", "unknown", "fail"];
const PROVE = "proofhouse gates run --prove";
const ADD_TEST = "add a test that fails without the change";

export function readProof(survey: HarnessSurvey, history: RunHistory): Proof | undefined {
  if (!survey.proof) return undefined;
  const [run] = history.at(survey.proof.hash);
  const [unfit] = run ? [] : history.at(unfitHash(survey.proof));
  if (unfit)
    return { status: "unknown", reason: unfit.fault ?? "", remediation: PROVE, isDue: true };
  const own = history.at(survey.hash ?? "").find(isPass);
  if (!run || !own) {
    const reason = "its tests have not been run both here and on the base's code";
    return { status: "queued", reason, remediation: PROVE, isDue: !run };
  }
  if (isPass(run)) return unproven("its tests pass on the base's code too");
  const here = history.testsOf(own);
  if (!here) {
    const reason = "the gate's runs do not name their tests";
    return { status: "unknown", reason, remediation: "give the gate `reports`" };
  }

  const [crossCheck] = history.at(
    survey.crossChecks.find(({ kind }) => kind === "base")?.hash ?? "",
  );
  const proving = provingTests({
    here,
    there: history.testsOf(run) ?? [],
    old: (crossCheck && history.testsOf(crossCheck)) ?? [],
    edited: new Set(survey.files.map(({ path }) => path)),
  });
  if (proving.length === 0) return unproven("no new or changed test fails on the base's code");
  const [fail, pass] = proving.length === 1 ? ["fails", "passes"] : ["fail", "pass"];
  const reason = `${listed(proving)} ${fail} on the base's code, and ${pass} here`;
  return { status: "pass", reason, remediation: NOTHING_TO_DO };
}

/** One gate's proof is enough. */
export function bestProof(proofs: readonly Proof[]): Proof {
  const [best] = proofs.toSorted(
    (a, b) => BEST_FIRST.indexOf(a.status) - BEST_FIRST.indexOf(b.status),
  );
  return best ?? { status: "queued", reason: "it adds or changes no test", remediation: ADD_TEST };
}

function unproven(reason: string): Proof {
  return { status: "fail", reason, remediation: ADD_TEST };
}

interface Lists {
  /** The change's tests on its own code. */
  here: TestResult[];
  /** The change's tests on the base's code. */
  there: TestResult[];
  /** The base's tests on the change's code. */
  old: TestResult[];
  edited: Set<string>;
}

function provingTests({ here, there, old, edited }: Lists): string[] {
  const statusIn = (tests: TestResult[]): Map<string, TestResult["status"]> =>
    new Map(tests.map(({ id, status }) => [id, status]));
  const [statusHere, statusThere, oldStatus] = [statusIn(here), statusIn(there), statusIn(old)];
  // A file that imports what the base lacks fails as a whole, under a name that no test has.
  const unloaded = withStatus("failed", there).filter(({ id }) => !statusHere.has(id));
  const unloadedFiles = new Set(unloaded.map(({ file }) => file));

  const proves = ({ id, file }: TestResult): boolean => {
    const differs = oldStatus.get(id) !== "passed";
    if (statusThere.get(id) === "failed") return differs || !file || edited.has(file);
    const couldNotLoad =
      unloadedFiles.has(file) || unloadedFiles.has(undefined) || there.length === 0;
    return differs && !statusThere.has(id) && couldNotLoad;
  };
  return withStatus("passed", here)
    .filter(proves)
    .map(({ id }) => id);
}
