import type { Env } from "../env.ts";
import type { RepoIdentity } from "../registry/repos.ts";
import type { Database } from "../storage/database.ts";
import type { EventLog } from "./event-log.ts";
import type { RecordStores } from "./open.ts";
import type { Timers } from "./timers.ts";

/** What every store of a repository's record is built from. */
export interface RecordContext {
  env: Env;
  repo: RepoIdentity;
  db: Database;
  log: EventLog;
  timers: Timers;
  /** The other subjects. Read it in a method: while stores are being built it is incomplete. */
  stores: RecordStores;
}
