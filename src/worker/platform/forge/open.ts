import { readSecret } from "../access/seal.ts";
import type { Env } from "../env.ts";
import type { Repo } from "../repo.ts";
import { Github } from "./github/api.ts";

export const FORGE_TOKEN = "forge.token";

/** The repository on its forge, or nothing if it has no forge token. */
export async function openForge(env: Env, repo: Repo): Promise<Github | undefined> {
  const { forge } = await repo.record.settings.get();
  const token = await readSecret(env, repo, FORGE_TOKEN);
  if (!token) return undefined;
  // A token that was set meanwhile, along with another URL, must not go to the old one.
  const { api_url } = (await repo.record.settings.get()).forge;
  if (api_url !== forge.api_url) return openForge(env, repo);
  return new Github({ apiUrl: api_url, token, repository: repo.slug });
}
