import { join } from "node:path";
import { createClient } from "../../client/client.ts";
import type { Config } from "../config.ts";
import { execute } from "../gates/execute.ts";
import type { Git } from "../git/git.ts";
import { describeObjects } from "../git/read-objects.ts";
import { Supplier } from "../git/supplier.ts";
import { nodeTransport } from "../node-transport.ts";
import { processFolder } from "../scratch.ts";

const USUAL_NAMES = ["main", "master", "trunk", "develop"];
const REMOTE_SECONDS = 5;
const ORIGIN = "refs/remotes/origin/";
const LOCAL = "refs/heads/";

/** As the clone noted it, or else as origin says now, or else the likeliest of the branches. */
export async function findDefaultBranch(git: Git): Promise<string | undefined> {
  const noted = await git.text(["symbolic-ref", "--quiet", `${ORIGIN}HEAD`], { tolerate: [1] });
  if (noted) return noted.replace(ORIGIN, "");
  const told = await askOrigin(git);
  if (told) return told;

  for (const place of [ORIGIN, LOCAL]) {
    const refs = await git.list(["for-each-ref", "--format=%(refname)", place]);
    const names = refs.map((ref) => ref.slice(place.length));
    const usual = USUAL_NAMES.find((name) => names.includes(name));
    if (usual || names.length === 1) return usual ?? names[0];
  }
  return undefined;
}

/** It runs as a gate does, with no terminal and a timeout, so no prompt or dead host can hold it. */
async function askOrigin(git: Git): Promise<string | undefined> {
  const { output } = await execute(["git", "ls-remote", "--symref", "origin", "HEAD"], {
    cwd: git.root,
    env: { GIT_TERMINAL_PROMPT: "0" },
    timeoutSeconds: REMOTE_SECONDS,
    log: join(processFolder(), "ls-remote.log"),
    echo: "none",
  });
  return /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(output)?.[1];
}

/**
 * The commit that the trusted tip should move to, if any. The local branch may hold an agent's
 * commits, so it serves only as a first tip, where origin's is not known.
 */
export async function nextTip(
  git: Git,
  branch: string,
  tip: string | null,
): Promise<string | undefined> {
  const pushed = await git.findCommit(ORIGIN + branch);
  if (!tip) return pushed ?? git.findCommit(LOCAL + branch);
  if (!pushed || pushed === tip || !(await git.findCommit(tip))) return undefined;
  return (await git.text(["merge-base", tip, pushed], { tolerate: [1] })) === tip
    ? pushed
    : undefined;
}

/** Sends trees and history alone: a team that uses only gates never uploads its files. */
export async function reportTip(
  git: Git,
  config: Config,
  commit: string,
  branch: string,
): Promise<void> {
  const supplier = new Supplier(git, `${config.url} ${config.repo?.toLowerCase()}`);
  const client = createClient({
    ...config,
    transport: nodeTransport(),
    async *supply(ids) {
      const wanted = (await describeObjects(git, ids)).filter(({ type }) => type !== "blob");
      yield* supplier.missing(wanted.map(({ id }) => id));
    },
  });
  await client.upload(supplier.upFront({ commits: [commit] }));
  supplier.remember();
  await client.push({ body: { commit, branches: [branch] } });
}
