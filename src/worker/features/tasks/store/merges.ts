import { SERVICE } from "../../../../core/actor.ts";
import type { Delivery } from "../../../../core/ci/delivery.ts";
import type { FinishRecord } from "../../../../core/gates/finish.ts";
import type { VerdictSummary } from "../../../../core/gates/history.ts";
import type { Snapshot } from "../../../../core/git/schemas.ts";
import { type HeadEvents, HeadStore } from "../../../platform/record/heads.ts";
import { Outbox } from "../../../platform/record/outbox.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { ForgeFacts } from "../../ci/store/forge-facts.ts";
import type { GateRunEvents } from "../../gates/store/run-projection.ts";
import { TaskStore } from "./tasks.ts";

/** Each is judged again when the default branch moves. */
const MAX_WATCHED = 100;
const AWAITS_OBJECTS = "tasks-await-objects";

type Events = HeadEvents &
  GateRunEvents & { "verdict.given": VerdictSummary; "ci.delivered": Delivery };

/** Work of an unfinished task, which may by now be on the default branch. */
export interface TaskChange {
  task: string;
  snapshot: Snapshot;
  /** The trusted tip when it was sent. */
  tip: string | null;
  /** Whether the forge says that its commit was merged. */
  isMerged: boolean;
}

/** Notices when a task's change may have reached the default branch, or been verified there. */
export class MergeStore {
  static readonly calls = {
    name: "taskMerges",
    reads: ["watched"],
    updates: ["finish", "awaitObjects"],
  } as const;

  readonly #context: RecordContext;

  constructor(context: RecordContext) {
    this.#context = context;
    const isTip = (commit?: string): boolean => commit === context.store(HeadStore).trustedTip();
    context.log.listen<Events>({
      "commit.pushed": ({ data }) => isTip(data.commit) && this.#lookSoon(),
      "gate.reported": ({ data }) => isTip(data.commit) && this.#lookSoon(),
      "gate.ran": ({ data }) => data.trust === "ci" && isTip(data.commit) && this.#lookSoon(),
      "ci.delivered": ({ data }) => tellsOfMerge(data) && this.#lookSoon(),
      "verdict.given": ({ data }) => {
        // To get a verdict, its asker has uploaded the trusted tip.
        const mayHaveObjects = context.state.storage.kv.delete(AWAITS_OBJECTS);
        if (mayHaveObjects || (data.task_id && data.verified && isTip(data.commit)))
          this.#lookSoon();
      },
    });
  }

  /** The latest first. A task that neither changed a file nor ran a gate has no change of its own. */
  watched(limit = MAX_WATCHED): TaskChange[] {
    const { db, store } = this.#context;
    const rows = db.all<{ task: string; snapshot: string; tip: string | null }>(
      `SELECT task_id AS task, changes.snapshot, tip
       FROM task_changes AS changes JOIN tasks ON tasks.id = task_id
       WHERE changes.snapshot ->> 'tree' IS NOT start_tree
         OR EXISTS (SELECT 1 FROM gate_runs WHERE gate_runs.task_id = tasks.id)
       ORDER BY changes.seq DESC LIMIT ?`,
      limit,
    );
    return rows.map((row) => {
      const snapshot: Snapshot = JSON.parse(row.snapshot);
      return { ...row, snapshot, isMerged: store(ForgeFacts).of(snapshot.head ?? "").merged };
    });
  }

  /** Does nothing if someone has finished it meanwhile. */
  finish(id: string, note: string, record: FinishRecord): void {
    const tasks = this.#context.store(TaskStore);
    if (tasks.get(id).finished_at) return;
    tasks.finish(SERVICE, { id, outcome: "completed", note, record }, []);
  }

  /** With no forge token, the tip's objects come only when some checkout sends them. */
  awaitObjects(): void {
    this.#context.state.storage.kv.put(AWAITS_OBJECTS, true);
  }

  #lookSoon(): void {
    if (this.watched(1).length === 0) return;
    this.#context.store(Outbox).add({ kind: "finish-tasks", key: "default branch" });
  }
}

function tellsOfMerge(delivery: Delivery): boolean {
  const facts = "facts" in delivery ? delivery.facts : [];
  return facts.some((fact) => fact.kind === "pull-request" && fact.mergedInto !== undefined);
}
