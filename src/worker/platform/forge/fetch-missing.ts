import * as z from "zod";
import {
  listedFolders,
  rebuildTrees,
  type TreeListing,
  treeListing,
} from "../../../core/ci/forge-trees.ts";
import { time } from "../../../core/ci/payload.ts";
import type { Commit } from "../../../core/git/commit.ts";
import type { ObjectType } from "../../../core/git/object.ts";
import { objectIdSchema } from "../../../core/git/schemas.ts";
import { Problem } from "../../../core/problem.ts";
import type { Env } from "../env.ts";
import { ObjectsMissing, openRepo, type Repo } from "../repo.ts";
import type { RepoIdentity } from "../registry/repos.ts";
import type { Github } from "./github/api.ts";
import { openForge } from "./open.ts";

/** With one more request's timeout, this stays inside the job's lease. */
const BUDGET_MS = 15_000;
/** Of a Worker's 10,000 subrequests, which a batch of ten jobs shares. */
const BUDGET_OBJECTS = 150;
/** With more new subfolders than this, one recursive listing is cheaper than a request for each. */
const FEW_FOLDERS = 4;

const named = z.object({ sha: objectIdSchema });
const listedCommit = named
  .extend({
    parents: z.array(named),
    commit: z.object({ tree: named, committer: z.object({ date: time }).nullable() }),
  })
  .transform(
    ({ sha, parents, commit }): Commit => ({
      id: sha,
      tree: commit.tree.sha,
      parents: parents.map(({ sha }) => sha),
      time: (commit.committer?.date ?? 0) / 1000,
    }),
  );

const FETCH: Record<ObjectType, (github: Github, repo: Repo, id: string) => Promise<void>> = {
  commit: fetchHistory,
  tree: fetchTree,
  blob: fetchBlob,
};

/**
 * Asks a question, and gets from the forge exactly what it lacked, until it has an answer. Gives
 * nothing if one job's budget runs out first; what was fetched is kept for the next.
 */
export async function withSupply<T>(
  github: Github,
  repo: Repo,
  ask: () => Promise<T>,
): Promise<T | undefined> {
  const deadline = Date.now() + BUDGET_MS;
  const fetched = new Set<string>();
  for (;;) {
    const asked = await orMissing(ask());
    if ("answer" in asked) return asked.answer;

    for (const [id, type] of asked.missing) {
      if (fetched.has(id)) {
        throw Problem.upstream("forge-unusable", `GitHub's reply did not hold the ${type} ${id}.`);
      }
      if (Date.now() > deadline || fetched.size >= BUDGET_OBJECTS) return undefined;
      fetched.add(id);
      await FETCH[type](github, repo, id);
    }
  }
}

/**
 * For a caller who cannot upload what a request lacks. Gives nothing if the repository has no forge
 * token, or the forge does not have the objects either.
 */
export async function throughForge<T>(
  env: Env,
  identity: RepoIdentity,
  ask: () => Promise<T>,
): Promise<T | undefined> {
  const repo = openRepo(env, identity);
  try {
    const github = await openForge(env, repo);
    return github && (await withSupply(github, repo, ask));
  } catch (error) {
    const code = error instanceof Problem ? error.document.code : "";
    if (code.startsWith("forge-") || code === "secret-unreadable") return undefined;
    throw error;
  }
}

/** A question's answer, or the objects that it needs first. */
export async function orMissing<T>(
  question: Promise<T>,
): Promise<{ answer: T } | { missing: ReadonlyMap<string, ObjectType> }> {
  try {
    return { answer: await question };
  } catch (error) {
    if (error instanceof ObjectsMissing) return { missing: error.types };
    throw error;
  }
}

/** The same one request gives the commit's ancestors, which a merge base will need next. */
async function fetchHistory(github: Github, repo: Repo, id: string): Promise<void> {
  const commits = await github.get(`/commits?sha=${id}&per_page=100`, listedCommit.array());
  await repo.objects.keep({ vouched: commits });
}

/** The work follows the change: a folder is listed whole only when most of it is new. */
async function fetchTree(github: Github, repo: Repo, id: string): Promise<void> {
  const list = (query = ""): Promise<TreeListing> =>
    github.get(`/git/trees/${id}${query}`, treeListing);
  const flat = await list();
  await repo.objects.keep({ objects: rebuildTrees(id, flat) });

  const newFolders = await repo.objects.lacking(listedFolders(flat).map(({ sha }) => sha));
  if (newFolders.size <= FEW_FOLDERS) return;
  const whole = await list("?recursive=1");
  // A list that was cut short is dropped, and the question then asks for each subfolder.
  if (!whole.truncated) await repo.objects.keep({ objects: rebuildTrees(id, whole) });
}

async function fetchBlob(github: Github, repo: Repo, id: string): Promise<void> {
  const data = await github.raw(`/git/blobs/${id}`);
  await repo.objects.keep({ objects: [{ id, type: "blob", data }] });
}
