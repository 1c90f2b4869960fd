import { Command } from "@commander-js/extra-typings";
import { jsonOption, positiveInteger } from "../options.ts";
import { oneLine, show, warn } from "../output.ts";
import { Session } from "../session.ts";
import { currentBrief } from "./current-brief.ts";
import { workPath } from "./work-path.ts";

const HELP = `
Citations are checked against the working copy. With no --path, the paths are those of the current
change, and with no change every scope applies. With no --task, it is the current task's text.

Examples:
  $ proofhouse learn brief
  $ proofhouse learn brief --path src/auth --task "rotate refresh tokens"`;

export const briefCommand = new Command("brief")
  .summary("print the learnings that bear on the work at hand")
  .option("--path <path...>", "files or folders")
  .option("--task <text>", "the work, in words")
  .option("--limit <rows>", "at most this many rows (default: 20)", positiveInteger)
  .option("--max-chars <count>", "at most this many characters (default: 4000)", positiveInteger)
  .option("--reviewer", "only rows that a maintainer added or approved")
  .option("--commit <rev>", "check citations at this commit")
  .addOption(jsonOption)
  .addHelpText("after", HELP)
  .action(async (options) => {
    const session = await Session.open();
    const { task, limit, maxChars: max_chars, reviewer, commit } = options;
    const paths = options.path?.map((path) => workPath(session.checkout, path));
    const brief = await currentBrief(session, { paths, task, limit, max_chars, reviewer }, commit);
    if (options.json || brief.text !== "") show(options, brief, ({ text }) => text);
    else if (brief.omitted === 0) warn("No learning applies here.");
    for (const { id, citations } of options.json ? [] : brief.stale) {
      const lost = citations.find(({ freshness }) => freshness === "stale");
      warn(oneLine(`${id} is stale: ${lost?.file}:${lost?.line}. ${lost?.hint}`));
    }
  });
