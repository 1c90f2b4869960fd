import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { SERVICE } from "../../../../src/core/actor.ts";
import { newId } from "../../../../src/core/digest.ts";
import { eraseRepo } from "../../../../src/worker/features/repos/erase.ts";
import { objectQueries } from "../../../../src/worker/platform/object-store/queries.ts";
import { SecretStore } from "../../../../src/worker/platform/record/secrets.ts";
import { openRepo } from "../../../../src/worker/platform/repo.ts";

test("work that was under way when a repository was erased leaves nothing behind", async () => {
  const repo = openRepo(env, { id: newId("repo"), slug: "team/repo" });
  const write = () => repo.write(SecretStore).set(SERVICE, "name", "sealed");
  await write();
  await eraseRepo(env, repo);

  await env.RUN_DATA.put(`${repo.id}/run_1/transcripts/late`, "a prompt");
  await expect(write()).rejects.toThrow("has been deleted");
  await expect(repo.git(objectQueries).keep({})).rejects.toThrow("has been deleted");
  expect((await env.RUN_DATA.list({ prefix: repo.id })).objects).toEqual([]);
});
