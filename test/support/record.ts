// For *.workerd.test.ts, which run inside the Worker.

import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { newId } from "../../src/core/digest.ts";
import type { RecordContext } from "../../src/worker/platform/record/store.ts";
import { openRecord } from "../../src/worker/platform/record/open.ts";

/** Runs `work` inside a new, empty record, with its stores, log and database at hand. */
export function inRecord<T>(work: (record: RecordContext) => T | Promise<T>): Promise<T> {
  const repo = { id: newId("repo"), slug: "team/repo" };
  return runInDurableObject(env.RECORDS.getByName(repo.id), (_, state) =>
    work(openRecord(state.storage, env, repo)),
  );
}
