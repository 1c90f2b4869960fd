import { isPass } from "../../core/gates/run.ts";
import type { Step } from "../../core/gates/schedule.ts";
import type { TrialStep } from "../../core/harness/trials.ts";
import { Problem } from "../../core/problem.ts";
import { faultOf } from "../../core/tests/fault.ts";
import { firstFailures } from "../../core/tests/results.ts";
import { withoutTerminalCodes } from "../../core/text.ts";
import { runStep, type StepExecution } from "../gates/run-step.ts";
import type { Git } from "../git/git.ts";
import { fetchInJob } from "../git/job-base.ts";
import { inPlace, type PlaceRequest } from "./place.ts";

const MAX_CAUSE_LENGTH = 300;

const LABELS = {
  base: "with the base's harness",
  task: "with the harness that the task was given",
  proof: "on the base's code",
};

export type TrialOutcome = Pick<StepExecution, "exit"> &
  Partial<Pick<StepExecution, "output" | "duration_ms" | "tests" | "report_error" | "log">> & {
    /** Why the place, and not the tree, is at fault. */
    unfit?: string;
  };

interface Attempt extends StepExecution {
  /** The step that it ended with. */
  step: Step;
  passed: boolean;
}

/**
 * Runs a gate on a tree that the service derived. A failure counts only if the change's own tree
 * passes in the same place, and a pass only if the place did not cause tests to be skipped.
 */
export async function runTrial(git: Git, trial: TrialStep, ownTree: string): Promise<TrialOutcome> {
  const { steps, recipe, tree, skipped = 0 } = trial;
  const skipsMore = ({ tests }: Attempt): boolean => (tests?.skipped ?? 0) > skipped;
  try {
    if (trial.base) await fetchInJob(git, [trial.base]);
    const tried = await attempt(git, steps, { recipe, tree }, LABELS[trial.kind]);
    if (tried.passed && !skipsMore(tried)) return tried;

    const own = { recipe: { from: ownTree, edits: [] }, tree: ownTree };
    const control = await attempt(git, steps, own, "as it is, in that same place");
    if (!control.passed) return { ...control, unfit: whyFailed(control) };
    if (!skipsMore(control) || !tried.passed) return tried;
    return { ...control, unfit: "outside your checkout, it skips tests that run inside it" };
  } catch (error) {
    const isOfFiles = error instanceof Problem || (error instanceof Error && "syscall" in error);
    if (!isOfFiles) throw error;
    const cause = error.message.slice(0, MAX_CAUSE_LENGTH);
    return { exit: 1, unfit: `its files could not be laid out: ${cause}` };
  }
}

/** Runs each step in a new place, until one fails. */
function attempt(
  git: Git,
  steps: Step[],
  files: Omit<PlaceRequest, "borrow">,
  label: string,
): Promise<Attempt> {
  const setups = [
    ...new Map(
      steps.flatMap((step) => (step.setup ? [[`${step.cwd} ${step.setup}`, setupOf(step)]] : [])),
    ).values(),
  ];
  return inPlace(git, { ...files, borrow: setups.length === 0 }, async ({ root, env }) => {
    let last: Attempt | undefined;
    for (const step of [...setups, ...steps]) {
      const options = {
        root,
        env: { ...env, ...step.env },
        label: `${step.id}, ${label}`,
        show: "never",
      } as const;
      const execution = await runStep(git, step, options);
      const fault = faultOf({ reports: step.reports, allowEmpty: step.allow_empty }, execution);
      last = { ...execution, step, passed: isPass({ exit: execution.exit, fault }) };
      if (!last.passed) break;
    }
    return last as Attempt;
  });
}

function setupOf({ id, setup = "", cwd, env, timeout_seconds }: Step): Step {
  return {
    id: `${id} setup`,
    runs: setup,
    requires: [],
    cwd,
    env,
    timeout_seconds,
    allow_empty: true,
  };
}

function whyFailed({ step, tests, output, exit }: Attempt): string {
  const [failure] = firstFailures(tests?.tests ?? []);
  const lastLine = withoutTerminalCodes(output).trim().split("\n").at(-1);
  const detail = failure
    ? `${failure.id}: ${failure.message?.trim().split("\n", 1)[0] ?? "it failed"}`
    : lastLine;
  const cause = (detail || `exit ${exit}`).slice(0, MAX_CAUSE_LENGTH).toWellFormed();
  return `outside your checkout, ${step.id} fails on the change's own files too (${cause})`;
}
