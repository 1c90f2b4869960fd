import { Command } from "@commander-js/extra-typings";
import { jsonOption } from "../options.ts";
import { show } from "../output.ts";
import { Session } from "../session.ts";
import { examples } from "./options.ts";

function outcomeOf({ id, status }: { id: string; status: string }): string {
  return `${id} is ${status}.`;
}

const retract = new Command("retract")
  .summary("withdraw a learning")
  .argument("<id>")
  .option("--why <text>", "the reason, kept in its history")
  .addHelpText("after", examples('retract lrn_5f3a9c01d2e4b876 --why "we moved to pnpm"'))
  .addOption(jsonOption)
  .action(async (id, { why, json }) => {
    const { client } = await Session.open();
    show({ json }, await client.retractLearning({ params: { id }, body: { why } }), outcomeOf);
  });

function byMaintainer(name: "approve" | "restore" | "redact", summary: string): Command<[string]> {
  return new Command(name)
    .summary(`${summary} (maintainer)`)
    .argument("<id>")
    .addOption(jsonOption)
    .addHelpText("after", examples(`${name} lrn_5f3a9c01d2e4b876`))
    .action(async (id, options) => {
      const { client } = await Session.open();
      show(options, await client[`${name}Learning`]({ params: { id } }), outcomeOf);
    });
}

export const changeCommands = [
  retract,
  byMaintainer("approve", "approve an agent's learning, so that reviewers get it too"),
  byMaintainer("restore", "bring back a retracted learning"),
  byMaintainer("redact", "erase a learning's text for good"),
];
