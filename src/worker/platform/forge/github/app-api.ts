// The part of GitHub's API that is about the App and its users, and not about one repository's code.

import { request } from "@octokit/request";
import type * as z from "zod";
import { baseUrlSchema } from "../../../../core/base-url.ts";
import { Problem } from "../../../../core/problem.ts";
import { validate } from "../../../../core/validation.ts";
import { callObject } from "../../call-object.ts";
import { fromReply, type GithubAppObject, type Reply } from "../../durable-objects.ts";
import type { Env } from "../../env.ts";
import type { InstalledLink } from "../../registry/github-app.ts";

export const GITHUB_COM = "https://github.com";
const TIMEOUT_MS = 15_000;

/** The GitHub that a new App is made on. */
export function configuredGithubUrl(env: Env): string {
  return validate(baseUrlSchema, env.PROOFHOUSE_GITHUB_URL || GITHUB_COM, "PROOFHOUSE_GITHUB_URL");
}

export function apiUrlOf(githubUrl: string): string {
  return githubUrl === GITHUB_COM ? "https://api.github.com" : `${githubUrl}/api/v3`;
}

/** Octokit's `request`, which here follows no redirect: a credential could go to any host. */
export function octokitRequest(githubUrl: string): typeof request {
  const bounded: typeof fetch = (url, init) =>
    fetch(url, { ...init, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
  return request.defaults({
    baseUrl: apiUrlOf(githubUrl),
    headers: { "user-agent": "proofhouse", "x-github-api-version": "2022-11-28" },
    request: { fetch: bounded },
  });
}

/** Requests under one credential, or none. They fail with the problems that `Forge` lists. */
export class AppApi {
  readonly #request: typeof request;

  constructor(githubUrl: string, token?: string) {
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    this.#request = octokitRequest(githubUrl).defaults({ headers });
  }

  async call<T>(route: string, parameters: object, schema: z.ZodType<T>): Promise<T> {
    return (await this.#send(route, parameters, schema)).answer;
  }

  /** A list's pages, as they are asked for. Of the link to the next, only its query is taken. */
  async *pages<T>(route: string, parameters: object, schema: z.ZodType<T>): AsyncGenerator<T> {
    let place: object = {};
    for (;;) {
      const { answer, link } = await this.#send(
        route,
        { ...parameters, per_page: 100, ...place },
        schema,
      );
      yield answer;
      const next = link?.match(/<[^<>?]*\?([^<>]*)>; rel="next"/)?.[1];
      if (!next) return;
      const { page, cursor } = Object.fromEntries(new URLSearchParams(next));
      place = { page, cursor };
    }
  }

  async #send<T>(
    route: string,
    parameters: object,
    schema: z.ZodType<T>,
  ): Promise<{ answer: T; link: string | undefined }> {
    const { status, data, headers } = await this.#request(route, { ...parameters }).catch((error) =>
      Promise.reject(githubProblem(route, error)),
    );
    const parsed = schema.safeParse(data);
    if (status < 300 && parsed.success) return { answer: parsed.data, link: headers.link };
    throw Problem.upstream("forge-unusable", `GitHub's answer to ${route} could not be used.`);
  }
}

/** Octokit's error holds the request, credentials and all, so only its status and message go on. */
export function githubProblem(what: string, error: Error & { status?: number }): Problem {
  const { status = 500, message } = error;
  const detail = `GitHub answered ${status} to ${what}: ${message.slice(0, 200)}`;
  if (status === 429 || /rate limit/i.test(message)) {
    return Problem.unavailable("forge-rate-limited", detail, { retry_after: 60 });
  }
  if (status >= 500) return Problem.upstream("forge-unavailable", detail);
  return Problem.upstream(status === 404 ? "forge-not-found" : "forge-refused", detail);
}

export function appObject(env: Env): DurableObjectStub<GithubAppObject> {
  return env.GITHUB_APP.getByName("app");
}

/** A token for that one repository, so that no reuse of its name can lead a request elsewhere. */
export async function repositoryToken(env: Env, link: InstalledLink): Promise<string> {
  const ask = (): Promise<unknown> => appObject(env).token(link.installation_id, link.github_id);
  return fromReply((await callObject({ repo: link.slug }, ask)) as Reply<string>);
}
