import { Command } from "@commander-js/extra-typings";
import { parseJson } from "../../core/json.ts";
import { readText } from "../input.ts";
import { printJson } from "../output.ts";
import { Session } from "../session.ts";

const HELP = `
The patch is JSON: objects merge, and null puts a setting back to its default. forge.token and
each api_key are stored encrypted and never shown; send them on stdin to keep them out of your
shell's history.

Examples:
  $ proofhouse settings
  $ proofhouse settings '{"default_branch": "trunk"}'
  $ proofhouse settings - < forge.json`;

export default new Command("settings")
  .summary("show or change the repository's settings")
  .argument("[patch]", "a JSON merge patch, or - to read one from stdin")
  .option("--json", "print the API's document, as it does anyway")
  .addHelpText("after", HELP)
  .action(async (patch) => {
    const { client } = await Session.open();
    if (patch === undefined) return printJson(await client.getSettings());
    const body = parseJson(patch === "-" ? readText("-") : patch, "The patch");
    printJson(await client.updateSettings({ body: body as Record<string, unknown> }));
  });
