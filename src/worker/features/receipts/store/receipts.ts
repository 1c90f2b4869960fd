import { SERVICE } from "../../../../core/actor.ts";
import { Problem } from "../../../../core/problem.ts";
import type { Envelope } from "../../../../core/receipts/dsse.ts";
import { type Statement, statementOf } from "../../../../core/receipts/statement.ts";
import type { Journal } from "../../../platform/record/event-log.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { TaskStore } from "../../tasks/store/tasks.ts";

interface ReceiptEvents {
  "receipt.issued": { task_id: string; envelope: Envelope };
}

/** A receipt is logged, so that it reads the same after a key's rotation or a restore. */
export class ReceiptStore {
  static readonly calls = {
    name: "receipts",
    reads: ["prepare"],
    updates: ["keep"],
  } as const;

  readonly #context: RecordContext;
  readonly #journal: Journal<ReceiptEvents>;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#journal = context.log.journal<ReceiptEvents>({
      "receipt.issued": ({ data }) => {
        context.db.run(
          "INSERT INTO receipts (task_id, envelope) VALUES (?, ?)",
          data.task_id,
          JSON.stringify(data.envelope),
        );
      },
    });
  }

  /** A finished task's receipt or, if it has none yet, the statement to sign for it. */
  prepare(taskId: string): { envelope: Envelope } | { statement: Statement } {
    const envelope = this.#find(taskId);
    if (envelope) return { envelope };

    const { store, log, repo } = this.#context;
    const finished = store(TaskStore).finished(taskId);
    if (!finished) {
      throw Problem.conflict(
        "task-unfinished",
        "A task gets its receipt from `proofhouse task finish`.",
      );
    }
    const head = { seq: finished.seq, hash: log.hashAt(finished.seq) ?? "" };
    return { statement: statementOf(repo.slug, finished.task, finished.record, head) };
  }

  /** Keeps a task's first receipt, and gives that one. */
  keep(taskId: string, envelope: Envelope): Envelope {
    const earlier = this.#find(taskId);
    if (!earlier) this.#journal.append("receipt.issued", SERVICE, { task_id: taskId, envelope });
    return earlier ?? envelope;
  }

  #find(taskId: string): Envelope | undefined {
    const query = "SELECT envelope FROM receipts WHERE task_id = ?";
    const row = this.#context.db.first<{ envelope: string }>(query, taskId);
    return row && JSON.parse(row.envelope);
  }
}
