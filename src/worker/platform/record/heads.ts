import { type Actor, isTrusted } from "../../../core/actor.ts";
import type { Journal } from "./event-log.ts";
import { SettingStore } from "./settings.ts";
import type { RecordContext } from "./store.ts";

export interface PushReport {
  commit: string;
  /** The branches whose head it is. */
  branches: string[];
}

export interface HeadEvents {
  "commit.pushed": PushReport;
}

/** Where the forge, CI or a maintainer last said that each branch stands. */
export class HeadStore {
  static readonly calls = {
    name: "heads",
    reads: ["trustedTip"],
    writes: ["report"],
  } as const;

  readonly #context: RecordContext;
  readonly #journal: Journal<HeadEvents>;

  constructor(context: RecordContext) {
    const { db, log } = context;
    this.#context = context;
    this.#journal = log.journal<HeadEvents>({
      "commit.pushed": ({ actor, at, data }) => {
        // An agent's push is on the record, but it must not choose the baseline it is judged from.
        if (!isTrusted(actor)) return;
        db.run("INSERT OR IGNORE INTO reported_commits (commit_id) VALUES (?)", data.commit);
        db.run(
          `INSERT OR REPLACE INTO branch_heads (branch, commit_id, reported_at)
       SELECT value, ?, ? FROM json_each(?)`,
          data.commit,
          at,
          JSON.stringify(data.branches),
        );
      },
    });
  }

  /** Records a push, and gives the trusted tip as it then stands. */
  report(actor: Actor, report: PushReport): string | null {
    this.#journal.append("commit.pushed", actor, report);
    return this.trustedTip();
  }

  trustedTip(): string | null {
    const { db, store } = this.#context;
    const row = db.first<{ commit_id: string }>(
      "SELECT commit_id FROM branch_heads WHERE branch = ?",
      store(SettingStore).get().default_branch,
    );
    return row?.commit_id ?? null;
  }

  /** Whether anyone but an agent has reported this commit. */
  isReported(commit: string): boolean {
    const query = "SELECT 1 FROM reported_commits WHERE commit_id = ?";
    return this.#context.db.first(query, commit) !== undefined;
  }
}
