import type { learningOperations } from "../../../api/learnings.ts";
import { readLedger } from "../../../core/learnings/json-lines.ts";
import { addLearning } from "./add.ts";
import { auditOf } from "./audit.ts";
import { briefOf } from "./brief.ts";
import { exportLedger } from "./export.ts";
import type { Handlers } from "../../platform/handler.ts";

export const learningHandlers: Handlers<typeof learningOperations> = {
  async addLearning({ repo, actor, query, body }) {
    const addition = await addLearning(repo, actor, body);
    if (!query.similar) return addition;
    return { ...addition, similar: await repo.record.recall.similar(body.statement, addition.id) };
  },

  listLearnings: ({ repo, query }) => repo.record.learnings.list(query),
  getLearning: ({ repo, params }) => repo.record.learnings.get(params.id),
  briefLearnings: ({ repo, body }) => briefOf(repo, body),
  screenFindings: ({ repo, body }) => repo.record.recall.screen(body.findings),
  exportLearnings: ({ repo }) => exportLedger(repo),

  retractLearning: ({ repo, actor, params, body }) =>
    repo.write.ledger.change(actor, "retract", params.id, body.why),
  restoreLearning: ({ repo, actor, params }) =>
    repo.write.ledger.change(actor, "restore", params.id),
  approveLearning: ({ repo, actor, params }) =>
    repo.write.ledger.change(actor, "approve", params.id),
  redactLearning: ({ repo, actor, params }) => repo.write.ledger.change(actor, "redact", params.id),

  async importLearnings({ repo, actor, query: { dry_run }, body }) {
    const { rows, errors } = readLedger(body);
    return { ...(await repo.write.ledger.import(actor, rows, dry_run)), errors, dry_run };
  },

  async learningStats({ repo, query: { audit, tree, commit } }) {
    const counts = await repo.record.ledgerAudit.counts();
    if (!audit && !tree && !commit) return counts;
    return { ...counts, audit: await auditOf(repo, { tree, commit }) };
  },
};
