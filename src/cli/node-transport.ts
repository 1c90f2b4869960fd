import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import pRetry from "p-retry";
import manifest from "../../package.json" with { type: "json" };
import type { Transport, WireRequest, WireResponse } from "../client/transport.ts";
import { proxyAgentFor } from "./proxy.ts";

/** Longer than any long poll, so only a service that has gone silent reaches it. */
const SILENCE_MS = 90_000;
const BACKOFF = { retries: 4, minTimeout: 100, randomize: true };
const DISK_FULL = 507;
/** Cloudflare challenges a request to a custom domain that has none. */
const USER_AGENT = `${manifest.name}/${manifest.version}`;

/** `silenceMs` also bounds the time that is spent on retries, so a hook's caller is not kept. */
export function nodeTransport(silenceMs = SILENCE_MS): Transport {
  return {
    send: (request) => sendWithRetries(request, silenceMs),
    gzip: async (parts) => gzipSync(Buffer.concat(parts), { level: 1 }),
  };
}

/** An answer that may be different next time. */
class TryAgain extends Error {
  readonly response: IncomingMessage;
  readonly waitMs: number;

  constructor(response: IncomingMessage) {
    super(`answered ${response.statusCode}`);
    this.response = response;
    this.waitMs = (Number(response.headers["retry-after"]) || 0) * 1000;
  }
}

/** Each attempt carries the same Idempotency-Key, so a write is made once however many arrive. */
async function sendWithRetries(wire: WireRequest, silenceMs: number): Promise<WireResponse> {
  const deadline = Date.now() + silenceMs;
  const attempt = async (): Promise<IncomingMessage> => {
    const response = await send(wire, silenceMs);
    const status = response.statusCode ?? 0;
    const mayPass = status === 429 || (status >= 500 && status !== DISK_FULL);
    if (mayPass) throw new TryAgain(response);
    return response;
  };

  const response = await pRetry(attempt, {
    ...BACKOFF,
    async shouldRetry({ error }) {
      // A restart, or an idle connection that closed just as it was reused.
      const wasCut = "code" in error && (error.code === "ECONNRESET" || error.code === "EPIPE");
      if (!(error instanceof TryAgain)) return wasCut && Date.now() < deadline;
      if (Date.now() + error.waitMs > deadline) return false;
      error.response.destroy();
      await sleep(error.waitMs);
      return true;
    },
  }).catch((error) => {
    if (error instanceof TryAgain) return error.response;
    throw error;
  });
  return { status: response.statusCode ?? 0, body: response };
}

async function send(wire: WireRequest, silenceMs: number): Promise<IncomingMessage> {
  const { url, method, body } = wire;
  // Loading TLS takes as long as a whole call to a local service.
  const http = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const stop = new AbortController();
  const agent = await proxyAgentFor(url, stop.signal);
  const headers = { "user-agent": USER_AGENT, ...wire.headers };

  return new Promise((resolve, reject) => {
    const request = http.request(url, { method, headers, agent, timeout: silenceMs }, resolve);
    const giveUp = (): void => {
      const error = new Error("timed out");
      reject(error);
      request.destroy(error);
      stop.abort();
    };
    // The request's own timer starts with its socket, which a silent proxy never hands over.
    const connecting = setTimeout(giveUp, silenceMs).unref();
    request.on("socket", () => clearTimeout(connecting));
    request.on("timeout", giveUp).on("error", reject).end(body);
  });
}
