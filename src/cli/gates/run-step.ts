import { join } from "node:path";
import pLimit from "p-limit";
import type { Step } from "../../core/gates/schedule.ts";
import type { Git } from "../git/git.ts";
import { oneLine, warn } from "../output.ts";
import type { CapturedTests } from "../tests/capture.ts";
import { type Execution, execute } from "./execute.ts";
import { newLogPath, showLog } from "./logs.ts";

export interface StepOptions {
  /** The folder that stands for the repository's root, if it is not the checkout. */
  root?: string;
  /** Added to the gate's own `env`, and winning over it. */
  env?: NodeJS.ProcessEnv;
  /** What to call this run in its heading and its log's name, if not by the gate's id. */
  label?: string;
  /** When its output is shown: as it comes, in one piece once it has ended, or not at all. */
  show: "live" | "whole" | "never";
  /** Under `--json`, stdout is the document's alone. */
  json?: boolean;
}

const inTurn = pLimit(1);

export type StepExecution = Execution & CapturedTests;

/**
 * Runs a gate's command with its `cwd`, `env` and `timeout`, and gets its tests, whose ids and
 * files are the same under any `root`. It records nothing.
 */
export async function runStep(git: Git, step: Step, options: StepOptions): Promise<StepExecution> {
  const { root = git.root, label = step.id, show, json } = options;
  const heading = `> ${label}: ${oneLine(step.runs)}`;
  if (show !== "whole") warn(heading);
  // Loaded late: the readers of reports would slow the start of every other command.
  const { withTests } = await import("../tests/capture.ts");
  const env = { ...step.env, ...options.env };
  const execution = await withTests({ git, root, step, env: { ...process.env, ...env } }, (added) =>
    execute([step.runs], {
      cwd: join(root, step.cwd ?? ""),
      env: { ...env, ...added },
      timeoutSeconds: step.timeout_seconds,
      log: newLogPath(git, label),
      echo: show !== "live" ? "none" : json ? "stderr" : "both",
    }),
  );
  if (show === "whole") {
    await inTurn(() => {
      warn(heading);
      return showLog(execution.log, json ? process.stderr : process.stdout);
    });
  }
  return execution;
}
