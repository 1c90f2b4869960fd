import { Command } from "@commander-js/extra-typings";
import { usageError } from "../exit.ts";
import { jsonOption } from "../options.ts";
import { show } from "../output.ts";
import { Session } from "../session.ts";

const HELP = `
Both need the root token. \`proofhouse init\` registers a repository too, and sets it up.

Examples:
  $ proofhouse repo register acme/shop
  $ proofhouse repo delete acme/shop --yes`;

const repo = new Command("repo")
  .summary("register or delete a repository")
  .addHelpText("afterAll", HELP);

repo
  .command("register")
  .summary("register a repository with the service")
  .argument("[owner/name]", "the repository (default: this checkout's)")
  .addOption(jsonOption)
  .action(async (slug, options) => {
    const { client } = await Session.open({ repo: slug });
    show(options, await client.registerRepo(), ({ repo, created }) =>
      created ? `Registered ${repo}.` : `${repo} was already registered.`,
    );
  });

repo
  .command("delete")
  .summary("delete a repository's record, objects, runs and tokens, for good")
  .argument("<owner/name>", "the repository")
  .option("--yes", "confirm it")
  .addOption(jsonOption)
  .action(async (slug, options) => {
    if (!options.yes) {
      throw usageError(`Deleting ${slug} cannot be undone. Take a backup, then pass --yes.`);
    }
    const { client } = await Session.open({ repo: slug });
    show(options, await client.deleteRepo(), ({ repo }) => `Deleted ${repo}.`);
  });

export default repo;
