import { DurableObject } from "cloudflare:workers";
import type { Env } from "./platform/env.ts";
import { logError } from "./platform/log.ts";
import type { RepoIdentity } from "./platform/registry/repos.ts";
import { type Outcome, toOutcome } from "./platform/durable-objects.ts";
import { deleteUnder } from "./platform/storage/r2.ts";
import { bury, isBuried, repoDeleted } from "./platform/storage/tombstone.ts";
import type { RecordContext } from "./platform/record/store.ts";
import { type Idempotency, writeOnce } from "./platform/record/idempotency.ts";
import { openRecord, type RecordStores } from "./platform/record/open.ts";

export interface RecordCall {
  repo: RepoIdentity;
  store: keyof RecordStores;
  method: string;
  args: unknown[];
  idempotency?: Idempotency;
}

/** The restore itself, and making a token to run it with. */
const DURING_RESTORE = new Set(["backup.restore", "backup.finishRestore", "requests.settle"]);

/** A repository's record: a thin front that runs each call to a store as one transaction. */
export class RepoRecord extends DurableObject<Env> {
  #context: RecordContext | undefined;

  call({ repo, store, method, args, idempotency }: RecordCall): Promise<Outcome<unknown>> {
    if (!this.#context && isBuried(this.ctx.storage)) return toOutcome(() => this.#refuse(repo));
    const { db, stores } = this.#open(repo);
    const subject: object = stores[store];
    const work = (): unknown => Reflect.apply(Reflect.get(subject, method), subject, args);
    return toOutcome(() => {
      if (!DURING_RESTORE.has(`${store}.${method}`)) stores.backup.requireWhole();
      return db.transaction(() => (idempotency ? writeOnce(db, idempotency, work) : work()));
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

  /** A call follows every write to R2, so this removes what work that was under way still wrote. */
  async #refuse({ id }: RepoIdentity): Promise<never> {
    await deleteUnder(this.env.RUN_DATA, `${id}/`);
    throw repoDeleted();
  }

  #open(repo: RepoIdentity): RecordContext {
    if (!this.#context) {
      // An alarm arrives with no caller to say whose record this is.
      if (!this.ctx.storage.kv.get("repo")) this.ctx.storage.kv.put("repo", repo);
      this.#context = openRecord(this.ctx.storage, this.env, repo);
    }
    return this.#context;
  }
}
