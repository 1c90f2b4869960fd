import { DurableObject } from "cloudflare:workers";
import { BackupStore } from "./features/backup/store/backup.ts";
import { CreditStore } from "./features/ci/store/credits.ts";
import { DeliveryStore } from "./features/ci/store/deliveries.ts";
import { DeliveryLog } from "./features/ci/store/delivery-log.ts";
import { PullRequestStore } from "./features/ci/store/pull-requests.ts";
import { StatusStore } from "./features/ci/store/statuses.ts";
import { Collector } from "./features/collection/store/collector.ts";
import { ApprovalStore } from "./features/gates/store/approvals.ts";
import { FactStore } from "./features/gates/store/facts.ts";
import { GateRunStore } from "./features/gates/store/gate-runs.ts";
import { HarnessStore } from "./features/gates/store/harnesses.ts";
import { RunTestStore } from "./features/gates/store/run-tests.ts";
import { VerdictStore } from "./features/gates/store/verdicts.ts";
import { AuditStore } from "./features/learnings/store/audit.ts";
import { LedgerStore } from "./features/learnings/store/ledger.ts";
import { LearningStore } from "./features/learnings/store/reading.ts";
import { RecallStore } from "./features/learnings/store/recall.ts";
import { RuleFileStore } from "./features/learnings/store/rule-files.ts";
import { UseStore } from "./features/learnings/store/uses.ts";
import { VectorStore } from "./features/learnings/store/vectors.ts";
import { DigestStore } from "./features/overview/store/digest.ts";
import { WaitStore } from "./features/overview/store/waits.ts";
import { ReceiptStore } from "./features/receipts/store/receipts.ts";
import { JudgeCallStore } from "./features/research/store/judge-calls.ts";
import { ResearchStore } from "./features/research/store/research.ts";
import { ReviewReader } from "./features/reviews/store/reading.ts";
import { ReviewStore } from "./features/reviews/store/reviews.ts";
import { ClaimStore } from "./features/runs/store/claims.ts";
import { RunRedaction } from "./features/runs/store/redaction.ts";
import { RunStore } from "./features/runs/store/runs.ts";
import { TurnStore } from "./features/runs/store/turns.ts";
import { IdleTasks } from "./features/tasks/store/idle.ts";
import { MergeStore } from "./features/tasks/store/merges.ts";
import { ObligationRunStore } from "./features/tasks/store/obligation-runs.ts";
import { TaskStore } from "./features/tasks/store/tasks.ts";
import { objectOutdated } from "./platform/call-object.ts";
import type { RecordCall, RecordObject, Reply, RepoIdentity } from "./platform/durable-objects.ts";
import { toReply } from "./platform/durable-objects.ts";
import type { Env } from "./platform/env.ts";
import { logError } from "./platform/log.ts";
import { AttachmentStore } from "./platform/record/attachments.ts";
import { Compactor } from "./platform/record/compactor.ts";
import { HeadStore } from "./platform/record/heads.ts";
import { RequestStore, writeOnce } from "./platform/record/idempotency.ts";
import { Outbox } from "./platform/record/outbox.ts";
import { SecretStore } from "./platform/record/secrets.ts";
import { SettingStore } from "./platform/record/settings.ts";
import type { RecordContext, StoreClass } from "./platform/record/store.ts";
import { openRecord } from "./platform/record/store.ts";
import { deleteUnder } from "./platform/storage/r2.ts";
import { bury, isBuried, repoDeleted } from "./platform/storage/tombstone.ts";

/** Every store of the record. One that is left out would miss its events in a restore. */
export const STORES: readonly StoreClass[] = [
  AttachmentStore,
  RequestStore,
  SecretStore,
  SettingStore,
  HeadStore,
  Outbox,
  Compactor,

  TaskStore,
  ObligationRunStore,
  MergeStore,
  IdleTasks,

  GateRunStore,
  RunTestStore,
  ApprovalStore,
  HarnessStore,
  VerdictStore,
  FactStore,

  DeliveryStore,
  DeliveryLog,
  CreditStore,
  StatusStore,

  ResearchStore,
  JudgeCallStore,

  LedgerStore,
  LearningStore,
  RecallStore,
  AuditStore,
  RuleFileStore,
  VectorStore,
  UseStore,

  RunStore,
  ClaimStore,
  TurnStore,
  RunRedaction,

  PullRequestStore,
  ReviewReader,
  ReviewStore,

  WaitStore,
  DigestStore,
  ReceiptStore,
  BackupStore,
  Collector,
];

const BY_NAME = new Map(STORES.map((storeClass) => [storeClass.calls?.name, storeClass]));

/** The restore itself, and making a token to run it with. */
const DURING_RESTORE = new Set(["backup.restore", "backup.finishRestore", "requests.settle"]);

/** A repository's record: a thin front that runs each call to a store as one transaction. */
export class RepoRecord extends DurableObject<Env> implements RecordObject {
  #context: RecordContext | undefined;

  perform({ repo, store: name, method, args, idempotency }: RecordCall): Promise<Reply<unknown>> {
    if (!this.#context && isBuried(this.ctx.storage)) return toReply(() => this.#refuse(repo));
    const { db, log, store } = this.#open(repo);
    const storeClass = BY_NAME.get(name);
    if (!storeClass || !(method in storeClass.prototype)) {
      return Promise.resolve({ problem: objectOutdated().document });
    }
    const target = store(storeClass);
    const work = (): unknown => Reflect.apply(Reflect.get(target, method), target, args);
    return toReply(() => {
      if (!DURING_RESTORE.has(`${name}.${method}`)) store(BackupStore).requireWhole();
      return db.transaction(() => {
        if (storeClass.calls?.reads?.includes(method)) return log.withoutAppends(work);
        return idempotency ? writeOnce(db, idempotency, work) : work();
      });
    });
  }

  override async alarm(): Promise<void> {
    const repo = this.ctx.storage.kv.get<RepoIdentity>("repo");
    if (!repo) return;
    await this.#open(repo).timers.fire((error) => logError(this.env, { repo: repo.slug }, error));
  }

  async erase(): Promise<void> {
    this.#context = undefined;
    await bury(this.ctx.storage);
  }

  /** Work that was under way at the deletion may since have written to R2. Its next call lands here. */
  async #refuse({ id }: RepoIdentity): Promise<never> {
    await deleteUnder(this.env.RUN_DATA, `${id}/`);
    throw repoDeleted();
  }

  #open(repo: RepoIdentity): RecordContext {
    if (!this.#context) {
      // An alarm arrives with no caller to say whose record this is.
      if (!this.ctx.storage.kv.get("repo")) this.ctx.storage.kv.put("repo", repo);
      this.#context = openRecord(this.ctx, this.env, repo, STORES);
    }
    return this.#context;
  }
}
