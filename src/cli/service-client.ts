import type { OutputOf } from "../api/calls.ts";
import { type Client, createClient } from "../client/client.ts";
import type { Config } from "./config.ts";
import { usageError } from "./exit.ts";
import { nodeTransport } from "./node-transport.ts";

const SILENCE_MS = 15_000;

export type Holder = OutputOf<"whoAmI">;

/** A client for commands that need no repository, or run before there is a session to open. */
export function clientFor(config: Config): Client {
  return createClient({ ...config, transport: nodeTransport(SILENCE_MS) });
}

export function holderOf(config: Config): Promise<Holder> {
  if (config.token) return clientFor(config).whoAmI();
  const remedy = "Set PROOFHOUSE_TOKEN (`proofhouse serve` prints one), or run `proofhouse login`.";
  return Promise.reject(usageError(`No token for ${config.url}. ${remedy}`));
}
