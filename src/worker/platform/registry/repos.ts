import type { Page } from "../../../api/paging.ts";
import { newId } from "../../../core/digest.ts";
import { Problem } from "../../../core/problem.ts";
import type { RepoIdentity } from "../durable-objects.ts";
import type { Env } from "../env.ts";
import type { PageRequest } from "../storage/page.ts";
import { registry } from "./database.ts";
import { forgetRecent, Recent } from "./recent.ts";

const SLUG = /^[\w.-]{1,100}\/[\w.-]{1,100}$/;
const recent = new Recent<RepoIdentity>();

export function findRepo(env: Env, slug: string): Promise<RepoIdentity | undefined> {
  return recent.get(slug, async () => {
    const query = (await registry(env)).prepare("SELECT id, slug FROM repos WHERE slug = ?");
    return (await query.bind(slug).first<RepoIdentity>()) ?? undefined;
  });
}

export async function listRepos(
  env: Env,
  { cursor = "", limit }: PageRequest,
): Promise<Page<{ repo: string }>> {
  const query = (await registry(env)).prepare(
    "SELECT slug AS repo FROM repos WHERE slug > ? ORDER BY slug LIMIT ?",
  );
  const { results } = await query.bind(cursor, limit + 1).all<{ repo: string }>();
  const last = results.length > limit ? results[limit - 1] : undefined;
  return { items: results.slice(0, limit), next_cursor: last?.repo ?? null };
}

/** Registers a repository unless it already is, and says whether it did. */
export async function registerRepo(env: Env, slug: string): Promise<boolean> {
  if (!SLUG.test(slug)) {
    const detail = "An owner and a name are each 1 to 100 letters, digits, dots, _ or -.";
    throw Problem.invalid("invalid-repo-name", detail);
  }
  const insert = (await registry(env)).prepare(
    "INSERT OR IGNORE INTO repos (id, slug, created_at) VALUES (?, ?, ?)",
  );
  const { meta } = await insert.bind(newId("repo"), slug, new Date().toISOString()).run();
  return meta.changes > 0;
}

/** Its tokens go with it. */
export async function unregisterRepo(env: Env, { id }: RepoIdentity): Promise<void> {
  await (await registry(env)).prepare("DELETE FROM repos WHERE id = ?").bind(id).run();
  forgetRecent();
}
