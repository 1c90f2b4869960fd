import type * as z from "zod";
import { parseJson } from "../../../../core/json.ts";
import { formatBytes, MIB } from "../../../../core/limits.ts";
import { Problem } from "../../../../core/problem.ts";
import { toText } from "../../../../core/text.ts";
import { readBounded } from "../../storage/read-bounded.ts";

/** Above the 7 MB at which the trees API cuts a listing short. */
export const MAX_FORGE_REPLY_BYTES = 16 * MIB;
const TIMEOUT_MS = 15_000;
const MAX_REDIRECTS = 3;
/** GitHub asks for at least this when a rate limit names no time. */
const DEFAULT_WAIT_SECONDS = 60;
const JSON_TYPE = "application/vnd.github+json";

export interface GithubAccess {
  /** `https://api.github.com`, or `https://HOST/api/v3` on Enterprise Server. */
  apiUrl: string;
  token: string;
  /** `owner/name`. */
  repository: string;
}

/** One repository on GitHub's REST API. Paths start after `/repos/{owner}/{name}`. */
export class GithubApi {
  readonly #base: string;
  readonly #root: string;
  readonly #token: string;

  constructor({ apiUrl, token, repository }: GithubAccess) {
    this.#base = new URL(apiUrl).href.replace(/\/*$/, "/");
    this.#root = `${this.#base}repos/${repository}`;
    this.#token = token;
  }

  async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    return readJson(await this.#send(this.#root + path), schema);
  }

  /** The pages of a list, as they are asked for: the caller decides how many are enough. */
  async *pages<T>(path: string, item: z.ZodType<T>): AsyncGenerator<T[]> {
    const first = new URL(this.#root + path);
    first.searchParams.set("per_page", "100");
    for (let url: string | undefined = first.href; url !== undefined; ) {
      const response = await this.#send(url);
      yield await readJson(response, item.array());
      url = response.headers.get("Link")?.match(/<([^<>]*)>; rel="next"/)?.[1];
    }
  }

  async raw(path: string): Promise<Uint8Array> {
    const accept = "application/vnd.github.raw+json";
    return readBytes(await this.#send(this.#root + path, { accept }));
  }

  async post(path: string, body: object): Promise<void> {
    const response = await this.#send(this.#root + path, {
      method: "POST",
      body: JSON.stringify(body),
    });
    await response.body?.cancel();
  }

  /** A write whose answer is wanted. */
  async write<T>(
    method: "POST" | "PATCH",
    path: string,
    body: object,
    schema: z.ZodType<T>,
  ): Promise<T> {
    return readJson(
      await this.#send(this.#root + path, { method, body: JSON.stringify(body) }),
      schema,
    );
  }

  async #send(
    target: string,
    options: { method?: string; accept?: string; body?: string } = {},
  ): Promise<Response> {
    let url = this.#underBase(target, this.#base);
    for (let redirects = 0; ; redirects++) {
      const response = await fetch(url, {
        method: options.method,
        body: options.body,
        headers: {
          Accept: options.accept ?? JSON_TYPE,
          Authorization: `Bearer ${this.#token}`,
          "Content-Type": "application/json",
          "User-Agent": "proofhouse",
          "X-GitHub-Api-Version": "2022-11-28",
        },
        // A renamed repository redirects. Left to `fetch`, the token could go to any host.
        redirect: "manual",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      }).catch(unreachable);
      if (response.ok) return response;

      const location = response.headers.get("Location");
      if (!location || redirects === MAX_REDIRECTS) throw await refusal(response, url);
      await response.body?.cancel();
      url = this.#underBase(location, url.href);
    }
  }

  #underBase(target: string, from: string): URL {
    const url = URL.parse(target, from);
    if (url?.href.startsWith(this.#base)) return url;
    const detail = `GitHub pointed outside ${this.#base}, and the service does not go there.`;
    throw Problem.upstream("forge-unusable", detail);
  }
}

async function readJson<T>(response: Response, schema: z.ZodType<T>): Promise<T> {
  const text = toText(await readBytes(response));
  try {
    return schema.parse(parseJson(text, "The reply"));
  } catch {
    const detail = `${response.url} did not answer as GitHub's API does. Check forge.api_url.`;
    throw Problem.upstream("forge-unusable", detail);
  }
}

async function readBytes({ body }: Response): Promise<Uint8Array> {
  if (!body) return new Uint8Array();
  const bytes = await readBounded(body, MAX_FORGE_REPLY_BYTES).catch(unreachable);
  if (bytes) return bytes;
  const detail = `GitHub's reply is over the limit of ${formatBytes(MAX_FORGE_REPLY_BYTES)}.`;
  throw Problem.upstream("forge-unusable", detail);
}

function unreachable(error: Error): never {
  throw Problem.upstream("forge-unavailable", `GitHub could not be reached: ${error.message}`);
}

async function refusal(response: Response, url: URL): Promise<Problem> {
  const { status } = response;
  const body = toText(await readBytes(response));
  const message = body.match(/"message": ?"([^"]{1,200})/)?.[1] ?? response.statusText;
  const detail = `GitHub answered ${status} to ${url.pathname}: ${message}`;

  const wait = secondsToWait(response, message);
  if (wait !== undefined) {
    return Problem.unavailable("forge-rate-limited", detail, { retry_after: wait });
  }
  if (status >= 500) return Problem.upstream("forge-unavailable", detail);
  return Problem.upstream(status === 404 ? "forge-not-found" : "forge-refused", detail);
}

/** A 403 is a rate limit only if it says so: a token that lacks a permission gets one too. */
function secondsToWait({ status, headers }: Response, message: string): number | undefined {
  const asked = Number(headers.get("Retry-After"));
  if (asked > 0) return asked;
  if (status !== 403 && status !== 429) return undefined;
  if (headers.get("X-RateLimit-Remaining") === "0") {
    const reset = Number(headers.get("X-RateLimit-Reset"));
    return reset > 0 ? Math.max(1, Math.ceil(reset - Date.now() / 1000)) : DEFAULT_WAIT_SECONDS;
  }
  return status === 429 || /rate limit/i.test(message) ? DEFAULT_WAIT_SECONDS : undefined;
}
