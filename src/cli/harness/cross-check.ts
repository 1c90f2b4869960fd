import type { Question } from "../../core/gates/completion.ts";
import type { Snapshot } from "../../core/git/schemas.ts";
import type { JudgedHarness } from "../../core/harness/schemas.ts";
import type { Session } from "../session.ts";

/** What the service is told of whoever is running gates. */
export interface RunnerContext {
  snapshot: Snapshot;
  task_id?: string;
  base?: string;
  job: { base?: string; head?: string; run?: string; name?: string };
}

export interface CrossChecked {
  /** By gate. */
  harnesses: Record<string, JudgedHarness & { log?: string }>;
  /** Present if a proof was asked for, or made. */
  regression?: Question;
}

/** Runs the cross-checks and proofs that are due, and gives how each harness then stands. */
export async function crossCheck(
  session: Session,
  context: RunnerContext,
  { named, prove, platform }: { named: string[]; prove: boolean; platform: string },
): Promise<CrossChecked> {
  const { client, git } = session;
  const due = await client.scheduleTrials({ body: { ...context, gates: named, prove } });
  const logs = new Map<string, string | undefined>();
  for (const trial of due.trials) {
    // Loaded late, since most runs change no harness.
    const { runTrial } = await import("./run-trial.ts");
    const outcome = await runTrial(git, trial, context.snapshot.tree);
    const { exit, output, duration_ms, tests, report_error, unfit } = outcome;
    const { gate, kind, tree } = trial;
    const result = { exit, output, duration_ms, tests, report_error, unfit, platform };
    await client.recordTrial({ body: { ...context, ...result, gate, kind, tree } });
    if (kind !== "proof") logs.set(gate, outcome.log);
  }

  const now = due.trials.length > 0 ? await client.scheduleTrials({ body: context }) : due;
  const harnesses = Object.entries(now.harnesses).map(([gate, harness]) => [
    gate,
    { ...harness, log: logs.get(gate) },
  ]);
  const isProving = prove || due.trials.some(({ kind }) => kind === "proof");
  return {
    harnesses: Object.fromEntries(harnesses),
    regression: isProving ? now.regression : undefined,
  };
}
