import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";

const ACCOUNT = "0123456789abcdef0123456789abcdef";

class Refusal {
  constructor(
    readonly status: number,
    readonly code: number,
    readonly message: string,
  ) {}
}

/**
 * As much of Cloudflare's API as wrangler uses in a deploy, on loopback. The routes and error codes
 * are those that wrangler's own source asks for and tells apart.
 */
export class LocalCloudflare {
  subdomain: string | undefined;
  hasR2 = false;
  /** Refuses the requests that match, as `METHOD /path`. */
  failing: RegExp | undefined;
  /** The uploaded Worker. */
  worker: { metadata; modules: string[] } | undefined;
  readonly secrets = new Map<string, string>();
  readonly databases = [];
  readonly buckets = [];
  readonly namespaces = [];
  readonly queues = [];
  /** Each request that changes something, and each that this stand-in does not know. */
  readonly writes: string[] = [];
  readonly unknown: string[] = [];

  readonly #server = createServer(async (request, response) => {
    const result = await this.#answer(request);
    const isRefused = result instanceof Refusal;
    response.writeHead(isRefused ? result.status : 200, { "content-type": "application/json" });
    const outcome = isRefused ? { errors: [result], result: null } : { errors: [], result };
    response.end(JSON.stringify({ success: !isRefused, messages: [], ...outcome }));
  });

  static async start(): Promise<LocalCloudflare> {
    const cloudflare = new LocalCloudflare();
    await once(cloudflare.#server.listen(0, "127.0.0.1"), "listening");
    return cloudflare;
  }

  get env() {
    return {
      CLOUDFLARE_API_BASE_URL: `http://127.0.0.1:${this.#server.address().port}`,
      CLOUDFLARE_API_TOKEN: "token-for-tests",
    };
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  async #answer(request: IncomingMessage) {
    const url = new URL(request.url, "http://127.0.0.1");
    const route = `${request.method} ${url.pathname.replace(`/accounts/${ACCOUNT}/`, "")}`;
    const body = new Response(await buffer(request), { headers: request.headers });
    if (request.method !== "GET") this.writes.push(route);
    if (this.failing?.test(route)) return new Refusal(400, 10_021, "Refused by the test");

    for (const [pattern, answer] of Object.entries(this.#routes(body, url.searchParams))) {
      const match = new RegExp(`^${pattern.replaceAll("*", "([^/]+)")}$`).exec(route);
      if (match) return answer(match[1]);
    }
    this.unknown.push(route);
    return new Refusal(404, 7003, `No route for ${route}`);
  }

  #routes(body: Response, query: URLSearchParams) {
    const noWorker = new Refusal(404, 10_007, "This Worker does not exist on your account.");
    const ofWorker = (result) => () => (this.worker ? result : noWorker);
    const inR2 = (answer) => (name) =>
      this.hasR2 ? answer(name) : new Refusal(403, 10_042, "Please enable R2.");
    const create = (list, identify) => async () => {
      const given = await body.json();
      list.push({ ...given, ...identify(`id-${this.writes.length}`) });
      return list.at(-1);
    };
    const account = { id: ACCOUNT, name: "Acme" };
    const secrets = [...this.secrets.keys()].map((name) => ({ name, type: "secret_text" }));
    const address = { enabled: true, previews_enabled: false };
    const script = { tag: "tag", tags: [], last_deployed_from: "wrangler", migration_tag: "v1" };

    return {
      "GET /user/tokens/verify": () => ({ status: "active" }),
      "GET /user": () => ({ email: "operator@example.com" }),
      "GET /accounts": () => [account],
      "GET /memberships": () => [{ account, roles: [] }],
      "GET workers/subdomain": () =>
        this.subdomain ? { subdomain: this.subdomain } : new Refusal(404, 10_007, "No subdomain."),

      "GET r2/buckets": inR2(() => ({ buckets: this.buckets })),
      "GET r2/buckets/*": inR2(
        (name) =>
          this.buckets.find((bucket) => bucket.name === name) ??
          new Refusal(404, 10_006, "No such bucket."),
      ),
      "POST r2/buckets": inR2(create(this.buckets, () => ({}))),
      "GET d1/database": () => this.databases,
      "GET d1/database/*": (key) =>
        this.databases.find(({ name, uuid }) => key === name || key === uuid) ??
        new Refusal(404, 7404, "No such database."),
      "POST d1/database": create(this.databases, (uuid) => ({ uuid })),
      "POST d1/database/*/query": () => [{ success: true, results: [], meta: { duration: 0 } }],
      "GET storage/kv/namespaces": () => this.namespaces,
      "POST storage/kv/namespaces": create(this.namespaces, (id) => ({ id })),
      "GET queues": () =>
        this.queues.filter(({ queue_name }) => !query.has("name") || query.has("name", queue_name)),
      "POST queues": create(this.queues, (queue_id) => ({ queue_id, consumers: [], settings: {} })),
      "POST queues/*/consumers": () => ({}),
      "PUT workflows/*": () => ({}),
      "GET workflows/*": () => new Refusal(404, 10_200, "No such Workflow."),

      "GET workers/scripts": () => (this.worker ? [{ id: "proofhouse", ...script }] : []),
      "GET workers/services/*": ofWorker({ default_environment: { script } }),
      "GET workers/workers/*": ofWorker({ subdomain: address }),
      "GET workers/scripts/*/secrets": ofWorker(secrets),
      "GET workers/scripts/*/settings": ofWorker({ bindings: this.worker?.metadata.bindings }),
      "GET workers/scripts/*/deployments": ofWorker({ deployments: [] }),
      "GET workers/scripts/*/subdomain": ofWorker(address),
      "POST workers/scripts/*/subdomain": () => address,
      "PUT workers/scripts/*": () => this.#upload(body),
    };
  }

  async #upload(body: Response) {
    const form = await body.formData();
    const metadata = JSON.parse(form.get("metadata"));
    const earlier = (name) => this.worker?.metadata.bindings.find((held) => held.name === name);
    metadata.bindings = metadata.bindings.map((binding) => {
      if (binding.type === "inherit") return earlier(binding.name);
      // The settings give a database's id under both of its names.
      return binding.type === "d1" ? { ...binding, id: binding.database_id } : binding;
    });
    this.worker = { metadata, modules: [...form.keys()].filter((name) => name !== "metadata") };
    for (const { type, name, text } of metadata.bindings) {
      if (type === "secret_text") this.secrets.set(name, text);
    }
    return { id: "proofhouse", etag: "etag", deployment_id: "0".repeat(32), startup_time_ms: 1 };
  }
}
