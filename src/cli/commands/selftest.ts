import { Command, InvalidArgumentError } from "@commander-js/extra-typings";
import { readConfig } from "../config.ts";
import { exitUnless } from "../exit.ts";
import { Git } from "../git/git.ts";
import { jsonOption } from "../options.ts";
import { show, table } from "../output.ts";
import { selftest } from "../selftest/selftest.ts";

const HELP = `
It needs the root token. It registers a scratch repository, takes it through an upload, a gate, a
webhook, the queue, a Workflow and a receipt, and deletes it. The exit code is 1 if any step fails.

Example:
  $ PROOFHOUSE_TOKEN=$ROOT_TOKEN proofhouse selftest --url https://proofhouse.example.com`;

export default new Command("selftest")
  .summary("try a deployment from end to end")
  .option("--url <url>", "the service")
  .option("--wait <seconds>", "how long a new address may take to answer", seconds, 0)
  .addOption(jsonOption)
  .addHelpText("after", HELP)
  .action(async ({ url, wait, ...options }) => {
    const report = await selftest(await readConfig(await Git.find(), { url }), wait * 1000);
    show(options, report, ({ steps }) =>
      table(steps.map(({ name, status, detail }) => [status, name, detail])),
    );
    exitUnless(report.ok);
  });

function seconds(text: string): number {
  if (/^\d{1,4}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number of seconds.");
}
