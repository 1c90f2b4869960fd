import * as z from "zod";
import type { Actor } from "../../../core/actor.ts";
import { objectIdSchema } from "../../../core/git/schemas.ts";
import { Problem, tolerate } from "../../../core/problem.ts";
import { isSameName } from "../../../core/text.ts";
import type { RepoIdentity } from "../../platform/durable-objects.ts";
import type { Env } from "../../platform/env.ts";
import { type AppApi, apiUrlOf, GITHUB_COM } from "../../platform/forge/github/app-api.ts";
import { HeadStore } from "../../platform/record/heads.ts";
import { SettingStore } from "../../platform/record/settings.ts";
import {
  allLinks,
  allowAccount,
  allowedAccounts,
  type GithubApp,
  type GithubLink,
  saveLink,
} from "../../platform/registry/github-app.ts";
import { findRepo, registerRepo } from "../../platform/registry/repos.ts";
import { openRepo, type Repo } from "../../platform/repo.ts";
import { StatusStore } from "../ci/store/statuses.ts";

const ACTOR: Actor = { id: "github-app", name: "GitHub App", role: "ci" };

const installationSchema = z.object({
  id: z.int(),
  /** An enterprise has no login. */
  account: z.object({ id: z.int(), login: z.string().optional() }).nullable(),
  suspended_at: z.string().nullable(),
});
type Installation = z.output<typeof installationSchema>;

const repositorySchema = z.object({
  id: z.int(),
  full_name: z.string(),
  default_branch: z.string(),
});
type Repository = z.output<typeof repositorySchema>;

export interface Sync {
  env: Env;
  app: GithubApp;
  asApp(): Promise<AppApi>;
  asInstallation(id: number): Promise<AppApi>;
  /** Reports a failure and goes on, so that one bad installation or repository stops no other. */
  attempt(work: () => Promise<void>): Promise<void>;
}

/** Links each repository that an allowed account has installed the App on, and unlinks the rest. */
export async function syncInstallations(sync: Sync): Promise<void> {
  const { env, attempt } = sync;
  const pages = (await sync.asApp()).pages(
    "GET /app/installations",
    {},
    installationSchema.array(),
  );
  const installations = (await Array.fromAsync(pages)).flat();
  const active = new Set<number>();

  for (const installation of installations) {
    const { id, suspended_at } = installation;
    if (!(await isAllowed(env, installation))) {
      await attempt(async () => {
        const route = "DELETE /app/installations/{installation_id}";
        await (await sync.asApp()).call(route, { installation_id: id }, z.unknown());
      });
    } else if (!suspended_at) {
      active.add(id);
      await attempt(() => syncRepositories(sync, id));
    }
  }
  await unlink(env, ({ installation_id }) => !active.has(installation_id ?? 0));
}

async function isAllowed(env: Env, { account }: Installation): Promise<boolean> {
  if (!account?.login) return false;
  const allowed = await allowedAccounts(env);
  if (allowed.some(({ github_id }) => github_id === account.id)) return true;
  const named = allowed.find(({ login }) => isSameName(login, account.login));
  if (named?.github_id !== null) return false;
  await allowAccount(env, { login: named.login, github_id: account.id });
  return true;
}

async function syncRepositories(sync: Sync, installationId: number): Promise<void> {
  const { env } = sync;
  const api = await sync.asInstallation(installationId);
  const listing = z.object({ repositories: repositorySchema.array() });
  const pages = await Array.fromAsync(api.pages("GET /installation/repositories", {}, listing));
  const reached = new Map(pages.flatMap((page) => page.repositories).map((one) => [one.id, one]));

  await unlink(
    env,
    (link) => link.installation_id === installationId && !reached.has(link.github_id),
  );
  const links = new Map((await allLinks(env)).map((link) => [link.github_id, link]));
  const linkedIds = new Set([...links.values()].map(({ id }) => id));

  for (const repository of reached.values()) {
    const { id: github_id, full_name, default_branch } = repository;
    const known = links.get(github_id);
    const isUnchanged =
      known?.installation_id === installationId &&
      known.full_name === full_name &&
      known.default_branch === default_branch;
    if (isUnchanged) continue;

    await sync.attempt(async () => {
      const repo = openRepo(env, known ?? (await adopt(sync, repository, linkedIds)));
      await followDefaultBranch(api, repo, repository, known?.default_branch);
      await repo.update(StatusStore).useApp(sync.app.serviceUrl);
      const link = { github_id, full_name, default_branch, installation_id: installationId };
      await saveLink(env, { id: repo.id, slug: repo.slug, ...link });
    });
  }
}

/** Registers a repository. One that was registered by hand keeps its record and its settings. */
async function adopt(
  { env, app }: Sync,
  { id, full_name, default_branch }: Repository,
  linkedIds: ReadonlySet<string>,
): Promise<RepoIdentity> {
  const isNew = await registerRepo(env, full_name);
  const repo = await findRepo(env, full_name);
  if (!repo || linkedIds.has(repo.id)) {
    const detail = `${full_name} is the name here of another GitHub repository's record, so it was not registered. Delete that record, or rename this repository.`;
    throw Problem.conflict("name-taken", detail);
  }
  if (isNew) {
    const issuer =
      app.githubUrl === GITHUB_COM ? {} : { issuer: `${app.githubUrl}/_services/token` };
    const forge = { api_url: apiUrlOf(app.githubUrl) };
    const settings = { default_branch, forge, oidc: { repository_id: id, ...issuer } };
    await openRepo(env, repo).write(SettingStore).update(ACTOR, settings, new Map());
  }
  return repo;
}

/** Follows a change of default branch, unless a maintainer chose another, and finds the tip. */
async function followDefaultBranch(
  api: AppApi,
  repo: Repo,
  { full_name, default_branch }: Repository,
  formerBranch: string | undefined,
): Promise<void> {
  let { default_branch: branch } = await repo.read(SettingStore).get();
  if (branch === formerBranch && branch !== default_branch) {
    branch = default_branch;
    await repo.write(SettingStore).update(ACTOR, { default_branch }, new Map());
  }
  if (await repo.read(HeadStore).trustedTip()) return;

  const [owner, name] = full_name.split("/");
  const schema = z.object({ commit: z.object({ sha: objectIdSchema }) });
  const head = await api
    .call("GET /repos/{owner}/{repo}/branches/{branch}", { owner, repo: name, branch }, schema)
    .catch(tolerate("forge-not-found"));
  if (!head) return;
  await repo.write(HeadStore).report(ACTOR, { commit: head.commit.sha, branches: [branch] });
}

async function unlink(env: Env, isGone: (link: GithubLink) => boolean): Promise<void> {
  for (const link of await allLinks(env)) {
    if (link.installation_id !== null && isGone(link)) {
      await saveLink(env, { ...link, installation_id: null });
    }
  }
}
