import { createPrivateKey } from "node:crypto";
import * as z from "zod";
import { APP_PATHS } from "../../../api/github-app.ts";
import { Problem } from "../../../core/problem.ts";
import type { Env } from "../../platform/env.ts";
import { AppApi, configuredGithubUrl } from "../../platform/forge/github/app-api.ts";
import { allowAccount, saveApp } from "../../platform/registry/github-app.ts";

const MAX_APP_NAME = 34;

const conversionSchema = z.object({
  id: z.int(),
  slug: z.string(),
  html_url: z.url({ protocol: /^https?$/ }),
  owner: z.object({ id: z.int(), login: z.string() }),
  client_id: z.string(),
  client_secret: z.string(),
  webhook_secret: z.string().min(1),
  pem: z.string(),
});

/** What a browser posts to GitHub to make the App. It can write nothing but check runs. */
export function manifestFor(origin: string): Record<string, unknown> {
  return {
    name: `Proofhouse ${new URL(origin).hostname}`.slice(0, MAX_APP_NAME),
    url: origin,
    description: "Says whether a change is verified.",
    hook_attributes: { url: origin + APP_PATHS.webhook },
    redirect_url: origin + APP_PATHS.created,
    callback_urls: [origin + APP_PATHS.signedIn],
    // A private App shuts out every other account, and outside collaborators with them.
    public: true,
    default_permissions: {
      actions: "read",
      checks: "write",
      contents: "read",
      issues: "read",
      merge_queues: "read",
      metadata: "read",
      pull_requests: "read",
      statuses: "read",
    },
    default_events: [
      "check_run",
      "merge_group",
      "pull_request",
      "pull_request_review",
      "push",
      "repository",
      "status",
      "workflow_job",
      "workflow_run",
    ],
  };
}

/** Trades the code that GitHub sent the browser back with for the new App's credentials. */
export async function convertManifest(env: Env, serviceUrl: string, code: string): Promise<void> {
  const githubUrl = configuredGithubUrl(env);
  const route = "POST /app-manifests/{code}/conversions";
  const made = await new AppApi(githubUrl).call(route, { code }, conversionSchema);
  const isSaved = await saveApp(env, {
    id: made.id,
    slug: made.slug,
    url: made.html_url,
    githubUrl,
    serviceUrl,
    clientId: made.client_id,
    clientSecret: made.client_secret,
    webhookSecret: made.webhook_secret,
    // GitHub gives PKCS #1, which Web Crypto cannot read.
    privateKey: createPrivateKey(made.pem).export({ type: "pkcs8", format: "pem" }),
  });
  if (!isSaved) {
    const detail = `This deployment already has an App. Delete the new one, ${made.slug}, on GitHub.`;
    throw Problem.conflict("app-exists", detail);
  }
  await allowAccount(env, { login: made.owner.login, github_id: made.owner.id });
}
