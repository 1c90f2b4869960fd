import type { ObjectType } from "../../../core/git/object.ts";
import { Problem } from "../../../core/problem.ts";
import type { RepoIdentity } from "../durable-objects.ts";
import type { Env } from "../env.ts";
import { objectQueries } from "../object-store/queries.ts";
import { ObjectsMissing, openRepo, type Repo } from "../repo.ts";
import type { Forge } from "./forge.ts";
import { openForge } from "./open.ts";

/** With one more request's timeout, this stays inside the job's lease. */
const BUDGET_MS = 15_000;
/** Of a Worker's 10,000 subrequests, which a batch of ten jobs shares. */
const BUDGET_OBJECTS = 150;
/** With more new subfolders than this, one recursive listing is cheaper than a request for each. */
const FEW_FOLDERS = 4;

const FETCH: Record<ObjectType, (forge: Forge, repo: Repo, id: string) => Promise<void>> = {
  commit: fetchHistory,
  tree: fetchTree,
  blob: fetchBlob,
};

/**
 * Runs a query, and gets from the forge exactly what it lacked, until it has an answer. Gives
 * nothing if one job's budget runs out first; what was fetched is kept for the next.
 */
export async function fetchMissing<T>(
  forge: Forge,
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
        throw Problem.upstream(
          "forge-unusable",
          `The forge's reply did not hold the ${type} ${id}.`,
        );
      }
      if (Date.now() > deadline || fetched.size >= BUDGET_OBJECTS) return undefined;
      fetched.add(id);
      await FETCH[type](forge, repo, id);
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
    const forge = await openForge(env, repo);
    return forge && (await fetchMissing(forge, repo, ask));
  } catch (error) {
    const code = error instanceof Problem ? error.document.code : "";
    if (code.startsWith("forge-") || code === "secret-unreadable") return undefined;
    throw error;
  }
}

/** For work that has no caller to ask: the forge gives what it can, and the query makes do. */
export async function askingForge<T>(
  env: Env,
  identity: RepoIdentity,
  ask: (repo: Repo) => Promise<T>,
): Promise<T> {
  const strictly = (): Promise<T> => ask(openRepo(env, identity));
  const first = await orMissing(strictly());
  if ("answer" in first) return first.answer;
  const fetched = await throughForge(env, identity, strictly);
  return fetched ?? ask(openRepo(env, identity, { lacksObjects: true }));
}

/** A query's answer, or the objects that it needs first. */
export async function orMissing<T>(
  query: Promise<T>,
): Promise<{ answer: T } | { missing: ReadonlyMap<string, ObjectType> }> {
  try {
    return { answer: await query };
  } catch (error) {
    if (error instanceof ObjectsMissing) return { missing: error.types };
    throw error;
  }
}

/** The commit's ancestors come with it, and a merge base will need them next. */
async function fetchHistory(forge: Forge, repo: Repo, id: string): Promise<void> {
  await repo.git(objectQueries).keep({ vouched: await forge.history(id) });
}

/** The work follows the change: a folder is listed whole only when most of it is new. */
async function fetchTree(forge: Forge, repo: Repo, id: string): Promise<void> {
  const store = repo.git(objectQueries);
  const { objects, subfolders } = await forge.folder(id);
  await store.keep({ objects });
  const newFolders = await store.lacking(subfolders);
  if (newFolders.size > FEW_FOLDERS) await store.keep({ objects: await forge.allFolders(id) });
}

async function fetchBlob(forge: Forge, repo: Repo, id: string): Promise<void> {
  await repo
    .git(objectQueries)
    .keep({ objects: [{ id, type: "blob", data: await forge.blob(id) }] });
}
