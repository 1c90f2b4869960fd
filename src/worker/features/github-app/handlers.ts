import type { GithubAppView, githubAppOperations } from "../../../api/github-app.ts";
import { loginSchema } from "../../../api/github-app.ts";
import { validate } from "../../../core/validation.ts";
import { callObject } from "../../platform/call-object.ts";
import type { Env } from "../../platform/env.ts";
import { appObject, configuredGithubUrl } from "../../platform/forge/github/app-api.ts";
import type { Exchange, Handlers } from "../../platform/handler.ts";
import {
  allLinks,
  allowAccount,
  allowedAccounts,
  deleteApp,
  disallowAccount,
  findApp,
} from "../../platform/registry/github-app.ts";
import { convertManifest, manifestFor } from "./manifest.ts";
import { receiveForApp, syncSoon } from "./receive.ts";

export const githubAppHandlers: Handlers<typeof githubAppOperations> = {
  getGithubApp: view,

  createGithubApp: (request) =>
    change(request, (env) => convertManifest(env, request.origin, request.body.code)),

  deleteGithubApp: (request) => change(request, deleteApp),

  allowGithubAccount: (request) =>
    change(request, (env) => {
      const login = validate(loginSchema, request.params.login, "The account");
      return allowAccount(env, { login, github_id: null });
    }),

  disallowGithubAccount: (request) =>
    change(request, (env) => disallowAccount(env, request.params.login)),

  syncGithubApp: (request) => change(request, async () => {}),

  receiveGithubAppDelivery: async (request) => ({ id: await receiveForApp(request) }),
};

async function change(
  request: Exchange,
  work: (env: Env) => Promise<void>,
): Promise<GithubAppView> {
  await work(request.env);
  await syncSoon(request.env);
  return view(request);
}

async function view({ env, origin }: Exchange): Promise<GithubAppView> {
  const [app, accounts, links, last_sync] = await Promise.all([
    findApp(env),
    allowedAccounts(env),
    allLinks(env),
    callObject({}, async () => appObject(env).lastSync()),
  ]);
  return {
    app: app ? { id: app.id, slug: app.slug, url: app.url } : null,
    github_url: app?.githubUrl ?? configuredGithubUrl(env),
    manifest: manifestFor(origin),
    accounts: accounts.map(({ login }) => login),
    repositories: links.filter(({ installation_id }) => installation_id !== null).length,
    last_sync,
  };
}
