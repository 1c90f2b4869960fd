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
  /**
   * When a terminal or a CI job is shown its output: as it comes, in one piece once it has ended,
   * or not at all. Any other reader is shown at most its end.
   */
  show: "live" | "whole" | "never";
  /** Under `--json`, stdout is the document's alone. */
  json?: boolean;
}

const END_LINES = 30;
const END_CHARACTERS = 4000;

const inTurn = pLimit(1);

export type StepExecution = Execution & CapturedTests;

/**
 * Runs a gate's command with its `cwd`, `env` and `timeout`, and gets its tests, whose ids and
 * files are the same under any `root`. It records nothing.
 */
export async function runStep(git: Git, step: Step, options: StepOptions): Promise<StepExecution> {
  const { root = git.root, label = step.id, json } = options;
  const show = isWatched() || options.show === "never" ? options.show : "end";
  const out = json ? process.stderr : process.stdout;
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
      return showLog(execution.log, out);
    });
  }
  if (show === "end" && !testsSayItAll(execution)) out.write(endOf(execution));
  return execution;
}

/** Otherwise the reader is taken to be an agent, which pays for each line. */
function isWatched(): boolean {
  const { CI, GITHUB_ACTIONS, GITLAB_CI } = process.env;
  return Boolean(process.stdout.isTTY || process.stderr.isTTY || CI || GITHUB_ACTIONS || GITLAB_CI);
}

function testsSayItAll({ exit, tests }: StepExecution): boolean {
  if (!tests) return false;
  if (tests.failed > 0) return tests.tests.some(({ status }) => status === "failed");
  return exit === 0 && tests.passed > 0;
}

function endOf({ output, log }: Execution): string {
  const whole = output.trimEnd();
  const end = whole.slice(-END_CHARACTERS).split("\n").slice(-END_LINES).join("\n");
  if (end.length < whole.length) return `The end of ${log}:\n${end}\n`;
  return end && `${end}\n`;
}
