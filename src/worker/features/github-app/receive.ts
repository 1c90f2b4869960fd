import * as z from "zod";
import { objectIdSchema } from "../../../core/git/schemas.ts";
import { Problem } from "../../../core/problem.ts";
import { validate } from "../../../core/validation.ts";
import { callObject } from "../../platform/call-object.ts";
import type { Env } from "../../platform/env.ts";
import { appObject } from "../../platform/forge/github/app-api.ts";
import { jsonBody } from "../../platform/json-body.ts";
import { findApp, findInstalled } from "../../platform/registry/github-app.ts";
import { deleteUser } from "../../platform/registry/github-users.ts";
import { openRepo } from "../../platform/repo.ts";
import { type Delivered, PROTOCOLS } from "../ci/providers.ts";
import { storeDelivery } from "../ci/receive.ts";
import { StatusStore } from "../ci/store/statuses.ts";

/** Events that change which repositories the App reaches, or what they are called. */
const SYNCED = /^(installation|installation_repositories|installation_target|repository)$/;

const identified = z.object({ id: z.int() });
const checkSchema = z.object({ head_sha: objectIdSchema, app: identified.nullish() });
const routingSchema = z.object({
  action: z.string().optional(),
  sender: identified.extend({ login: z.string() }).nullish(),
  installation: identified.nullish(),
  repository: identified.extend({ full_name: z.string() }).nullish(),
  check_run: checkSchema.optional(),
  check_suite: checkSchema.optional(),
});

/** Takes a delivery to the App's one webhook, and gives its id if a repository's log has it. */
export async function receiveForApp(
  request: Delivered & { env: Env; origin: string },
): Promise<number | null> {
  const { env, headers, body } = request;
  const { eventHeader, proofHeader, isAuthentic } = PROTOCOLS.github;
  const app = await findApp(env);
  if (!app || !(await isAuthentic(headers.get(proofHeader) ?? "", app.webhookSecret, body))) {
    throw Problem.unauthenticated("signature-invalid", `${proofHeader} is not the App's.`);
  }

  const event = headers.get(eventHeader) ?? "";
  const payload = validate(routingSchema, jsonBody(body), "The delivery");
  const { action, sender, installation, repository } = payload;
  if (event === "github_app_authorization" && sender) await deleteUser(env, sender);
  if (SYNCED.test(event)) await syncSoon(env);
  if (SYNCED.test(event) || !repository) return null;

  const link = await findInstalled(env, repository.id);
  if (!link || link.installation_id !== installation?.id) {
    // GitHub lists it as failed, so a later pass asks for it again, once it may be registered.
    throw Problem.conflict("repo-not-installed", "This repository is not registered by the App.");
  }
  const repo = openRepo(env, link);

  // GitHub tells the App of its own check runs, which are not evidence.
  const check = payload.check_run ?? payload.check_suite;
  if (check?.app?.id === app.id) {
    if (action === "rerequested") await repo.update(StatusStore).postAgain(check.head_sha);
    return null;
  }
  return storeDelivery("github", repo, request, repository.full_name);
}

export function syncSoon(env: Env): Promise<void> {
  return callObject({}, () => appObject(env).syncSoon());
}
