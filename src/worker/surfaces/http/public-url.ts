import { publicUrlSchema } from "../../../core/base-url.ts";
import type { Env } from "../../platform/env.ts";

/**
 * The request as it was addressed before a proxy passed it on. Links, cookies, the check for
 * cross-site forms and OIDC's audience all follow its URL. `X-Forwarded-*` is not read, since
 * anyone can send it.
 */
export function atPublicUrl(request: Request, env: Env): Request {
  const origin =
    env.PROOFHOUSE_PUBLIC_URL && publicUrlSchema.safeParse(env.PROOFHOUSE_PUBLIC_URL).data;
  if (!origin) return request;
  const { pathname, search } = new URL(request.url);
  return new Request(origin + pathname + search, request);
}
