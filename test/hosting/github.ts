import { createHash, generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { sign } from "@octokit/webhooks-methods";
import { jwtVerify } from "jose";
import type { Checkout } from "../support/checkout.ts";
import { LocalGithub, type Reply } from "../support/github.ts";
import { checkManifest, describedCall, describedPayload } from "./github-descriptions.ts";

export const APP_ID = 77;
const API = "/api/v3";
const CLIENT = { client_id: "client-id", client_secret: "client-secret" };
const WEBHOOK_SECRET = "the-app's-webhook-secret";
/** Small, so that every list has several pages. */
const PAGE_SIZE = 2;
const PERMISSIONS = { maintain: "write", triage: "read" };

export interface Account {
  id: number;
  login: string;
}

export interface Repository {
  id: number;
  full_name: string;
  installation: number;
  checkout: Checkout;
  /** Each collaborator's role there. Anyone else can read it only if it is public. */
  roles: Map<Account, string>;
  isPublic?: boolean;
}

/** GitHub as an App and its users meet it, on loopback. */
export class AppGithub {
  readonly owner: Account = { id: 1, login: "acme" };
  readonly users: Account[] = [];
  readonly installations = new Map<number, Account>();
  readonly repositories: Repository[] = [];
  readonly checkRuns = [];
  /** Requests and answers that break GitHub's descriptions. */
  readonly faults: string[] = [];
  /** Who the browser is signed in to GitHub as. */
  browserUser?: Account;
  /** Answers to operations that only one test needs, by GitHub's id for the operation. */
  readonly answers = new Map<string, unknown>();
  manifest;
  readonly #keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
  readonly #tokens = new Map<string, { user?: Account; installation?: number; only?: number[] }>();
  readonly #codes = new Map<string, { user: Account; challenge: string }>();
  readonly #deliveries = [];
  #objects: LocalGithub;
  readonly #server = createServer(async (request, response) => {
    const reply = await this.#answer(request).catch((error): Reply => {
      this.faults.push(error.message);
      return { status: 500 };
    });
    const { status = 200, headers, body } = reply;
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(body instanceof Uint8Array ? body : JSON.stringify(body));
  });

  static async start(): Promise<AppGithub> {
    const github = new AppGithub();
    github.#objects = await LocalGithub.start();
    await once(github.#server.listen(0, "127.0.0.1"), "listening");
    return github;
  }

  get url(): string {
    return `http://127.0.0.1:${this.#server.address().port}`;
  }

  stop(): void {
    this.#objects.stop();
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** Sends an event to the App's webhook, and gives the status. A lost one is only listed. */
  deliver(event: string, fields: object, { isLost = false } = {}): Promise<number> {
    const body = JSON.stringify(describedPayload(event, fields));
    return this.#attempt({ event, body, guid: randomUUID() }, isLost);
  }

  async #attempt({ event, body, guid }, isLost = false): Promise<number> {
    const headers = {
      "content-type": "application/json",
      "x-github-event": event,
      "x-github-delivery": guid,
      "x-hub-signature-256": await sign(WEBHOOK_SECRET, body),
    };
    const { url } = this.manifest.hook_attributes;
    const status_code = isLost ? 0 : (await fetch(url, { method: "POST", headers, body })).status;
    const [id, delivered_at] = [this.#deliveries.length + 1, new Date().toISOString()];
    this.#deliveries.unshift({ id, guid, event, body, status_code, delivered_at });
    return status_code;
  }

  async #answer(request: IncomingMessage): Promise<Reply> {
    const url = new URL(request.url, this.url);
    const body = await text(request);
    if (!url.pathname.startsWith(API)) return this.#site(url, body);

    const json = body ? JSON.parse(body) : undefined;
    const call = describedCall(request.method, url, url.pathname.slice(API.length), json);
    const token = request.headers.authorization?.split(" ")[1] ?? "";
    const held = this.#tokens.get(token);
    if (held?.installation && !call.takesInstallationTokens)
      throw new Error(`No App may ${call.id}`);

    let reply: Reply;
    if (call.id === "apps/create-from-manifest") reply = this.#convert();
    else if (held?.user) reply = this.#asUser(held.user, call, url);
    else if (held) reply = await this.#asInstallation(held, call, url, json, request);
    else {
      await jwtVerify(token, this.#keys.publicKey, { maxTokenAge: "11 minutes" });
      reply = await this.#asApp(call, url, json);
    }
    const { status = 200 } = reply;
    if (status >= 400 || reply.body instanceof Uint8Array) return reply;
    return { ...reply, body: call.answer(status, reply.body) };
  }

  /** The pages and the OAuth endpoint, which the descriptions leave out. */
  #site({ pathname, searchParams: query }: URL, body: string): Reply {
    const back = (to: string, code: string): Reply => {
      const location = `${to}?${new URLSearchParams({ code, state: query.get("state") })}`;
      return { status: 302, headers: { location } };
    };
    if (pathname.endsWith("/settings/apps/new")) {
      this.manifest = JSON.parse(new URLSearchParams(body).get("manifest"));
      checkManifest(this.manifest);
      return back(this.manifest.redirect_url, "manifest-code");
    }
    if (pathname === "/login/oauth/authorize") {
      if (!this.manifest.callback_urls.includes(query.get("redirect_uri"))) return { status: 400 };
      const code = randomUUID();
      this.#codes.set(code, { user: this.browserUser, challenge: query.get("code_challenge") });
      return back(query.get("redirect_uri"), code);
    }
    if (pathname !== "/login/oauth/access_token") return { status: 404 };
    const { code, code_verifier, client_secret } = JSON.parse(body);
    const given = this.#codes.get(code);
    this.#codes.delete(code);
    const challenge = createHash("sha256").update(code_verifier).digest("base64url");
    if (given?.challenge !== challenge || client_secret !== CLIENT.client_secret) {
      return { body: { error: "bad_verification_code" } };
    }
    return { body: { access_token: this.#issue({ user: given.user }) } };
  }

  #issue(holder): string {
    const token = randomUUID();
    this.#tokens.set(token, holder);
    return token;
  }

  #convert(): Reply {
    const pem = this.#keys.privateKey.export({ type: "pkcs1", format: "pem" });
    const app = { id: APP_ID, slug: "proofhouse", html_url: `${this.url}/apps/proofhouse` };
    const secrets = { ...CLIENT, pem, webhook_secret: WEBHOOK_SECRET };
    return { status: 201, body: { ...app, ...secrets, owner: this.owner } };
  }

  async #asApp({ id, params }, url: URL, body): Promise<Reply> {
    const installation = Number(params.installation_id);
    switch (id) {
      case "apps/list-installations":
        return paged(
          url,
          [...this.installations].map(([id, account]) => ({ id, account })),
        );
      case "apps/delete-installation":
        this.installations.delete(installation);
        return { status: 204 };
      case "apps/create-installation-access-token": {
        if (!this.installations.has(installation)) return { status: 404, body: {} };
        const token = this.#issue({ installation, only: body?.repository_ids });
        const expires_at = new Date(Date.now() + 3_600_000).toISOString();
        return { status: 201, body: { token, expires_at } };
      }
      case "apps/list-webhook-deliveries":
        return paged(
          url,
          this.#deliveries.map(({ body: _, ...listed }) => listed),
          { by: "cursor" },
        );
      case "apps/redeliver-webhook-delivery":
        await this.#attempt(this.#deliveries.find(({ id }) => String(id) === params.delivery_id));
        return { status: 202, body: {} };
    }
    throw new Error(`The App's own token cannot ${id}`);
  }

  #asUser(user: Account, { id, params }, url: URL): Reply {
    const own = this.repositories.filter(({ roles }) => roles.has(user));
    switch (id) {
      case "users/get-authenticated":
        return { body: user };
      case "apps/list-installations-for-authenticated-user": {
        const ids = [...this.installations.keys()].filter((id) =>
          own.some(({ installation }) => installation === id),
        );
        return paged(
          url,
          ids.map((id) => ({ id })),
          { under: "installations" },
        );
      }
      case "apps/list-installation-repos-for-authenticated-user":
        return listed(url, own, Number(params.installation_id));
    }
    throw new Error(`No user's token is expected to ${id}`);
  }

  async #asInstallation(
    { installation, only },
    { id, params },
    url,
    body,
    request,
  ): Promise<Reply> {
    if (id === "apps/list-repos-accessible-to-installation")
      return listed(url, this.repositories, installation);
    const repository = this.repositories.find(
      ({ full_name }) => full_name === `${params.owner}/${params.repo}`,
    );
    const isReached =
      repository?.installation === installation && (only?.includes(repository.id) ?? true);
    if (!isReached) return { status: 404, body: { message: "Not Found" } };
    if (this.answers.has(id)) return { body: this.answers.get(id) };

    const user = this.users.find(({ login }) => login === params.username);
    const role = repository.roles.get(user);
    switch (id) {
      case "repos/get-branch":
        return { body: { commit: { sha: repository.checkout.git("rev-parse", params.branch) } } };
      case "repos/check-collaborator":
        return { status: role ? 204 : 404 };
      case "repos/get-collaborator-permission-level": {
        const role_name = role ?? (repository.isPublic ? "read" : "none");
        return { body: { permission: PERMISSIONS[role_name] ?? role_name, role_name, user } };
      }
      case "checks/create":
      case "checks/update":
        return this.#checkRun(params.check_run_id, body);
    }
    this.#objects.checkout = repository.checkout;
    const answer = await fetch(this.#objects.apiUrl + url.pathname.slice(API.length) + url.search, {
      headers: { authorization: `Bearer ${this.#objects.token}`, accept: request.headers.accept },
    });
    const isRaw = request.headers.accept.includes("raw");
    return { status: answer.status, body: await (isRaw ? answer.bytes() : answer.json()) };
  }

  #checkRun(id: string | undefined, body): Reply {
    if (!id) return { status: 201, body: { id: this.checkRuns.push(body) } };
    this.checkRuns[Number(id) - 1].output.annotations.push(...body.output.annotations);
    return { body: { id: Number(id) } };
  }
}

function listed(url: URL, repositories: Repository[], installation: number): Reply {
  const items = repositories
    .filter((repository) => repository.installation === installation)
    .map(({ id, full_name }) => ({ id, full_name, default_branch: "main" }));
  return paged(url, items, { under: "repositories" });
}

function paged(url: URL, all: unknown[], { by = "page", under = "" } = {}): Reply {
  const page = Number(url.searchParams.get(by) ?? 1);
  const items = all.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  url.searchParams.set(by, String(page + 1));
  return {
    headers: page * PAGE_SIZE < all.length ? { link: `<${url}>; rel="next"` } : undefined,
    body: under ? { total_count: all.length, [under]: items } : items,
  };
}
