import type { sessionOperations } from "../../../api/sessions.ts";
import { sha256Hex } from "../../../core/digest.ts";
import { Problem } from "../../../core/problem.ts";
import { bearerToken } from "../../platform/access/authenticate.ts";
import type { Handlers } from "../../platform/handler.ts";
import { startSession } from "../../platform/registry/sessions.ts";

export const sessionHandlers: Handlers<typeof sessionOperations> = {
  async createSignInLink({ env, headers, actor }) {
    const token = bearerToken(headers);
    if (!token || actor.job) {
      throw Problem.forbidden("forbidden", "A CI job's OIDC token cannot sign a browser in.");
    }
    const { secret, expires } = await startSession(env, "link", sha256Hex(token));
    return { path: `/sign-in/${secret}`, expires_at: expires.toISOString() };
  },
};
