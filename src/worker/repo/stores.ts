import type { Env } from "../env.ts";
import type { RepoIdentity } from "../registry/repos.ts";
import { Database } from "../storage/database.ts";
import { BackupStore } from "./backup.ts";
import { type CiStores, createCiStores } from "./ci/stores.ts";
import { Collector } from "./collection.ts";
import type { RecordContext } from "./context.ts";
import { EventLog } from "./event-log.ts";
import { createGateStores, type GateStores } from "./gates/stores.ts";
import { HeadStore } from "./heads.ts";
import { RequestStore } from "./idempotency.ts";
import { createLearningStores, type LearningStores } from "./learnings/stores.ts";
import { RECORD_MIGRATIONS } from "./migrations.ts";
import { ReceiptStore } from "./receipts.ts";
import { createResearchStores, type ResearchStores } from "./research/stores.ts";
import { createRunStores, type RunStores } from "./runs/stores.ts";
import { SecretStore } from "./secrets.ts";
import { SettingStore } from "./settings.ts";
import { createTaskStores, type TaskStores } from "./tasks/stores.ts";
import { Timers } from "./timers.ts";

/** One small store for each subject. Their public methods are what the Worker can call. */
export interface RecordStores
  extends TaskStores,
    GateStores,
    CiStores,
    ResearchStores,
    LearningStores,
    RunStores {
  log: Pick<EventLog, "head">;
  requests: RequestStore;
  backup: BackupStore;
  collector: Collector;
  receipts: ReceiptStore;
  secrets: SecretStore;
  settings: SettingStore;
  heads: HeadStore;
}

export function openRecord(
  storage: DurableObjectStorage,
  env: Env,
  repo: RepoIdentity,
): RecordContext {
  const db = new Database(storage);
  db.migrate(RECORD_MIGRATIONS);
  const log = new EventLog(db);
  const timers = new Timers(db, storage);
  const context = { env, repo, db, log, timers, stores: {} as RecordStores };
  context.stores = {
    log,
    requests: new RequestStore(),
    backup: new BackupStore(context),
    collector: new Collector(context),
    receipts: new ReceiptStore(context),
    secrets: new SecretStore(context),
    settings: new SettingStore(context),
    heads: new HeadStore(context),
    ...createTaskStores(context),
    ...createGateStores(context),
    ...createCiStores(context),
    ...createResearchStores(context),
    ...createLearningStores(context),
    ...createRunStores(context),
  };
  return context;
}
