import { Problem } from "../../../core/problem.ts";
import type { Item } from "../../../core/research/context.ts";
import { issueNumber } from "../../../core/research/items/github.ts";
import type { Env } from "../../platform/env.ts";
import { openForge } from "../../platform/forge/open.ts";
import { SettingStore } from "../../platform/record/settings.ts";
import { findInstalled } from "../../platform/registry/github-app.ts";
import type { Repo } from "../../platform/repo.ts";

/** Reads one of the repository's issues with all its comments, or nothing: never a part. */
export async function readIssue(env: Env, repo: Repo, url: string): Promise<Item> {
  const settings = await repo.read(SettingStore).get();
  const repository = (await findInstalled(env, repo.id))?.full_name ?? repo.slug;
  const number = issueNumber(url, { apiUrl: settings.forge.api_url, repository });
  const forge = await openForge(env, repo);
  if (!forge) {
    throw Problem.conflict(
      "forge-not-configured",
      "Reading an issue needs the GitHub App or the setting forge.token. Without it, save the issue and pass it as the item.",
    );
  }
  return forge.issue(number);
}
