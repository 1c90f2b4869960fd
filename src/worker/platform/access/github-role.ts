import * as z from "zod";
import type { TokenRole } from "../../../core/actor.ts";
import { Problem, tolerate } from "../../../core/problem.ts";
import type { RepoIdentity } from "../durable-objects.ts";
import type { Env } from "../env.ts";
import { AppApi, repositoryToken } from "../forge/github/app-api.ts";
import { findApp, findInstalled, type InstalledLink } from "../registry/github-app.ts";
import { findMembership, type GithubUser, saveMembership } from "../registry/github-users.ts";

const FRESH_MS = 5 * 60_000;
/** While GitHub cannot be asked, its last answer stands this long, so an outage stops no work. */
const OUTAGE_MS = 60 * 60_000;

const permissionSchema = z.object({
  /** `admin`, `write`, `read` or `none`, in which the role `maintain` shows as `write`. */
  permission: z.string(),
  role_name: z.string(),
  user: z.object({ id: z.int() }).nullable(),
});

/** The role that a user's permission on GitHub gives them here, if any. */
export async function roleOnGithub(
  env: Env,
  user: GithubUser,
  repo: RepoIdentity,
): Promise<TokenRole | null> {
  const link = await findInstalled(env, repo.id);
  if (!link) return null;
  const now = Date.now();
  const known = await findMembership(env, user, repo.id);
  if (known && now - known.checked_at < FRESH_MS) return known.role;

  try {
    const role = await askGithub(env, user, link);
    await saveMembership(env, user, repo.id, { role, checked_at: now });
    return role;
  } catch (error) {
    const code = error instanceof Problem && error.document.code;
    const isOutage = code === "forge-unavailable" || code === "forge-rate-limited";
    // One who was never a member must not learn from an error that the repository is here.
    if (!known) return null;
    if (isOutage && now - known.checked_at < OUTAGE_MS) return known.role;
    throw error;
  }
}

async function askGithub(
  env: Env,
  user: GithubUser,
  link: InstalledLink,
): Promise<TokenRole | null> {
  const app = await findApp(env);
  if (!app) return null;
  const api = new AppApi(app.githubUrl, await repositoryToken(env, link));
  const [owner, repo] = link.full_name.split("/");
  const ask = <T>(tail: string, schema: z.ZodType<T>): Promise<T | undefined> => {
    const route = `GET /repos/{owner}/{repo}/collaborators/{username}${tail}`;
    const parameters = { owner, repo, username: user.login };
    return api.call(route, parameters, schema).catch(tolerate("forge-not-found"));
  };

  const answer = await ask("/permission", permissionSchema);
  // A login that was given up can be taken by someone else.
  if (answer?.user?.id !== user.id) return null;
  if (answer.permission === "admin" || answer.role_name === "maintain") return "maintainer";
  if (answer.permission === "write") return "agent";
  // All the world may read a public repository, but only its collaborators may read its record.
  const isReader =
    answer.permission === "read" &&
    (await ask(
      "",
      z.any().transform(() => true),
    ));
  return isReader ? "reader" : null;
}
