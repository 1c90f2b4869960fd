import type { Git } from "./git.ts";

const HEADS = "refs/heads/";
const ORIGIN = "refs/remotes/origin/";
const ASK_WITHIN_MS = 15_000;

/** Where a branch stands for the team. */
export interface BranchHead {
  commit: string;
  /** Absent for a branch that only this checkout has. */
  remote?: string;
}

/** Each branch as its remote had it when last fetched or, if none has it, as this checkout does. */
export async function branchHeads(git: Git): Promise<Map<string, BranchHead>> {
  const format = "--format=%(refname) %(objectname) %(upstream:remotename)";
  const lines = await git.list(["for-each-ref", format, "refs/heads", "refs/remotes"]);
  const refs = lines.map((line) => line.split(" ") as [string, string, string]);
  const commits = new Map(refs.map(([ref, commit]) => [ref, commit]));

  const heads = new Map<string, BranchHead>();
  for (const [ref, commit] of refs.filter(([ref]) => ref.startsWith(ORIGIN))) {
    heads.set(ref.slice(ORIGIN.length), { commit, remote: "origin" });
  }
  for (const [ref, commit, remote] of refs.filter(([ref]) => ref.startsWith(HEADS))) {
    const name = ref.slice(HEADS.length);
    const tracked = commits.get(`refs/remotes/${remote}/${name}`);
    if (tracked) heads.set(name, { commit: tracked, remote });
    else if (!heads.has(name)) heads.set(name, { commit });
  }
  heads.delete("HEAD");
  return heads;
}

/** Where the remote has a branch now. Nothing if it does not answer without being given a password. */
export async function askRemote(
  git: Git,
  remote: string,
  branch: string,
): Promise<string | undefined> {
  const options = { env: { GIT_TERMINAL_PROMPT: "0" }, timeoutMs: ASK_WITHIN_MS };
  const ref = HEADS + branch;
  const lines = await git.list(["ls-remote", "--", remote, ref], options).catch(() => []);
  return lines.find((line) => line.endsWith(`\t${ref}`))?.split("\t")[0];
}
