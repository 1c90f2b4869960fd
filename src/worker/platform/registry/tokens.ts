import type { Page } from "../../../api/paging.ts";
import type { Token } from "../../../api/repos.ts";
import type { Actor, TokenRole } from "../../../core/actor.ts";
import { sha256Hex } from "../../../core/digest.ts";
import type { RepoIdentity } from "../durable-objects.ts";
import type { Env } from "../env.ts";
import { type PageRequest, seqBefore, toPage } from "../storage/page.ts";
import { registry } from "./database.ts";
import { forgetRecent, Recent } from "./recent.ts";

export const INVITATION_MS = 7 * 24 * 60 * 60_000;
const COLUMNS = "id, role, name, created_at, created_by, revoked_at, revoked_by";

interface Holder {
  actor: Actor;
  repo: RepoIdentity;
  /** The subject that granted it, if it lasts only as long as that one's access. */
  grantor: string | null;
  invited: boolean;
}

interface NewToken {
  id: string;
  role: TokenRole;
  name: string;
  hash: string;
  grantor?: string;
}

const recent = new Recent<Holder>();

/** Only the hash is kept. A token has too much entropy to guess, so a fast hash is enough. */
export async function saveToken(
  env: Env,
  repo: RepoIdentity,
  by: Actor,
  { id, role, name, hash, grantor }: NewToken,
): Promise<void> {
  const insert = (await registry(env)).prepare(
    `INSERT OR IGNORE INTO tokens (id, repo_id, hash, role, name, created_at, created_by, grantor)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
  );
  const now = new Date().toISOString();
  await insert.bind(id, repo.id, hash, role, name, now, by.name, grantor ?? null).run();
}

/** The id of the token that has this hash, even if it was revoked. */
export async function tokenWithHash(env: Env, hash: string): Promise<string | null> {
  const query = (await registry(env)).prepare("SELECT id FROM tokens WHERE hash = ?");
  return query.bind(hash).first<string>("id");
}

/** An invitation is a token that has this in place of its hash, which no token's hash can equal. */
export function invitationKey(secret: string): string {
  return `invitation:${sha256Hex(secret)}`;
}

const OPEN_INVITATION = "hash = ?1 AND revoked_at IS NULL AND created_at > ?2";

function openInvitation(secret: string): [string, string] {
  return [invitationKey(secret), new Date(Date.now() - INVITATION_MS).toISOString()];
}

export async function findInvitation(
  env: Env,
  secret: string,
): Promise<(Token & { slug: string }) | null> {
  const query = (await registry(env)).prepare(
    `SELECT ${COLUMNS}, (SELECT slug FROM repos WHERE id = repo_id) AS slug
     FROM tokens WHERE ${OPEN_INVITATION}`,
  );
  return query.bind(...openInvitation(secret)).first();
}

/** Turns an invitation into the token with this hash. Of two requests that race, one gets it. */
export async function acceptInvitation(env: Env, secret: string, hash: string): Promise<boolean> {
  const db = await registry(env);
  const update = db.prepare(`UPDATE tokens SET hash = ?3, invited = 1 WHERE ${OPEN_INVITATION}`);
  return (await update.bind(...openInvitation(secret), hash).run()).meta.changes > 0;
}

export function findHolder(env: Env, tokenHash: string): Promise<Holder | undefined> {
  return recent.get(tokenHash, async () => {
    const query = (await registry(env)).prepare(
      `SELECT tokens.id, name, role, grantor, invited, repo_id, slug
       FROM tokens JOIN repos ON repos.id = repo_id
       WHERE hash = ? AND revoked_at IS NULL`,
    );
    type Row = Actor & { grantor: string | null; invited: number; repo_id: string; slug: string };
    const row = await query.bind(tokenHash).first<Row>();
    if (!row) return undefined;
    const { grantor, invited, repo_id, slug, ...actor } = row;
    return { actor, repo: { id: repo_id, slug }, grantor, invited: invited === 1 };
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
