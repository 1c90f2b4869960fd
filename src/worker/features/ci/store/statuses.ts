import type { CommitStatus } from "../../../../core/ci/commit-status.ts";
import { MAX_REFRESHED_STATUSES } from "../../../../core/ci/limits.ts";
import { FORGE_TOKEN } from "../../../platform/forge/open.ts";
import type { HeadEvents } from "../../../platform/record/heads.ts";
import { HeadStore } from "../../../platform/record/heads.ts";
import { Outbox } from "../../../platform/record/outbox.ts";
import { SecretStore } from "../../../platform/record/secrets.ts";
import { SettingStore } from "../../../platform/record/settings.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { ApprovalEvents } from "../../gates/store/approvals.ts";
import type { HarnessEvents } from "../../gates/store/harnesses.ts";
import type { GateRunEvents } from "../../gates/store/run-projection.ts";
import type { ReviewEvents } from "../../reviews/store/tables.ts";

const HAS_APP = "github-app";

type VerdictEvents = GateRunEvents & ApprovalEvents & HarnessEvents & HeadEvents & ReviewEvents;

/** Which commit statuses are due, and what the forge was last told. */
export class StatusStore {
  static readonly calls = {
    name: "statuses",
    updates: ["begin", "posted", "useApp", "postAgain"],
  } as const;

  readonly #context: RecordContext;

  constructor(context: RecordContext) {
    this.#context = context;
    context.log.listen<VerdictEvents>({
      "gate.ran": ({ data }) => data.trust === "ci" && this.#refreshRecent(data.commit),
      "gate.reported": ({ data }) => this.#refreshRecent(data.commit),
      "model.approved": ({ data }) => this.#refreshRecent(data.commit),
      "gate.waived": ({ data }) => this.#refreshRecent(data.commit),
      "harness.accepted": ({ data }) => this.#refreshRecent(data.commit),
      "harness.withdrawn": () => this.#refreshRecent(),
      "harness.explained": () => this.#refreshRecent(),
      "review.started": ({ data }) => data.executor === "hosted" && this.#refreshRecent(),
      "review.concluded": ({ data }) => data.trust === "ci" && this.#refreshRecent(),
      "finding.declined": ({ data }) => data.closes && this.#refreshRecent(),
      "commit.stood_in": ({ data }) => this.refresh(data.commit),
      "commit.pushed": ({ data }) =>
        data.commit === context.store(HeadStore).trustedTip() && this.#refreshRecent(),
    });
  }

  hasForge(): boolean {
    const { state, store } = this.#context;
    return state.storage.kv.get(HAS_APP) === true || !!store(SecretStore).sealed(FORGE_TOKEN);
  }

  /** Notes that the GitHub App reaches this repository. It is not logged: no backup has an App. */
  useApp(serviceUrl: string): void {
    this.#context.state.storage.kv.put(HAS_APP, true);
    this.reachedAt(serviceUrl);
  }

  /** For someone who asks on the forge, where the last post may have gone stale. */
  postAgain(commit: string): void {
    this.#context.db.run("DELETE FROM posted_statuses WHERE commit_id = ?", commit);
    this.refresh(commit);
  }

  refresh(...commits: string[]): void {
    const { store } = this.#context;
    if (!this.hasForge() || !store(SettingStore).get().forge.post_status) return;
    for (const commit of commits) store(Outbox).add({ kind: "status", key: commit });
  }

  /** Remembers the URL at which the forge reaches the service, for statuses to link to. */
  reachedAt(origin: string): void {
    this.#context.db.run(
      `INSERT INTO delivery_origin (id, origin) VALUES (1, ?1)
       ON CONFLICT DO UPDATE SET origin = ?1 WHERE origin <> ?1`,
      origin,
    );
  }

  /**
   * Gives nothing if the forge already shows this status. Otherwise it forgets what the forge
   * shows, since a post whose answer is lost may or may not have been taken.
   */
  begin(commit: string, { state, description }: CommitStatus): { serviceUrl?: string } | undefined {
    const { db, store } = this.#context;
    const same =
      "SELECT 1 FROM posted_statuses WHERE commit_id = ? AND state = ? AND description = ?";
    if (db.first(same, commit, state, description)) return undefined;
    db.run("INSERT OR REPLACE INTO posted_statuses (commit_id) VALUES (?)", commit);
    const reached = db.first<{ origin: string }>("SELECT origin FROM delivery_origin");
    return { serviceUrl: store(SettingStore).get().forge.service_url ?? reached?.origin };
  }

  posted(commit: string, { state, description }: CommitStatus): void {
    const update = "UPDATE posted_statuses SET state = ?, description = ? WHERE commit_id = ?";
    this.#context.db.run(update, state, description, commit);
  }

  /** Evidence and approvals go by content, so they can change the verdicts of other commits too. */
  #refreshRecent(commit?: string): void {
    const recent = this.#context.db.all<{ commit_id: string }>(
      "SELECT commit_id FROM posted_statuses ORDER BY rowid DESC LIMIT ?",
      MAX_REFRESHED_STATUSES,
    );
    this.refresh(...(commit ? [commit] : []), ...recent.map(({ commit_id }) => commit_id));
  }
}
