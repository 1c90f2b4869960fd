import { Command } from "@commander-js/extra-typings";
import { short } from "../../core/git/object.ts";
import { plural } from "../../core/text.ts";
import { jobEventAt } from "../gates/subject.ts";
import type { Git } from "../git/git.ts";
import { askRemote, type BranchHead, branchHeads } from "../git/remote-branches.ts";
import { jsonOption } from "../options.ts";
import { oneLine, show } from "../output.ts";
import { Session } from "../session.ts";

const HELP = `
With a ci or maintainer token, pushing the default branch's head also moves the trusted tip. Where a
remote has that branch, the remote's head is the one that counts.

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
    const [repo, heads] = await Promise.all([session.client.getRepo(), branchHeads(session.git)]);
    const { default_branch: branch, trusted_tip: tip } = repo;
    const objection = await whyNoTip(session.git, { commit, branch, tip }, heads.get(branch));
    if (objection) heads.delete(branch);

    const branches = [...heads].flatMap(([name, head]) => (head.commit === commit ? name : []));
    const pushed = await session.client.push({ body: { commit, branches } });
    const tip_not_set =
      pushed.trusted_tip === commit
        ? undefined
        : (objection ?? "That takes a ci or maintainer token.");
    show(options, { ...pushed, tip_not_set }, ({ files, unreadable }) => [
      `Pushed ${short(commit)} with ${plural(files, "file")}.`,
      ...(unreadable > 0 ? [`${unreadable} of them are too large to read, and count by id.`] : []),
      tip_not_set
        ? oneLine(`It did not set the trusted tip. ${tip_not_set}`)
        : "It is the trusted tip.",
    ]);
  });

/** Why a commit is not the default branch's head, if it is not. */
async function whyNoTip(
  git: Git,
  { commit, branch, tip }: { commit: string; branch: string; tip: string | null },
  head: BranchHead | undefined,
): Promise<string | undefined> {
  if (!head)
    return `This checkout has no branch ${branch}, which the setting default_branch names.`;
  const { remote } = head;
  const name = remote ? `${remote}/${branch}` : branch;
  if (head.commit !== commit) return `That follows ${name}, which is at ${short(head.commit)}.`;
  if (!remote || !tip || (await holds(git, commit, tip))) return undefined;

  // Either the last fetch is old, or the branch was rewritten, or this clone is shallow.
  const now = await askRemote(git, remote, branch);
  if (now ? now === commit : jobEventAt(commit).branch === branch) return undefined;
  const news = now
    ? `${name} has moved to ${short(now)}`
    : `The tip is ${short(tip)}, and ${remote} did not answer`;
  return `${news}. Run: git fetch ${remote} && proofhouse push ${name}`;
}

async function holds(git: Git, commit: string, ancestor: string): Promise<boolean> {
  // Git exits with 128 for a commit that the checkout lacks.
  return (await git.text(["merge-base", commit, ancestor], { tolerate: [1, 128] })) === ancestor;
}
