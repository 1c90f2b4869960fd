import { callObject } from "../../platform/call-object.ts";
import type { RepoIdentity } from "../../platform/durable-objects.ts";
import type { Env } from "../../platform/env.ts";
import { deleteUnder } from "../../platform/storage/r2.ts";

/** Erases all that is stored for a repository outside the registry. */
export async function eraseRepo(env: Env, { id, slug }: RepoIdentity): Promise<void> {
  await callObject({ repo: slug }, () => env.RECORDS.getByName(id).erase());
  await callObject({ repo: slug }, () => env.OBJECTS.getByName(id).erase());
  await deleteUnder(env.RUN_DATA, `${id}/`);
}
