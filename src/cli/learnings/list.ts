import { Command, Option } from "@commander-js/extra-typings";
import { STATUSES } from "../../core/learnings/learning.ts";
import { CONFIDENCES, KINDS } from "../../core/learnings/row.ts";
import { cursorOption, jsonOption, positiveInteger } from "../options.ts";
import { show } from "../output.ts";
import { moreLines } from "../paging.ts";
import { Session } from "../session.ts";
import { examples } from "./options.ts";
import { detailLines, learningLines } from "./render.ts";
import { workPath } from "./work-path.ts";

/** `list` and `search` differ only in whether they are given words. */
function listing(name: string, words?: string): Command {
  const command = new Command(name)
    .addOption(new Option("--kind <kind>").choices(KINDS))
    .addOption(
      new Option("--status <status>", "active and proposed unless given").choices(STATUSES),
    )
    .addOption(new Option("--confidence <level>").choices(CONFIDENCES))
    .option("--history", "superseded, retracted and redacted rows too")
    .option("--scope <glob>", "rows with this scope")
    .option("--path <path>", "rows that apply to this file or folder")
    .option("--author <name>", "rows added with this token's name")
    .option("--never-briefed", "rows that no brief has held")
    .option("--limit <rows>", "at most this many rows (default: 50)", positiveInteger)
    .addOption(cursorOption)
    .addOption(jsonOption);
  if (words) command.argument(words, "plain text");

  return command.action(async () => {
    const { json, path, neverBriefed: never_briefed, ...filter } = command.opts();
    const { client, checkout } = await Session.open();
    const q = command.args.join(" ") || undefined;
    const query = { ...filter, never_briefed, q, path: path && workPath(checkout, path) };
    show({ json }, await client.listLearnings({ query }), (page) => [
      ...(page.items.length > 0 ? page.items.flatMap(learningLines) : ["No learnings found."]),
      ...moreLines(page),
    ]);
  });
}

export const listCommand = listing("list")
  .summary("list learnings, newest first")
  .addHelpText("after", examples("list --path src/auth", "list --status proposed"));

export const searchCommand = listing("search", "<words...>")
  .summary("find learnings by their words")
  .addHelpText("after", examples("search refresh tokens --history"));

export const showCommand = new Command("show")
  .summary("show a learning with its citations and history")
  .argument("<id>")
  .addHelpText("after", examples("show lrn_5f3a9c01d2e4b876"))
  .addOption(jsonOption)
  .action(async (id, options) => {
    const { client } = await Session.open();
    show(options, await client.getLearning({ params: { id } }), detailLines);
  });
