import type { RepoIdentity } from "../durable-objects.ts";
import type { Env } from "../env.ts";
import { Database } from "../storage/database.ts";
import { EventLog } from "./event-log.ts";
import { RECORD_MIGRATIONS } from "./migrations.ts";
import { Timers } from "./timers.ts";

/** What every store of a repository's record is built from. */
export interface RecordContext {
  env: Env;
  repo: RepoIdentity;
  state: DurableObjectState;
  db: Database;
  log: EventLog;
  timers: Timers;
  /** The record's one instance of another store. */
  store<Store>(storeClass: new (context: RecordContext) => Store): Store;
}

/** A class that owns some of the record's tables. Its constructor registers events and timers. */
export interface StoreClass {
  new (context: RecordContext): object;
  calls?: StoreCalls;
}

/** The methods of a store that the Worker may call. Each call is one transaction. */
export interface StoreCalls {
  name: string;
  /** They append no event. */
  reads?: readonly string[];
  /** Done twice, they would do their work twice, so they go under the request's Idempotency-Key. */
  writes?: readonly string[];
  /** They write, and are harmless to repeat. */
  updates?: readonly string[];
}

/** Migrates the record and builds its stores, so that every event and timer has its handler. */
export function openRecord(
  state: DurableObjectState,
  env: Env,
  repo: RepoIdentity,
  storeClasses: readonly StoreClass[],
): RecordContext {
  const db = new Database(state.storage);
  db.migrate(RECORD_MIGRATIONS);
  const built = new Map<unknown, unknown>();
  const context: RecordContext = {
    env,
    repo,
    state,
    db,
    log: new EventLog(db),
    timers: new Timers(db, state.storage),
    store(storeClass) {
      if (!built.has(storeClass)) built.set(storeClass, new storeClass(context));
      return built.get(storeClass) as InstanceType<typeof storeClass>;
    },
  };
  for (const storeClass of storeClasses) context.store(storeClass);
  return context;
}
