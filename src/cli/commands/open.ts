import { Argument, Command } from "@commander-js/extra-typings";
import { startBrowser } from "../browser.ts";
import { usageError } from "../exit.ts";
import { print, printJson, warn } from "../output.ts";
import { Session } from "../session.ts";

const PAGES = ["tasks", "commits", "gates", "reviews", "runs", "ledger", "settings"] as const;

const HELP = `
The link works once, for two minutes, and does not hold your token. BROWSER names the program
that opens it.

Examples:
  $ proofhouse open
  $ proofhouse open ledger
  $ proofhouse open commits HEAD
  $ proofhouse open --print        # over SSH, for a browser elsewhere`;

export default new Command("open")
  .summary("open the dashboard in a browser, signed in")
  .addArgument(new Argument("[page]", "where to land (default: the overview)").choices(PAGES))
  .argument("[id]", "a task, review, run or learning, or a commit's revision")
  .option("--print", "print the link instead of opening it")
  .option("--json", "print the link and when it expires")
  .addHelpText("after", HELP)
  .action(async (page, given, options) => {
    if (given && (page === "gates" || page === "settings")) {
      throw usageError(`The ${page} page takes no id.`);
    }
    const session = await Session.open();
    // A wrong repository is better heard of here than in the browser.
    const { repo } = await session.client.getRepo();
    const id = page === "commits" ? await uploaded(session, given ?? "HEAD") : given;
    const next = [`/r/${repo}`, page, id && encodeURIComponent(id)].filter(Boolean).join("/");

    const { path, expires_at } = await session.client.createSignInLink();
    const { href } = new URL(`${path}?${new URLSearchParams({ next })}`, session.url);
    if (options.json) return printJson({ url: href, expires_at });
    if (options.print) return print(href);

    const started = await startBrowser(href);
    warn(started ? "Opening this link, which works once:" : "No browser started. Open this link:");
    print(href);
  });

/** A page cannot upload, so asking for the verdict here brings in all that it will need. */
async function uploaded(session: Session, revision: string): Promise<string> {
  const commit = await session.commit(revision);
  await session.client.judgeCompletion({ query: { commit } });
  return commit;
}
