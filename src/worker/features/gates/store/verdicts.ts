import type { Page } from "../../../../api/paging.ts";
import type { Actor } from "../../../../core/actor.ts";
import type { PastVerdict, VerdictSummary } from "../../../../core/gates/history.ts";
import type { Snapshot } from "../../../../core/git/schemas.ts";
import type { Journal } from "../../../platform/record/event-log.ts";
import { HeadStore } from "../../../platform/record/heads.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { type PageRequest, seqBefore, toPage } from "../../../platform/storage/page.ts";
import { TaskStore } from "../../tasks/store/tasks.ts";

/** A commit that nothing has asked about for this long was left behind by its branch. */
const COMMIT_WAITS_MS = 30 * 24 * 60 * 60_000;

interface VerdictEvents {
  "verdict.given": VerdictSummary;
}

interface VerdictRow {
  seq: number;
  at: string;
  asker: string;
  summary: string;
  task: string | null;
}

/** The verdicts that were given, for people to look back on. No later verdict reads them. */
export class VerdictStore {
  static readonly calls = {
    name: "verdicts",
    reads: ["list", "awaitingMaintainer"],
    updates: ["record"],
  } as const;

  readonly #context: RecordContext;
  readonly #journal: Journal<VerdictEvents>;

  constructor(context: RecordContext) {
    const { db, log } = context;
    this.#context = context;
    this.#journal = log.journal<VerdictEvents>({
      "verdict.given": ({ seq, at, actor, data }) => {
        db.run(
          "INSERT INTO verdicts (seq, subject, at, asker, summary) VALUES (?, ?, ?, ?, ?)",
          seq,
          subjectOf(data),
          at,
          actor.name,
          JSON.stringify(data),
        );
        db.run(
          `INSERT INTO gate_totals (gate, passes, reused)
           SELECT value, 1, value IN (SELECT value FROM json_each(?2)) FROM json_each(?1) WHERE true
           ON CONFLICT DO UPDATE SET passes = passes + 1, reused = reused + excluded.reused`,
          JSON.stringify(data.passed),
          JSON.stringify(data.reused),
        );
      },
    });
  }

  /** Asking again and getting the same answer adds nothing to the log. */
  record(actor: Actor, summary: VerdictSummary, snapshot: Snapshot | undefined): void {
    const { db, store } = this.#context;
    if (summary.task_id) store(TaskStore).follow(actor, summary.task_id, snapshot);
    const last = db.first<{ summary: string }>(
      "SELECT summary FROM verdicts WHERE subject = ? ORDER BY seq DESC LIMIT 1",
      subjectOf(summary),
    );
    if (last?.summary === JSON.stringify(summary)) return;
    this.#journal.append("verdict.given", actor, summary);
  }

  /**
   * The open tasks and the commits whose last verdict waits for an approval or an acceptance. A
   * commit no longer waits once its pull request has merged or moved on, or it is the trusted tip.
   */
  awaitingMaintainer(): { kind: "task" | "commit"; id: string; seq: number }[] {
    const { db, store } = this.#context;
    return db.all(
      `SELECT iif(tasks.id IS NULL, 'commit', 'task') AS kind, verdict.subject AS id, verdict.seq
       FROM verdicts AS verdict INDEXED BY verdicts_awaiting
       LEFT JOIN tasks ON tasks.id = verdict.subject
       WHERE (summary ->> 'awaits_approval' OR summary ->> 'awaits_acceptance')
       AND verdict.seq = (SELECT max(seq) FROM verdicts WHERE subject = verdict.subject)
       AND iif(
         tasks.id IS NOT NULL,
         tasks.outcome IN ('active', 'handed_over'),
         summary ->> 'commit' = verdict.subject AND at > ? AND verdict.subject != ? AND NOT EXISTS (
           SELECT 1 FROM deliveries AS own JOIN deliveries AS later USING (subject)
           WHERE own.commit_id = verdict.subject AND own.subject LIKE 'pull %'
           AND (later.merged_into IS NOT NULL
             OR (later.provider_time > own.provider_time AND later.commit_id != own.commit_id))))
       ORDER BY verdict.seq DESC`,
      new Date(Date.now() - COMMIT_WAITS_MS).toISOString(),
      store(HeadStore).trustedTip() ?? "",
    );
  }

  list({ task, cursor, limit }: PageRequest & { task?: string }): Page<PastVerdict> {
    const rows = this.#context.db.all<VerdictRow>(
      `SELECT verdicts.seq, at, asker, summary, substr(tasks.document ->> 'task', 1, 200) AS task
       FROM verdicts LEFT JOIN tasks ON tasks.id = subject
       WHERE ${task ? "subject = ?3 AND" : ""} verdicts.seq < ?1 ORDER BY verdicts.seq DESC LIMIT ?2`,
      seqBefore(cursor),
      limit + 1,
      ...(task ? [task] : []),
    );
    return toPage(rows, limit, (row) => ({
      ...JSON.parse(row.summary),
      at: row.at,
      by: row.asker,
      task: row.task ?? undefined,
    }));
  }
}

function subjectOf({ task_id, commit, tree }: VerdictSummary): string {
  return task_id ?? commit ?? tree ?? "";
}
