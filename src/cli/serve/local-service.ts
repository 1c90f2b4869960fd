import { join } from "node:path";
import { usageError } from "../exit.ts";
import { HOST } from "./address.ts";
import { OPTIONAL_PARTS_MISSING } from "./pinned-node.ts";
import { relayLog, tetherRuntime, tuneRuntime } from "./runtime.ts";
import { answerDiskRequest } from "./state-disk.ts";
import { workerOptions } from "./worker-options.ts";

export interface LocalService {
  /** The folder with wrangler.toml. */
  packageRoot: string;
  /** The Worker's bundle. */
  script: string;
  host?: string;
  port: number;
  state: string;
  variables: Record<string, string>;
  /** Requests a minute for each token. There is no limit without it. */
  rateLimit?: number;
  /** Bindings beyond the product's own, for a Worker that wraps it. */
  extend?(options: ReturnType<typeof workerOptions>): ReturnType<typeof workerOptions>;
}

export interface Serving {
  url: string;
  stop(): Promise<void>;
}

/**
 * Miniflare's own port also answers for its tools, under /cdn-cgi and by MF-* headers. So users get
 * a socket of this Worker, which can only pass a request on, and that port stays on loopback.
 */
const FRONT = "front";
const FRONT_SCRIPT = "export default { fetch: (request, env) => env.SERVICE.fetch(request) };";

/** Starts the Worker on Miniflare, with its state on disk. */
export async function startMiniflare(service: LocalService): Promise<Serving> {
  const { Miniflare, Response, convertV4MiniflareOptions } = await import("miniflare").catch(
    (error) => {
      throw usageError(`${OPTIONAL_PARTS_MISSING}\n${error.message}`);
    },
  );
  const {
    packageRoot,
    script,
    host = HOST,
    port,
    state,
    variables,
    rateLimit,
    extend = (same) => same,
  } = service;
  const options = extend(workerOptions(join(packageRoot, "wrangler.toml")));
  const worker = {
    ...options,
    serviceBindings: {
      DISK: async ({ url }: { url: string }) =>
        Response.json(await answerDiskRequest(state, options.name, url)),
    },
    modulesRoot: packageRoot,
    modules: [{ type: "ESModule" as const, path: script }],
    bindings: variables,
    ratelimits: rateLimit
      ? { RATE_LIMIT: { namespace_id: "1", simple: { limit: rateLimit, period: 60 as const } } }
      : undefined,
  };
  const front = {
    name: FRONT,
    compatibilityDate: options.compatibilityDate,
    modules: true,
    script: FRONT_SCRIPT,
    serviceBindings: { SERVICE: options.name },
    unsafeDirectSockets: [{ host, port }],
  };
  tuneRuntime();
  tetherRuntime();
  const miniflare = new Miniflare({
    ...convertV4MiniflareOptions({ workers: [worker, front] }),
    host: HOST,
    port: 0,
    resourcePersistencePath: state,
    cf: false,
    telemetry: { enabled: false },
    enableDevRegistry: false,
    logRequests: false,
    handleStructuredLogs: relayLog,
  });
  await miniflare.ready.catch(async (error: Error & { code?: string }) => {
    await miniflare.dispose().catch(() => {});
    if (error.code !== "ERR_ADDRESS_IN_USE") throw error;
    throw usageError(`Port ${port} is in use. Set PORT to another.`);
  });
  const { origin } = await miniflare.unsafeGetDirectURL(FRONT);
  return { url: origin, stop: () => miniflare.dispose() };
}
