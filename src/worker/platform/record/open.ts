import type { Env } from "../env.ts";
import type { RepoIdentity } from "../registry/repos.ts";
import { Database } from "../storage/database.ts";
import { BackupStore } from "../../features/backup/store/backup.ts";
import { type CiStores, createCiStores } from "../../features/ci/store/stores.ts";
import { Collector } from "../../features/collection/store/collector.ts";
import type { RecordContext } from "./store.ts";
import { EventLog } from "./event-log.ts";
import { createGateStores, type GateStores } from "../../features/gates/store/stores.ts";
import { HeadStore } from "./heads.ts";
import { RequestStore } from "./idempotency.ts";
import { createLearningStores, type LearningStores } from "../../features/learnings/store/stores.ts";
import { RECORD_MIGRATIONS } from "./migrations.ts";
import { ReceiptStore } from "../../features/receipts/store/receipts.ts";
import { createResearchStores, type ResearchStores } from "../../features/research/store/stores.ts";
import { createRunStores, type RunStores } from "../../features/runs/store/context.ts";
import { SecretStore } from "./secrets.ts";
import { SettingStore } from "./settings.ts";
import { createTaskStores, type TaskStores } from "../../features/tasks/store/stores.ts";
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
