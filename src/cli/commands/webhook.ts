import { Argument, Command } from "@commander-js/extra-typings";
import type { Page } from "../../api/paging.ts";
import { PROVIDERS, type Provider } from "../../core/ci/facts.ts";
import { randomHex } from "../../core/digest.ts";
import { short } from "../../core/git/object.ts";
import { plural } from "../../core/text.ts";
import { readText } from "../input.ts";
import { cursorOption, jsonOption } from "../options.ts";
import { indented, show, table } from "../output.ts";
import { moreLines } from "../paging.ts";
import { Session } from "../session.ts";

const EVENTS: Record<Provider, string> = {
  github: "Workflow jobs, Workflow runs, Pushes, Pull requests; for other CI, Check runs, Statuses",
  gitlab: "Job events, Pipeline events",
};

const HELP = `
Examples:
  $ proofhouse webhook set github
  $ proofhouse webhook deliveries --commit HEAD
  $ proofhouse webhook dead-letters
  $ proofhouse webhook replay`;

const set = new Command("set")
  .summary("set a webhook's secret, and show what to enter at the provider")
  .addArgument(new Argument("<provider>").choices(PROVIDERS))
  .option(
    "--secret-file <file>",
    "read the secret from a file, or - for stdin, instead of making one",
  )
  .option("--json", "print the API's document, with the secret if one was made")
  .action(async (provider, options) => {
    const { client } = await Session.open();
    const given =
      options.secretFile === undefined ? undefined : readText(options.secretFile).trim();
    const body = { secret: given ?? randomHex(32) };
    const put = provider === "github" ? client.setGithubWebhook : client.setGitlabWebhook;
    const webhook = { ...(await put({ body })), secret: given ? undefined : body.secret };
    show(options, webhook, ({ url, secret }) => [
      "Add a webhook to the repository, with:",
      ...indented(
        table([
          ["URL", url],
          ["Secret", secret ? `${secret} (shown only this once)` : "the one that you gave"],
          ["Events", EVENTS[provider]],
        ]),
      ),
    ]);
  });

const deliveries = new Command("deliveries")
  .summary("list deliveries and what became of each, newest first")
  .option("--commit <rev>", "only those that told something new of this commit")
  .addOption(cursorOption)
  .addOption(jsonOption)
  .action(async ({ cursor, ...options }) => {
    const session = await Session.open();
    const commit = options.commit && (await session.git.commit(options.commit));
    const page = await session.client.listDeliveries({ query: { commit, cursor } });
    show(options, page, () =>
      listing(page, "No delivery has arrived.", (delivery) => [
        String(delivery.id),
        `${delivery.received_at.slice(0, 19)}Z`,
        delivery.event,
        short(delivery.commit ?? "-"),
        delivery.outcome,
        delivery.detail,
      ]),
    );
  });

const deadLetters = new Command("dead-letters")
  .summary("list the background work that was given up on")
  .addOption(cursorOption)
  .addOption(jsonOption)
  .action(async ({ cursor, ...options }) => {
    const { client } = await Session.open();
    const page = await client.listDeadLetters({ query: { cursor } });
    show(options, page, () =>
      listing(page, "There are no dead letters.", ({ kind, key, commit, attempts, error }) => [
        kind,
        commit ? short(commit) : key,
        plural(attempts, "attempt"),
        error,
      ]),
    );
  });

const replay = new Command("replay")
  .summary("try the dead letters again, and the commits that await their trees")
  .addOption(jsonOption)
  .action(async (options) => {
    const { client } = await Session.open();
    show(options, await client.replayDeadLetters(), ({ dead_letters, commits }) => {
      return `Trying ${plural(dead_letters, "dead letter")} and ${plural(commits, "waiting commit")} again.`;
    });
  });

export default new Command("webhook")
  .summary("take CI results from GitHub or GitLab")
  .addHelpText("afterAll", HELP)
  .addCommand(set)
  .addCommand(deliveries)
  .addCommand(deadLetters)
  .addCommand(replay);

function listing<Item>(
  page: Page<Item>,
  whenEmpty: string,
  row: (item: Item) => string[],
): string[] {
  if (page.items.length === 0) return [whenEmpty];
  return [...table(page.items.map(row)), ...moreLines(page)];
}
