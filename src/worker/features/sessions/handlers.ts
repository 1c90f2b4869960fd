import { isRaw, type Operation } from "../../../api/operation.ts";
import { operations } from "../../../api/operations.ts";
import {
  type Confirmation,
  type ConfirmationRequest,
  confirmationPath,
  isConfirmable,
  type sessionOperations,
} from "../../../api/sessions.ts";
import { grantableRoles } from "../../../core/actor.ts";
import { newId, randomHex } from "../../../core/digest.ts";
import { isObject } from "../../../core/json.ts";
import { formatBytes, KIB } from "../../../core/limits.ts";
import { Problem } from "../../../core/problem.ts";
import { validate } from "../../../core/validation.ts";
import { mayGrant } from "../../platform/access/caller.ts";
import { seal, unseal } from "../../platform/access/seal.ts";
import type { Env } from "../../platform/env.ts";
import type { Handlers } from "../../platform/handler.ts";
import { RequestStore } from "../../platform/record/idempotency.ts";
import {
  getConfirmation,
  type HeldConfirmation,
  noSuchConfirmation,
  saveConfirmation,
} from "../../platform/registry/confirmations.ts";
import { startSession } from "../../platform/registry/sessions.ts";
import {
  INVITATION_MS,
  invitationKey,
  saveToken,
  tokenWithHash,
} from "../../platform/registry/tokens.ts";
import type { Repo } from "../../platform/repo.ts";

/** More than a person can be expected to read. */
const MAX_CONFIRMED_BYTES = 64 * KIB;

export const sessionHandlers: Handlers<typeof sessionOperations> = {
  async createSignInLink({ env, caller, body }) {
    if (!caller.subject) {
      throw Problem.forbidden("forbidden", "A CI job's OIDC token cannot sign a browser in.");
    }
    const { secret, expires } = await startSession(
      env,
      "link",
      caller.subject,
      body.expires_in * 1000,
    );
    return { path: `/sign-in/${secret}`, expires_at: expires.toISOString() };
  },

  async createInvitation({ env, origin, repo, actor, body }) {
    const { id, secret } = await settle(env, repo, "tok");
    await saveToken(env, repo, actor, { id, ...body, hash: invitationKey(secret) });
    const expires_at = new Date(Date.now() + INVITATION_MS).toISOString();
    return { id, ...body, url: `${origin}/join/${secret}`, expires_at };
  },

  async grantToken({ env, repo, actor, caller, body }) {
    if (!mayGrant(caller)) {
      const detail = "Only a person can grant a token. Sign in with GitHub, or by an invitation.";
      throw Problem.forbidden("grant-refused", detail);
    }
    if (!grantableRoles(actor).includes(body.role)) {
      throw Problem.forbidden("grant-refused", `The role ${actor.role} cannot grant ${body.role}.`);
    }
    // Root's grants stand alone, so that changing the root token stops no agent.
    const grantor = actor.role === "root" ? undefined : caller.subject;
    const { id } = await settle(env, repo, "tok");
    await saveToken(env, repo, actor, {
      id,
      ...body,
      name: `${actor.name} on ${body.name}`,
      grantor,
    });
    if ((await tokenWithHash(env, body.hash)) === id) return { id, role: body.role };
    const detail = "That sign-in was already used. Run `proofhouse login` again.";
    throw Problem.conflict("grant-spent", detail);
  },

  async requestConfirmation({ env, repo, actor, body }) {
    requireConfirmable(body);
    const { id } = await settle(env, repo, "ask");
    await saveConfirmation(env, repo, actor, { id, request: body });
    return documentOf(repo, await getConfirmation(env, repo, id));
  },

  async getConfirmation({ env, repo, actor, params }) {
    const held = await getConfirmation(env, repo, params.id);
    if (held.asker_id !== actor.id) throw noSuchConfirmation();
    return documentOf(repo, held);
  },
};

/** A new id and secret, or those that the first request with this Idempotency-Key was given. */
async function settle(env: Env, repo: Repo, kind: string): Promise<{ id: string; secret: string }> {
  const proposed = { id: newId(kind), sealed: await seal(env, randomHex(24)) };
  const { id, sealed } = await repo.write(RequestStore).settle(proposed);
  return { id, secret: await unseal(env, sealed) };
}

function requireConfirmable({ operation: name, input }: ConfirmationRequest): void {
  const operation = new Map<string, Operation>(Object.entries(operations)).get(name);
  if (!operation || !isConfirmable(operation)) {
    throw Problem.invalid("not-confirmable", "That is not an operation that can be confirmed.");
  }
  // The answer goes back to the asker, who may well be an agent.
  if (isObject(input.body) && input.body.role === "maintainer") {
    const detail = "A maintainer's token or invitation is made on the dashboard, under Settings.";
    throw Problem.invalid("not-confirmable", detail);
  }
  if (JSON.stringify(input).length > MAX_CONFIRMED_BYTES) {
    const detail = `This needs a maintainer, and a request to confirm has at most ${formatBytes(MAX_CONFIRMED_BYTES)}. Set PROOFHOUSE_TOKEN to a maintainer's token for this one command.`;
    throw Problem.tooLarge("too-large", detail);
  }
  if (operation.body && !isRaw(operation.body))
    validate(operation.body, input.body ?? {}, "The body");
}

function documentOf(repo: Repo, { id, state, outcome, expires }: HeldConfirmation): Confirmation {
  const expires_at = new Date(expires).toISOString();
  return { id, path: confirmationPath(repo.slug, id), state, expires_at, ...outcome };
}
