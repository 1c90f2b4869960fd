import { Command } from "@commander-js/extra-typings";
import { short } from "../../core/git/object.ts";
import { plural } from "../../core/text.ts";
import type { Git } from "../git/git.ts";
import { jsonOption } from "../options.ts";
import { show } from "../output.ts";
import { Session } from "../session.ts";

const HELP = `
With a ci or maintainer token, pushing the default branch's head also moves the trusted tip.

Examples:
  $ proofhouse push
  $ proofhouse push origin/main`;

export default new Command("push")
  .summary("upload a commit with its files")
  .argument("[rev]", "the commit", "HEAD")
  .addOption(jsonOption)
  .addHelpText("after", HELP)
  .action(async (revision, options) => {
    const session = await Session.open();
    const commit = await session.commit(revision);
    const branches = await branchesAt(session.git, commit);
    const pushed = await session.client.push({ body: { commit, branches } });
    show(options, pushed, ({ files, unreadable, trusted_tip }) => [
      `Pushed ${short(commit)} with ${plural(files, "file")}.`,
      ...(unreadable > 0 ? [`${unreadable} of them are too large to read, and count by id.`] : []),
      ...(trusted_tip === commit ? ["It is the trusted tip."] : []),
    ]);
  });

/** The branches, here or on origin, whose head is this commit. */
async function branchesAt(git: Git, commit: string): Promise<string[]> {
  const places = ["refs/heads", "refs/remotes/origin"];
  const args = ["for-each-ref", `--points-at=${commit}`, "--format=%(refname)", ...places];
  const refs = await git.list(args);
  const names = refs.map((ref) => ref.replace(/^refs\/(heads|remotes\/origin)\//, ""));
  return [...new Set(names)].filter((name) => name !== "HEAD");
}
