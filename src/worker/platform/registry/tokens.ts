import type { Page } from "../../../api/paging.ts";
import type { Token } from "../../../api/repos.ts";
import type { Actor, TokenRole } from "../../../core/actor.ts";
import { randomHex, sha256Hex } from "../../../core/digest.ts";
import type { RepoIdentity } from "../durable-objects.ts";
import type { Env } from "../env.ts";
import { type PageRequest, seqBefore, toPage } from "../storage/page.ts";
import { registry } from "./database.ts";
import { forgetRecent, Recent } from "./recent.ts";

const TOKEN_PREFIX = "ph_";
const COLUMNS = "id, role, name, created_at, created_by, revoked_at, revoked_by";

interface Holder {
  actor: Actor;
  repo: RepoIdentity;
}

const recent = new Recent<Holder>();

export function newToken(): string {
  return TOKEN_PREFIX + randomHex(24);
}

/** Only the hash is kept. A token has too much entropy to guess, so a fast hash is enough. */
export async function saveToken(
  env: Env,
  repo: RepoIdentity,
  by: Actor,
  { id, role, name, token }: { id: string; role: TokenRole; name: string; token: string },
): Promise<void> {
  const insert = (await registry(env)).prepare(
    `INSERT OR IGNORE INTO tokens (id, repo_id, hash, role, name, created_at, created_by)
     VALUES (?, ?, ?, ?, ?, ?, ?)`,
  );
  const now = new Date().toISOString();
  await insert.bind(id, repo.id, sha256Hex(token), role, name, now, by.name).run();
}

export function findHolder(env: Env, tokenHash: string): Promise<Holder | undefined> {
  return recent.get(tokenHash, async () => {
    const query = (await registry(env)).prepare(
      `SELECT tokens.id, name, role, repo_id, slug FROM tokens JOIN repos ON repos.id = repo_id
       WHERE hash = ? AND revoked_at IS NULL`,
    );
    const row = await query.bind(tokenHash).first<Actor & { repo_id: string; slug: string }>();
    if (!row) return undefined;
    const { repo_id, slug, ...actor } = row;
    return { actor, repo: { id: repo_id, slug } };
  });
}

export async function listTokens(
  env: Env,
  repo: RepoIdentity,
  { cursor, limit }: PageRequest,
): Promise<Page<Token>> {
  const query = (await registry(env)).prepare(
    `SELECT seq, ${COLUMNS} FROM tokens WHERE repo_id = ? AND seq < ? ORDER BY seq DESC LIMIT ?`,
  );
  const bound = query.bind(repo.id, seqBefore(cursor), limit + 1);
  const { results } = await bound.all<Token & { seq: number }>();
  return toPage(results, limit, ({ seq: _, ...token }) => token);
}

export async function revokeToken(
  env: Env,
  repo: RepoIdentity,
  by: Actor,
  id: string,
): Promise<Token | null> {
  const update = (await registry(env)).prepare(
    `UPDATE tokens SET revoked_at = coalesce(revoked_at, ?), revoked_by = coalesce(revoked_by, ?)
     WHERE repo_id = ? AND id = ? RETURNING ${COLUMNS}`,
  );
  const token = await update.bind(new Date().toISOString(), by.name, repo.id, id).first<Token>();
  forgetRecent();
  return token;
}
