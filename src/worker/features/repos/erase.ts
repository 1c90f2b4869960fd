import type { RepoIdentity } from "../../platform/durable-objects.ts";
import type { Env } from "../../platform/env.ts";
import { deleteUnder } from "../../platform/storage/r2.ts";

/** Erases all that is stored for a repository outside the registry. */
export async function eraseRepo(env: Env, { id }: RepoIdentity): Promise<void> {
  await env.RECORDS.getByName(id).erase();
  await env.OBJECTS.getByName(id).erase();
  await deleteUnder(env.RUN_DATA, `${id}/`);
}
