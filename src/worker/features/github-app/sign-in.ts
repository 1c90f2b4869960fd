import { sha256 } from "@noble/hashes/sha2.js";
import { base64url } from "jose";
import * as z from "zod";
import { APP_PATHS } from "../../../api/github-app.ts";
import { Problem } from "../../../core/problem.ts";
import { toBytes } from "../../../core/text.ts";
import type { Env } from "../../platform/env.ts";
import { AppApi } from "../../platform/forge/github/app-api.ts";
import { allLinks, type GithubApp } from "../../platform/registry/github-app.ts";
import { saveUser, subjectOf } from "../../platform/registry/github-users.ts";

const identified = z.object({ id: z.int() });

/** `state` ties GitHub's answer to the browser that asked, and `verifier` ties its code (PKCE). */
export function authorizationUrl(app: GithubApp, state: string, verifier: string): string {
  const query = new URLSearchParams({
    client_id: app.clientId,
    redirect_uri: app.serviceUrl + APP_PATHS.signedIn,
    state,
    code_challenge: base64url.encode(sha256(toBytes(verifier))),
    code_challenge_method: "S256",
  });
  return `${app.githubUrl}/login/oauth/authorize?${query}`;
}

/** Finds who a code belongs to, and gives their subject. Their GitHub token is not kept. */
export async function admitUser(
  env: Env,
  app: GithubApp,
  code: string,
  verifier: string,
): Promise<string> {
  const api = new AppApi(app.githubUrl, await userToken(app, code, verifier));
  const user = await api.call("GET /user", {}, identified.extend({ login: z.string() }));
  const installed = (await allLinks(env)).filter(({ installation_id }) => installation_id);
  const ours = new Set(installed.map(({ github_id }) => github_id));
  const reachable = (await repositoriesOf(api)).filter((id) => ours.has(id));
  if (reachable.length === 0) {
    const detail = `On GitHub, ${user.login} has access to no repository that is registered here.`;
    throw Problem.forbidden("no-repository", detail);
  }
  await saveUser(env, user, reachable);
  return subjectOf(user);
}

async function userToken(app: GithubApp, code: string, verifier: string): Promise<string> {
  const parameters = {
    baseUrl: app.githubUrl,
    headers: { accept: "application/json" },
    client_id: app.clientId,
    client_secret: app.clientSecret,
    redirect_uri: app.serviceUrl + APP_PATHS.signedIn,
    code,
    code_verifier: verifier,
  };
  // A refusal is a 200 too.
  const schema = z.object({ access_token: z.string().optional() });
  const api = new AppApi(app.githubUrl);
  const { access_token } = await api.call("POST /login/oauth/access_token", parameters, schema);
  if (access_token) return access_token;
  throw Problem.unauthenticated("sign-in-failed", "GitHub did not accept that sign-in. Try again.");
}

async function repositoriesOf(api: AppApi): Promise<number[]> {
  const ids: number[] = [];
  const installations = z.object({ installations: identified.array() });
  const repositories = z.object({ repositories: identified.array() });
  for await (const page of api.pages("GET /user/installations", {}, installations)) {
    for (const { id: installation_id } of page.installations) {
      const route = "GET /user/installations/{installation_id}/repositories";
      for await (const listed of api.pages(route, { installation_id }, repositories)) {
        ids.push(...listed.repositories.map(({ id }) => id));
      }
    }
  }
  return ids;
}
