import { join } from "node:path";
import pLimit from "p-limit";
import type { Step } from "../../core/gates/schedule.ts";
import type { Git } from "../git/git.ts";
import { oneLine, warn } from "../output.ts";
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

/** Runs a gate's command with its `cwd`, `env` and `timeout`. It records nothing. */
export async function runStep(git: Git, step: Step, options: StepOptions): Promise<Execution> {
  const { root = git.root, label = step.id, show, json } = options;
  const heading = `> ${label}: ${oneLine(step.runs)}`;
  if (show !== "whole") warn(heading);
  const execution = await execute([step.runs], {
    cwd: join(root, step.cwd ?? ""),
    env: { ...step.env, ...options.env },
    timeoutSeconds: step.timeout_seconds,
    log: newLogPath(git, label),
    echo: show !== "live" ? "none" : json ? "stderr" : "both",
  });
  if (show === "whole") {
    await inTurn(() => {
      warn(heading);
      return showLog(execution.log, json ? process.stderr : process.stdout);
    });
  }
  return execution;
}
