import type { Page } from "../../../../api/paging.ts";
import { short } from "../../../../core/git/object.ts";
import type { Wait } from "../../../../core/overview/waits.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { type PageRequest, seqBefore, toPage } from "../../../platform/storage/page.ts";
import { VerdictStore } from "../../gates/store/verdicts.ts";
import { LearningRows } from "../../learnings/store/rows.ts";
import { ResearchStore } from "../../research/store/research.ts";
import { ReviewReader } from "../../reviews/store/reading.ts";
import { RunStore } from "../../runs/store/runs.ts";
import { TaskStore } from "../../tasks/store/tasks.ts";

/** `seq` is the event that began it, which orders waits of every kind. */
type Found = Omit<Wait, "title"> & { seq: number };

export class WaitStore {
  static readonly calls = { name: "waits", reads: ["list"] } as const;

  readonly #context: RecordContext;

  constructor(context: RecordContext) {
    this.#context = context;
  }

  list({ cursor, limit }: PageRequest): Page<Wait> & { total: number } {
    const before = seqBefore(cursor);
    const all = this.#all().sort((a, b) => b.seq - a.seq);
    const rest = all.filter(({ seq }) => seq < before);
    const page = toPage(rest, limit, ({ kind, id }) => ({
      kind,
      id,
      title: this.#title(kind, id),
    }));
    return { ...page, total: all.length };
  }

  #all(): Found[] {
    const { db, store } = this.#context;
    const byStatus = db.all<Found>(
      `SELECT 'question' AS kind, id, seq FROM runs WHERE status = 'interrupted'
       UNION ALL SELECT 'handover', id, seq FROM tasks WHERE outcome = 'handed_over'
       UNION ALL SELECT 'learning', id, seq FROM learnings WHERE status = 'proposed'`,
    );
    const asking = store(ResearchStore).eachAsking();
    const reviews = store(ReviewReader).awaitingPerson();
    return [
      ...byStatus,
      ...store(VerdictStore).awaitingMaintainer(),
      ...Array.from(asking, ({ seq, task_id }): Found => ({ kind: "research", id: task_id, seq })),
      ...reviews.map((review): Found => ({ kind: "review", ...review })),
    ];
  }

  #title(kind: Wait["kind"], id: string): string {
    const { store } = this.#context;
    switch (kind) {
      case "question": {
        const { title, name } = store(RunStore).get(id);
        return title || name;
      }
      case "research":
        return store(ResearchStore).unanswered(id)[0]?.question ?? id;
      case "task":
      case "handover":
        return store(TaskStore).get(id).task;
      case "commit":
        return `Commit ${short(id)}`;
      case "review": {
        const { branch, commit, tree } = store(ReviewReader).row(id);
        return `Review of ${branch ?? short(commit ?? tree)}`;
      }
      case "learning":
        return store(LearningRows).get(id).row?.statement ?? id;
    }
  }
}
