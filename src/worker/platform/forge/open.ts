import { readSecret } from "../access/seal.ts";
import type { Env } from "../env.ts";
import { SettingStore } from "../record/settings.ts";
import { findApp, findInstalled } from "../registry/github-app.ts";
import type { Repo } from "../repo.ts";
import type { Forge } from "./forge.ts";
import { GithubApi } from "./github/api.ts";
import { apiUrlOf, repositoryToken } from "./github/app-api.ts";
import { Github } from "./github/forge.ts";

export const FORGE_TOKEN = "forge.token";

/** The repository on its forge: through the GitHub App, or else its forge token, if it has either. */
export async function openForge(env: Env, repo: Repo): Promise<Forge | undefined> {
  const link = await findInstalled(env, repo.id);
  const app = link && (await findApp(env));
  if (link && app) {
    const access = { apiUrl: apiUrlOf(app.githubUrl), token: await repositoryToken(env, link) };
    return new Github(new GithubApi({ ...access, repository: link.full_name }), { isApp: true });
  }

  const { forge } = await repo.read(SettingStore).get();
  const token = await readSecret(env, repo, FORGE_TOKEN);
  if (!token) return undefined;
  // A token that was set meanwhile, along with another URL, must not go to the old one.
  const { api_url } = (await repo.read(SettingStore).get()).forge;
  if (api_url !== forge.api_url) return openForge(env, repo);
  return new Github(new GithubApi({ apiUrl: api_url, token, repository: repo.slug }));
}
