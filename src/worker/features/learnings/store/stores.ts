import type { RecordContext } from "../../../platform/record/store.ts";
import { AuditStore } from "./audit.ts";
import { LedgerStore } from "./ledger.ts";
import { learningProjection } from "./projection.ts";
import { LearningStore } from "./reading.ts";
import { RecallStore } from "./recall.ts";
import { LearningRows } from "./rows.ts";
import { TermIndex } from "./term-index.ts";

export interface LearningStores {
  /** Every change to the ledger. */
  ledger: LedgerStore;
  /** Rows as a person looks them up. */
  learnings: LearningStore;
  /** The rows that bear on some work. */
  recall: RecallStore;
  ledgerAudit: AuditStore;
}

export function createLearningStores({ db, log, repo }: RecordContext): LearningStores {
  const rows = new LearningRows(db);
  const index = new TermIndex(db, rows);
  const journal = log.journal(learningProjection(db, log, rows, index));
  return {
    ledger: new LedgerStore(journal, rows, repo.slug),
    learnings: new LearningStore(db, rows, index),
    recall: new RecallStore(db, rows, index),
    ledgerAudit: new AuditStore(db, rows),
  };
}
