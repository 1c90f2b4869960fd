import { NO_COMMIT } from "../../../../core/ci/facts.ts";
import { SettingStore } from "../../../platform/record/settings.ts";
import type { RecordContext } from "../../../platform/record/store.ts";

/** What deliveries have said of a commit, besides how its jobs went. */
export class ForgeFacts {
  readonly #context: RecordContext;

  constructor(context: RecordContext) {
    this.#context = context;
  }

  /** `merged`: it is the head of a pull request that went into the default branch. */
  of(commit: string): { pushed: boolean; merged: boolean } {
    const { db, store } = this.#context;
    const named = "SELECT 1 FROM deliveries WHERE commit_id = ?";
    const { default_branch } = store(SettingStore).get();
    return {
      pushed: !!db.first(`${named} LIMIT 1`, commit),
      merged: !!db.first(`${named} AND merged_into = ? LIMIT 1`, commit, default_branch),
    };
  }

  /** Where the default branch stood before it was first pushed to this commit. */
  pushedFrom(commit: string): string | undefined {
    const { db, store } = this.#context;
    const before = db.first<{ before: string }>(
      `SELECT data ->> '$.facts[0].before' AS "before" FROM deliveries JOIN events USING (seq)
       WHERE commit_id = ? AND subject = ? ORDER BY provider_time LIMIT 1`,
      commit,
      `branch ${store(SettingStore).get().default_branch}`,
    )?.before;
    return before === NO_COMMIT ? undefined : before;
  }
}
