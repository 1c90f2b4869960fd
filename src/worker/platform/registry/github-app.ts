// The deployment's GitHub App: its credentials, who may install it, and where it is installed.

import { seal, unseal } from "../access/seal.ts";
import type { RepoIdentity } from "../durable-objects.ts";
import type { Env } from "../env.ts";
import { registry } from "./database.ts";
import { forgetRecent, Recent } from "./recent.ts";

export interface GithubApp {
  id: number;
  slug: string;
  /** Its page on GitHub. */
  url: string;
  /** Kept, so that the credentials go to no other GitHub than the one that made them. */
  githubUrl: string;
  /** This service, as the App was told of it. */
  serviceUrl: string;
  clientId: string;
  clientSecret: string;
  webhookSecret: string;
  privateKey: string;
}

export interface AllowedAccount {
  login: string;
  github_id: number | null;
}

/** A repository of ours, and the one on GitHub that it stands for. */
export interface GithubLink extends RepoIdentity {
  github_id: number;
  /** Its name on GitHub now. Its slug here stays as it was when it is renamed there. */
  full_name: string;
  default_branch: string;
  /** Null once the App no longer reaches it. */
  installation_id: number | null;
}

export type InstalledLink = GithubLink & { installation_id: number };

const LINKS = `SELECT id, slug, github_id, full_name, default_branch, installation_id
  FROM github_repos JOIN repos ON id = repo_id`;

const recentApp = new Recent<GithubApp>();
const recentLinks = new Recent<InstalledLink>();

export function findApp(env: Env): Promise<GithubApp | undefined> {
  return recentApp.get("", async () => {
    const query = (await registry(env)).prepare("SELECT sealed FROM github_app");
    const sealed = await query.first<string>("sealed");
    return sealed ? JSON.parse(await unseal(env, sealed)) : undefined;
  });
}

/** Says whether it was saved, which it is not if there already is one. */
export async function saveApp(env: Env, app: GithubApp): Promise<boolean> {
  const db = await registry(env);
  const insert = db.prepare("INSERT OR IGNORE INTO github_app (id, sealed) VALUES (1, ?)");
  return (await insert.bind(await seal(env, JSON.stringify(app))).run()).meta.changes > 0;
}

/** Repositories and their records stay. What people signed in to with GitHub ends. */
export async function deleteApp(env: Env): Promise<void> {
  const db = await registry(env);
  await db.batch([
    db.prepare("DELETE FROM github_app"),
    db.prepare("DELETE FROM github_accounts"),
    db.prepare("DELETE FROM github_repos"),
    db.prepare("DELETE FROM github_users"),
    db.prepare("DELETE FROM sessions WHERE subject GLOB 'github:*'"),
    db.prepare("DELETE FROM tokens WHERE grantor GLOB 'github:*'"),
  ]);
  forgetRecent();
}

export async function allowedAccounts(env: Env): Promise<AllowedAccount[]> {
  const db = await registry(env);
  const query = db.prepare("SELECT login, github_id FROM github_accounts ORDER BY login");
  return (await query.all<AllowedAccount>()).results;
}

/** An id that is already known stays. */
export async function allowAccount(env: Env, { login, github_id }: AllowedAccount): Promise<void> {
  const upsert = (await registry(env)).prepare(
    `INSERT INTO github_accounts (login, github_id) VALUES (?, ?)
     ON CONFLICT (login) DO UPDATE SET github_id = coalesce(github_id, excluded.github_id)`,
  );
  await upsert.bind(login, github_id).run();
}

export async function disallowAccount(env: Env, login: string): Promise<void> {
  const remove = (await registry(env)).prepare("DELETE FROM github_accounts WHERE login = ?");
  await remove.bind(login).run();
}

export async function allLinks(env: Env): Promise<GithubLink[]> {
  return (await (await registry(env)).prepare(LINKS).all<GithubLink>()).results;
}

/** By our id for the repository, or by GitHub's. */
export function findInstalled(env: Env, id: string | number): Promise<InstalledLink | undefined> {
  const column = typeof id === "string" ? "repo_id" : "github_id";
  return recentLinks.get(String(id), async () => {
    const db = await registry(env);
    const query = db.prepare(`${LINKS} WHERE ${column} = ? AND installation_id NOT NULL`);
    return (await query.bind(id).first<InstalledLink>()) ?? undefined;
  });
}

export async function saveLink(env: Env, link: GithubLink): Promise<void> {
  const upsert = (await registry(env)).prepare(
    `INSERT INTO github_repos (repo_id, github_id, full_name, default_branch, installation_id)
     VALUES (?1, ?2, ?3, ?4, ?5)
     ON CONFLICT (repo_id) DO UPDATE SET full_name = ?3, default_branch = ?4, installation_id = ?5`,
  );
  const { id, github_id, full_name, default_branch, installation_id } = link;
  await upsert.bind(id, github_id, full_name, default_branch, installation_id).run();
  forgetRecent();
}
