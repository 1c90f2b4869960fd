// For *.workerd.test.ts, which run inside the Worker.

import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { newId } from "../../src/core/digest.ts";
import { openRecord, type RecordContext } from "../../src/worker/platform/record/store.ts";
import { STORES } from "../../src/worker/repo-record.ts";

/** The record, with each store under the name that the Worker calls it by. */
export function withStores(record: RecordContext) {
  const named = STORES.map((store) => [store.calls?.name ?? store.name, record.store(store)]);
  return Object.assign(record, { stores: Object.fromEntries(named) });
}

/** Runs `work` inside a new, empty record, with its stores, log and database at hand. */
export function inRecord<T>(
  work: (record: ReturnType<typeof withStores>) => T | Promise<T>,
): Promise<T> {
  const repo = { id: newId("repo"), slug: "team/repo" };
  return runInDurableObject(env.RECORDS.getByName(repo.id), (_, state) =>
    work(withStores(openRecord(state, env, repo, STORES))),
  );
}
