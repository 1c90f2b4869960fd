import * as z from "zod";
import type { repoOperations } from "../../../api/repos.ts";
import { newId, newToken, sha256Hex } from "../../../core/digest.ts";
import { isObject } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { SECRET_SETTINGS } from "../../../core/settings.ts";
import { validate } from "../../../core/validation.ts";
import { repoFor } from "../../platform/access/authorize.ts";
import { seal, unseal } from "../../platform/access/seal.ts";
import type { Env } from "../../platform/env.ts";
import type { Handlers } from "../../platform/handler.ts";
import { HeadStore } from "../../platform/record/heads.ts";
import { RequestStore } from "../../platform/record/idempotency.ts";
import { SettingStore } from "../../platform/record/settings.ts";
import { listRepos, registerRepo, unregisterRepo } from "../../platform/registry/repos.ts";
import { listTokens, revokeToken, saveToken } from "../../platform/registry/tokens.ts";
import { BackupStore } from "../backup/store/backup.ts";
import { eraseRepo } from "./erase.ts";

export const repoHandlers: Handlers<typeof repoOperations> = {
  listRepos: ({ env, query }) => listRepos(env, query),

  async registerRepo({ env, caller, slug }) {
    const created = await registerRepo(env, slug);
    return { repo: (await repoFor(env, caller, slug)).slug, created };
  },

  async getRepo({ repo }) {
    const [{ default_branch }, trusted_tip, head] = await Promise.all([
      repo.read(SettingStore).get(),
      repo.read(HeadStore).trustedTip(),
      repo.read(BackupStore).head(),
    ]);
    return { repo: repo.slug, default_branch, trusted_tip, log: head };
  },

  async deleteRepo({ env, repo }) {
    // The registry goes last, so that a deletion which is cut short can be asked for again.
    await eraseRepo(env, repo);
    await unregisterRepo(env, repo);
    return { repo: repo.slug, deleted: true };
  },

  async createToken({ env, repo, actor, body }) {
    const proposed = { id: newId("tok"), sealed: await seal(env, newToken()) };
    const { id, sealed } = await repo.write(RequestStore).settle(proposed);
    const issued = { id, ...body, token: await unseal(env, sealed) };
    await saveToken(env, repo, actor, { id, ...body, hash: sha256Hex(issued.token) });
    return issued;
  },

  listTokens: ({ env, repo, query }) => listTokens(env, repo, query),

  async revokeToken({ env, repo, actor, params }) {
    const token = await revokeToken(env, repo, actor, params.id);
    if (!token) throw Problem.notFound("token-not-found", "This repository has no such token.");
    return token;
  },

  getSettings: ({ repo }) => repo.read(SettingStore).view(),

  async updateSettings({ env, repo, actor, body }) {
    const { patch, sealed } = await sealSecrets(env, body);
    return repo.write(SettingStore).update(actor, patch, sealed);
  },
};

/** It goes into a header, so a pasted line break would fail far from its cause. */
const secretSchema = z
  .string()
  .trim()
  .max(4096)
  .regex(/^[!-~]+$/, "Expected printable ASCII")
  .nullable();

/** Takes the write-only settings out of a patch, so that they never reach the log in the clear. */
async function sealSecrets(
  env: Env,
  body: Record<string, unknown>,
): Promise<{ patch: unknown; sealed: Map<string, string | null> }> {
  const patch = { ...body };
  const sealed = new Map<string, string | null>();
  for (const { section, key } of SECRET_SETTINGS) {
    const name = `${section}.${key}`;
    const given = body[section];
    if (given === null) sealed.set(name, null);
    if (!isObject(given) || !(key in given)) continue;

    const { [key]: value, ...rest } = given;
    const secret = validate(secretSchema, value, name);
    patch[section] = rest;
    sealed.set(name, secret && (await seal(env, secret)));
  }
  return { patch, sealed };
}
