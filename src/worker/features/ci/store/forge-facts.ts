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
}
