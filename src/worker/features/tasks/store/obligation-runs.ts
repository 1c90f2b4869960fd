import type { Actor } from "../../../../core/actor.ts";
import type { ObligationRun } from "../../../../core/gates/obligations.ts";
import type { Snapshot } from "../../../../core/git/schemas.ts";
import type { Journal } from "../../../platform/record/event-log.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { TaskStore } from "./tasks.ts";

export interface Evidence {
  task_id: string;
  tree: string;
  command: string;
  exit: number;
  covers: { obligation: string; hash: string }[];
}

interface EvidenceEvents {
  "task.evidence": Evidence;
}

/** The commands that tasks ran to discharge their obligations. */
export class ObligationRunStore {
  static readonly calls = {
    name: "obligationRuns",
    writes: ["record"],
  } as const;

  readonly #context: RecordContext;
  readonly #journal: Journal<EvidenceEvents>;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#journal = context.log.journal<EvidenceEvents>({
      "task.evidence": ({ seq, data: { task_id, command, exit, covers } }) => {
        for (const { obligation, hash } of covers) {
          context.db.run(
            `INSERT OR REPLACE INTO obligation_runs (task_id, obligation, hash, seq, command, exit)
       VALUES (?, ?, ?, ?, ?, ?)`,
            task_id,
            obligation,
            hash,
            seq,
            command,
            exit,
          );
        }
      },
    });
  }

  record(actor: Actor, evidence: Evidence, snapshot: Snapshot, output?: string): void {
    this.#context.store(TaskStore).sendSnapshot(actor, evidence.task_id, snapshot);
    this.#journal.append("task.evidence", actor, evidence, output);
  }

  /** For each obligation, the run at its hash or, failing that, the latest. */
  of(task: string, hashes: ReadonlyMap<string, string>): Map<string, ObligationRun> {
    const rows = this.#context.db.each<ObligationRun & { obligation: string }>(
      "SELECT obligation, hash, command, exit FROM obligation_runs WHERE task_id = ? ORDER BY seq",
      task,
    );
    const runs = new Map<string, ObligationRun>();
    for (const { obligation, ...run } of rows) {
      const held = runs.get(obligation);
      if (!held || held.hash !== hashes.get(obligation)) runs.set(obligation, run);
    }
    return runs;
  }
}
