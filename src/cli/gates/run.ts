import type { GateRun } from "../../core/gates/run.ts";
import type { Schedule } from "../../core/gates/schedule.ts";
import type { Snapshot } from "../../core/git/schemas.ts";
import { Problem } from "../../core/problem.ts";
import { currentTaskOn } from "../current-task.ts";
import { oneLine, warn } from "../output.ts";
import type { Session } from "../session.ts";
import { execute } from "./execute.ts";
import { commitNamed, jobEventAt, onJobBranch } from "./subject.ts";

export interface RunOptions {
  base?: string;
  onDemand?: boolean;
  json?: boolean;
}

/** What became of one gate. `run` is there if it was recorded. */
export interface RunResult {
  id: string;
  status: "pass" | "fail" | "unrecorded" | "blocked" | "skipped";
  reason: string;
  run?: GateRun;
}

type Step = Schedule["run"][number];

/** Runs the gates that the service asks for, or those named, and records each. */
export async function runGates(
  session: Session,
  named: string[],
  options: RunOptions,
): Promise<RunResult[]> {
  const first = await session.snapshot();
  const task_id = currentTaskOn(session, first.branch);
  const { base, head } = jobEventAt(first.head);
  let before = onJobBranch(first);
  const schedule = await session.client.scheduleGates({
    body: {
      snapshot: before,
      task_id,
      gates: named,
      job: { base, head },
      base: options.base === undefined ? undefined : await commitNamed(session, options.base),
      on_demand: options.onDemand,
    },
  });

  const results: RunResult[] = schedule.skip.map((gate) => ({ ...gate, status: "skipped" }));
  const unmet = new Set<string>();
  for (const step of schedule.run) {
    const lacking = step.requires.filter((id) => unmet.has(id));
    if (lacking.length > 0) {
      const reason = `it requires ${lacking.join(", ")}, which did not pass`;
      results.push({ id: step.id, status: "blocked", reason });
      unmet.add(step.id);
      continue;
    }
    const { result, after } = await runStep(session, step, before, { ...options, task_id });
    results.push(result);
    if (result.status !== "pass") unmet.add(step.id);
    before = after;
  }
  return results;
}

async function runStep(
  session: Session,
  { id, runs }: Step,
  before: Snapshot,
  { json, task_id }: RunOptions & { task_id?: string },
): Promise<{ result: RunResult; after: Snapshot }> {
  warn(`> ${id}: ${oneLine(runs)}`);
  const execution = await execute([runs], { cwd: session.git.root, json });
  const after = onJobBranch(await session.snapshot());
  const outcome = execution.exit === 0 ? "passed" : `failed with exit ${execution.exit}`;
  try {
    const run = await session.client.recordGateRun({
      body: { gate: id, command: runs, ...execution, before, after, task_id },
    });
    const reason = `it ${outcome} in ${(execution.duration_ms / 1000).toFixed(1)} s`;
    const status = run.exit === 0 ? "pass" : "fail";
    return { result: { id, status, reason, run: { ...run, output: execution.output } }, after };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const reason = `it ${outcome}, but nothing was recorded. ${error.message}`;
    return { result: { id, status: "unrecorded", reason }, after };
  }
}
