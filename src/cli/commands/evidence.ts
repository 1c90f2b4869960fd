import { Command } from "@commander-js/extra-typings";
import { byId } from "../../core/gates/model.ts";
import { requireObligation } from "../../core/gates/obligation-kinds.ts";
import { Problem } from "../../core/problem.ts";
import { requireTask } from "../current-task.ts";
import { exitUnless, unjudgedError } from "../exit.ts";
import { execute } from "../gates/execute.ts";
import { judgeWorkingCopy } from "../gates/judge.ts";
import { newLogPath } from "../gates/logs.ts";
import { FileWatch } from "../git/file-watch.ts";
import { jsonOption } from "../options.ts";
import { show } from "../output.ts";
import { Session } from "../session.ts";

const HELP = `
A command given as one argument runs in the shell.

Examples:
  $ proofhouse evidence --covers tests -- npm test
  $ proofhouse evidence --covers generated docs -- "npm run docs && git diff --exit-code"`;

export default new Command("evidence")
  .summary("run a command that discharges one of the task's obligations if it succeeds")
  .argument("<command...>", "the command, after --")
  .requiredOption("--covers <obligations...>", "the obligations")
  .addOption(jsonOption)
  .addHelpText("after", HELP)
  .action(async (words, options) => {
    const session = await Session.open();
    const id = await requireTask(session);
    const covers = options.covers.flatMap((ids) => ids.split(","));
    // A misspelt name should not cost a long run.
    const known = byId((await judgeWorkingCopy(session)).obligations);
    for (const obligation of covers) requireObligation(known, obligation);

    const watch = new FileWatch(session.git);
    const mark = watch.mark();
    const before = await session.snapshot(watch.onFiles);
    const { exit, output } = await execute(words, {
      log: newLogPath(session.git, "evidence"),
      echo: options.json ? "stderr" : "both",
    });
    const body = {
      covers,
      command: spell(words),
      exit,
      output,
      before,
      after: await session.snapshot(),
      disturbed: watch.disturbedSince(mark),
    };
    const evidence = await session.client
      .recordEvidence({ params: { id }, body })
      .catch(unrecorded);
    show(options, evidence, ({ discharged }) =>
      discharged
        ? `Discharged ${covers.join(", ")}.`
        : `The command failed with exit ${exit}, so it discharges nothing.`,
    );
    exitUnless(evidence.discharged);
  });

/** The command as it would be typed. */
function spell(words: readonly string[]): string {
  if (words.length === 1) return words.join("");
  const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
  return words.map((word) => (/^[\w./:=@%+,-]+$/.test(word) ? word : quoted(word))).join(" ");
}

/** A conflict is no fault in what the user typed. */
function unrecorded(error: unknown): never {
  if (!(error instanceof Problem) || error.document.status !== 409) throw error;
  throw unjudgedError(error.document.code, `Nothing was recorded. ${error.message}`);
}
