import { Command, Option } from "@commander-js/extra-typings";
import { DEFAULT_ROUNDS } from "../../core/reviews/limits.ts";
import { currentTaskOn } from "../current-task.ts";
import { EXIT, exitUnless, usageError } from "../exit.ts";
import { jsonOption, positiveInteger } from "../options.ts";
import { show } from "../output.ts";
import { FIXING, reviewAndFix } from "../reviews/fix.ts";
import { renderReview } from "../reviews/render.ts";
import { review } from "../reviews/request.ts";
import { EXEC_HELP } from "../runs/options.ts";
import { Session } from "../session.ts";

const HELP = `
Exit 0 means approved, 1 that changes are requested, and 3 that it could not be reviewed.

Examples:
  $ proofhouse review --exec "claude -p"
  $ proofhouse review --hosted --commit origin/discounts
  $ proofhouse review --exec "claude -p" --fix "claude -p --permission-mode acceptEdits"
  $ proofhouse review show
  $ proofhouse review decline fnd_5f3a9c01d2e4b876 --why "The caller checks that, at cart.ts:40"`;

const command = new Command("review")
  .summary("have the working copy's change reviewed, and answer the findings")
  .enablePositionalOptions()
  .option("--exec <command>", EXEC_HELP)
  .addOption(new Option("--hosted", "have the service call its model").conflicts("exec"))
  .option("--base <rev>", "measure the change from where it left this commit")
  .option("--commit <rev>", "review this commit, not the working copy")
  .addOption(
    new Option("--fix <command>", "give open findings to this command, and review again").conflicts(
      "commit",
    ),
  )
  .option(
    "--rounds <n>",
    `with --fix, the most reviews (default: ${DEFAULT_ROUNDS})`,
    positiveInteger,
  )
  .addOption(jsonOption)
  .addHelpText("afterAll", HELP)
  .action(async ({ fix, rounds, ...options }) => {
    if (!options.hosted && !options.exec) {
      throw usageError('Name a reviewer: --exec CMD, such as --exec "claude -p", or --hosted.');
    }
    if (rounds !== undefined && !fix) throw usageError("--rounds needs --fix CMD.");
    const session = await Session.open();
    const result = await (fix
      ? reviewAndFix(session, { ...options, fix, rounds: rounds ?? DEFAULT_ROUNDS })
      : review(session, options));
    show(options, result, renderReview);
    exitUnless(result.status === "approved");
    if (result.status === "unavailable" || result.status === "running") {
      process.exitCode = EXIT.unjudged;
    }
  });

command
  .command("show")
  .summary("show a review's findings")
  .argument("[id]", "the review (default: the last of this branch or task)")
  .addOption(jsonOption)
  .action(async (id, options) => {
    const session = await Session.open();
    const shown = await session.client.getReview({ params: { id: id ?? (await latest(session)) } });
    show(options, shown, () => renderReview(shown, { all: true }));
  });

command
  .command("decline")
  .summary("answer a finding; a maintainer's answer closes it")
  .argument("<id>", "the finding")
  .requiredOption("--why <text>", "why it is wrong, or not worth mending")
  .addOption(jsonOption)
  .action(async (id, { why, json }) => {
    const { client } = await Session.open();
    const body = { why, propose: FIXING in process.env };
    show({ json }, await client.declineFinding({ params: { id }, body }), ({ findings, status }) =>
      findings.some((finding) => finding.id === id && finding.status === "declined")
        ? `Closed ${id}. The review is now ${status}.`
        : `${id} stays open. Review again, and the reviewer will weigh your answer.`,
    );
  });

async function latest(session: Session): Promise<string> {
  const branch = (await session.checkout?.branch()) ?? null;
  const task = session.checkout && currentTaskOn(session, branch);
  for (const filter of [...(task ? [{ task }] : []), { branch: branch ?? undefined }]) {
    const [found] = (await session.client.listReviews({ query: { ...filter, limit: 1 } })).items;
    if (found) return found.id;
  }
  throw usageError("This branch has no review yet. Run: proofhouse review --exec CMD");
}

export default command;
