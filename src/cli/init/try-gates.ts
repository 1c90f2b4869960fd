import { MODEL_PATHS } from "../../core/gates/model.ts";
import { parseModel, requireModel } from "../../core/gates/read-model.ts";
import { couldNotStart } from "../../core/gates/run.ts";
import { type Step, scheduleAfresh } from "../../core/gates/schedule.ts";
import { listed } from "../../core/gates/wording.ts";
import { withoutTerminalCodes } from "../../core/text.ts";
import { readOwnModel, withPackages } from "../gates/offline.ts";
import { runStep } from "../gates/run-step.ts";
import { pathsBetween } from "../git/changed-paths.ts";
import type { Git } from "../git/git.ts";
import { takeSnapshot } from "../git/snapshot.ts";
import { indented, table } from "../output.ts";

const OUTPUT_LINES = 5;

/** How a gate fares on this machine. */
export interface Trial {
  id: string;
  status: "works" | "fails" | "missing" | "writes" | "blocked";
  reason: string;
  /** The last lines that it printed, if it did not pass. */
  output?: string[];
  log?: string;
}

/** Runs each gate of the proposed model, or else of the checkout's own. It records nothing. */
export async function tryGates(git: Git, proposed: string | undefined): Promise<Trial[]> {
  const read =
    proposed === undefined
      ? await readOwnModel(git)
      : await withPackages(git, parseModel(proposed, { id: "", path: MODEL_PATHS[0] }));
  const model = requireModel(read);
  const planned = model.gates.filter(({ onDemand }) => !onDemand).map(({ id }) => id);

  const trials = new Map<string, Trial>();
  for (const step of scheduleAfresh(model, [], planned).run) {
    const { id, requires } = step;
    const lacking = requires.filter(
      (other) => !/^(works|writes)$/.test(trials.get(other)?.status ?? "works"),
    );
    const reason = `it requires ${listed(lacking)}`;
    trials.set(
      id,
      lacking.length > 0 ? { id, status: "blocked", reason } : await tryGate(git, step),
    );
  }
  return [...trials.values()];
}

async function tryGate(git: Git, step: Step): Promise<Trial> {
  const before = await takeSnapshot(git);
  const execution = await runStep(git, step, { show: "never" });
  const { exit, log, duration_ms, timedOut } = execution;
  const { id } = step;
  const lines = withoutTerminalCodes(execution.output)
    .split(/[\r\n]+/)
    .filter(Boolean);
  const output = lines.slice(-OUTPUT_LINES);
  if (couldNotStart(exit)) {
    return {
      id,
      status: "missing",
      reason: "a program that it needs is not installed",
      output,
      log,
    };
  }
  if (exit !== 0) {
    const reason = timedOut ? "it ran past its timeout" : `it exited with ${exit}`;
    return { id, status: "fails", reason, output, log };
  }
  const written = await pathsBetween(git, before.tree, (await takeSnapshot(git)).tree);
  if (written.length > 0) {
    const reason = `it passed, but no run counts until git ignores what it writes: ${listed(written)}`;
    return { id, status: "writes", reason, log };
  }
  return { id, status: "works", reason: `it passed in ${(duration_ms / 1000).toFixed(1)} s`, log };
}

export function renderTrials(trials: readonly Trial[]): string[] {
  const rows = table(trials.map(({ status, id, reason }) => [status, id, reason]));
  const working = trials.filter(({ status }) => status === "works").length;
  const lines = trials.flatMap(({ output, log }, at) => [
    rows[at] as string,
    ...(output ? [...output.map((line) => `    | ${line}`), `    Log: ${log}`] : []),
  ]);
  return [`Gates that work here: ${working} of ${trials.length}.`, ...indented(lines)];
}
