import { json } from "node:stream/consumers";
import { isObject } from "../core/json.ts";
import { unjudgedError } from "./exit.ts";
import { nodeTransport } from "./node-transport.ts";

/** GitHub's tokens last a few minutes, and a gate may run for far longer than that. */
const REUSED_MS = 60_000;

/** A source of OIDC tokens for this service, in a GitHub job with `id-token: write`. */
export function jobTokens(
  env: NodeJS.ProcessEnv,
  serviceUrl: string,
): (() => Promise<string>) | undefined {
  const { ACTIONS_ID_TOKEN_REQUEST_URL: address, ACTIONS_ID_TOKEN_REQUEST_TOKEN: bearer } = env;
  if (!address || !bearer) return undefined;
  const url = new URL(address);
  url.searchParams.set("audience", new URL(serviceUrl).origin);

  let latest: { token: Promise<string>; at: number } | undefined;
  return () => {
    if (!latest || Date.now() - latest.at > REUSED_MS) {
      latest = { token: requestToken(url, bearer), at: Date.now() };
    }
    return latest.token;
  };
}

async function requestToken(url: URL, bearer: string): Promise<string> {
  try {
    const headers = { authorization: `Bearer ${bearer}` };
    const { status, body } = await nodeTransport().send({ method: "GET", url, headers });
    const answer = await json(body).catch(() => undefined);
    if (isObject(answer) && typeof answer.value === "string") return answer.value;
    throw new Error(`it answered ${status}`);
  } catch (error) {
    const detail = `GitHub gave this job no OIDC token: ${(error as Error).message}.`;
    throw unjudgedError("job-token-unavailable", detail);
  }
}
