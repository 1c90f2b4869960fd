// The people who have signed in with GitHub, and what it last said of their access.

import type { TokenRole } from "../../../core/actor.ts";
import type { Env } from "../env.ts";
import { registry } from "./database.ts";
import { forgetRecent, Recent } from "./recent.ts";

export interface GithubUser {
  id: number;
  login: string;
}

export interface Membership {
  role: TokenRole | null;
  checked_at: number;
}

const SUBJECT_PREFIX = "github:";
const recentUsers = new Recent<GithubUser>();
const recentMemberships = new Recent<Membership>();

export function subjectOf({ id }: Pick<GithubUser, "id">): string {
  return SUBJECT_PREFIX + id;
}

export function isGithubSubject(subject: string): boolean {
  return subject.startsWith(SUBJECT_PREFIX);
}

export function findUser(env: Env, subject: string): Promise<GithubUser | undefined> {
  return recentUsers.get(subject, async () => {
    const query = (await registry(env)).prepare(
      "SELECT github_id AS id, login FROM github_users WHERE github_id = ?",
    );
    const id = Number(subject.slice(SUBJECT_PREFIX.length));
    return (await query.bind(id).first<GithubUser>()) ?? undefined;
  });
}

/**
 * Notes a sign-in, with GitHub's ids for the repositories that the user can reach. Those only fill
 * their list: marked as never checked, each gives no access until GitHub is asked for the role.
 */
export async function saveUser(env: Env, user: GithubUser, reachable: number[]): Promise<void> {
  const db = await registry(env);
  const upsert = db.prepare(
    "INSERT INTO github_users (github_id, login) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET login = ?2",
  );
  const list = db.prepare(
    `INSERT INTO github_members (user_id, repo_id, role, checked_at)
     SELECT ?, repo_id, 'reader', 0 FROM github_repos
     WHERE github_id IN (SELECT value FROM json_each(?))`,
  );
  await db.batch([
    upsert.bind(user.id, user.login),
    db.prepare("DELETE FROM github_members WHERE user_id = ?").bind(user.id),
    list.bind(user.id, JSON.stringify(reachable)),
  ]);
  forgetRecent();
}

/** Ends the user's sessions and tokens for good: signing in again revives none. */
export async function deleteUser(env: Env, user: GithubUser): Promise<void> {
  const db = await registry(env);
  const revoke = db.prepare(
    "UPDATE tokens SET revoked_at = ?, revoked_by = ? WHERE grantor = ? AND revoked_at IS NULL",
  );
  await db.batch([
    db.prepare("DELETE FROM github_users WHERE github_id = ?").bind(user.id),
    db.prepare("DELETE FROM sessions WHERE subject = ?").bind(subjectOf(user)),
    revoke.bind(new Date().toISOString(), user.login, subjectOf(user)),
  ]);
  forgetRecent();
}

export async function reposOfUser(env: Env, user: GithubUser): Promise<string[]> {
  const query = (await registry(env)).prepare(
    `SELECT slug FROM github_members JOIN github_repos USING (repo_id) JOIN repos ON id = repo_id
     WHERE user_id = ? AND role NOT NULL AND installation_id NOT NULL ORDER BY slug`,
  );
  return (await query.bind(user.id).all<{ slug: string }>()).results.map(({ slug }) => slug);
}

export function findMembership(
  env: Env,
  user: GithubUser,
  repoId: string,
): Promise<Membership | undefined> {
  return recentMemberships.get(`${user.id} ${repoId}`, async () => {
    const query = (await registry(env)).prepare(
      "SELECT role, checked_at FROM github_members WHERE user_id = ? AND repo_id = ?",
    );
    return (await query.bind(user.id, repoId).first<Membership>()) ?? undefined;
  });
}

export async function saveMembership(
  env: Env,
  user: GithubUser,
  repoId: string,
  { role, checked_at }: Membership,
): Promise<void> {
  // Of two checks that overlap, the one that began later stands.
  const upsert = (await registry(env)).prepare(
    `INSERT INTO github_members (user_id, repo_id, role, checked_at) VALUES (?1, ?2, ?3, ?4)
     ON CONFLICT DO UPDATE SET role = ?3, checked_at = ?4 WHERE checked_at <= ?4`,
  );
  await upsert.bind(user.id, repoId, role, checked_at).run();
  recentMemberships.forget(`${user.id} ${repoId}`);
}
