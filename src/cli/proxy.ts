import type { Agent } from "node:http";
import { getProxyForUrl } from "proxy-from-env";
import { isLoopback } from "../core/base-url.ts";

/** The way to a URL under `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, unless that is direct. */
export async function proxyAgentFor(url: URL, signal: AbortSignal): Promise<Agent | undefined> {
  const proxy = getProxyForUrl(url.href);
  if (!/^https?:/i.test(proxy)) return undefined;
  // To a proxy on another machine, our loopback address means that machine.
  if (isLoopback(url) && !isLoopback(new URL(proxy))) return undefined;

  if (url.protocol === "https:") {
    return new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, { signal });
  }
  return new (await import("http-proxy-agent")).HttpProxyAgent(proxy, { signal });
}
