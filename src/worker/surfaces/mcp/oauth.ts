// OAuth for MCP clients. The library keeps clients, codes and tokens. A grant holds only a subject,
// whose access is looked up on each request like any token's.

import {
  AuthorizationError,
  type AuthRequest,
  authorizationErrorRedirect,
  OAuthAuthorizationServer,
  OAuthError,
  type OAuthHelpers,
} from "@cloudflare/workers-oauth-provider";
import { Problem, tolerate } from "../../../core/problem.ts";
import { authenticateSubject } from "../../platform/access/authenticate.ts";
import type { Env } from "../../platform/env.ts";
import { OAUTH_PATHS } from "./oauth-paths.ts";

const IDLE_SECONDS = 90 * 24 * 60 * 60;

interface Props {
  subject: string;
}

/** Clients register themselves. Metadata documents would have us fetch an address that they name. */
export function serverAt(origin: string): OAuthAuthorizationServer<Env> {
  return new OAuthAuthorizationServer<Env>({
    issuer: origin,
    resources: [origin + OAUTH_PATHS.resource],
    defaultResource: origin + OAUTH_PATHS.resource,
    authorizeEndpoint: OAUTH_PATHS.authorize,
    tokenEndpoint: OAUTH_PATHS.token,
    clientRegistrationEndpoint: OAUTH_PATHS.register,
    refreshTokenTTL: IDLE_SECONDS,
    refreshTokenIdleTTL: IDLE_SECONDS,
    // The request's own log line says that it failed, and quotes no client.
    onError: () => {},
    // A client whose access has ended must hear so here, or it would never ask its user again.
    async tokenExchangeCallback({ env, props }) {
      if (await authenticateSubject(env, props.subject).catch(tolerate(401))) return;
      throw new OAuthError("invalid_grant", { description: "That access has ended." });
    },
  });
}

export async function subjectOfToken(env: Env, origin: string, token: string): Promise<string> {
  const valid = await serverAt(origin).validateToken<Props>(
    origin + OAUTH_PATHS.resource,
    token,
    env,
  );
  if (valid) return valid.props.subject;
  throw Problem.unauthenticated("token-invalid", "The token is unknown or has expired.");
}

/** A bad request is shown and never redirected: anyone can register an address to redirect to. */
export async function readAuthorization(
  env: Env,
  url: string,
): Promise<{ oauth: OAuthHelpers; request: AuthRequest }> {
  const oauth = serverAt(new URL(url).origin).getOAuthApi(env);
  const request = await oauth.parseAuthRequest(new Request(url)).catch((error) => {
    if (!(error instanceof AuthorizationError)) throw error;
    throw Problem.invalid(
      "oauth-refused",
      `The client's request is not valid: ${error.description}`,
    );
  });
  return { oauth, request };
}

export function denialUrl(request: AuthRequest): string {
  return authorizationErrorRedirect(request, "access_denied");
}
