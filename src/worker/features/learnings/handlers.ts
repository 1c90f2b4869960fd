import type { learningOperations } from "../../../api/learnings.ts";
import { readLedger } from "../../../core/learnings/json-lines.ts";
import type { Handlers } from "../../platform/handler.ts";
import { addLearning } from "./add.ts";
import { auditOf } from "./audit.ts";
import { briefOf } from "./brief.ts";
import { exportLedger } from "./export.ts";
import { importRuleFiles } from "./import-rules.ts";
import { meaningsOf } from "./meaning.ts";
import { redactLearning } from "./redact.ts";
import { screenFindings } from "./screen.ts";
import { AuditStore } from "./store/audit.ts";
import { LedgerStore } from "./store/ledger.ts";
import { LearningStore } from "./store/reading.ts";
import { RecallStore } from "./store/recall.ts";
import { VectorStore } from "./store/vectors.ts";

export const learningHandlers: Handlers<typeof learningOperations> = {
  async addLearning({ repo, actor, query, body }) {
    const addition = await addLearning(repo, actor, body);
    if (!query.similar) return addition;
    const embedder = await repo.read(VectorStore).embedder();
    const [meaning] = (embedder && (await meaningsOf(repo, embedder, [body.statement]))) ?? [];
    const similar = await repo.read(RecallStore).similar(body.statement, addition.id, meaning);
    return { ...addition, similar };
  },

  listLearnings: ({ repo, query }) => repo.read(LearningStore).list(query),
  getLearning: ({ repo, params }) => repo.read(LearningStore).get(params.id),
  briefLearnings: ({ repo, body }) => briefOf(repo, body),
  screenFindings: ({ repo, body }) => screenFindings(repo, body.findings),
  listLearningScopes: async ({ repo }) => ({ items: await repo.read(RecallStore).scopes() }),
  exportLearnings: ({ repo }) => exportLedger(repo),

  retractLearning: ({ repo, actor, params, body }) =>
    repo.write(LedgerStore).change(actor, "retract", params.id, body.why),
  restoreLearning: ({ repo, actor, params }) =>
    repo.write(LedgerStore).change(actor, "restore", params.id),
  approveLearning: ({ repo, actor, params }) =>
    repo.write(LedgerStore).change(actor, "approve", params.id),
  redactLearning: ({ repo, actor, params }) => redactLearning(repo, actor, params.id),

  async importLearnings({ repo, actor, query: { dry_run }, body }) {
    const { rows, errors } = readLedger(body);
    return { ...(await repo.write(LedgerStore).import(actor, rows, dry_run)), errors, dry_run };
  },

  async importRuleFiles({ repo, actor, query: { dry_run }, body }) {
    return { files: await importRuleFiles(repo, actor, { ...body, dryRun: dry_run }), dry_run };
  },

  async learningStats({ repo, query: { audit, tree, commit } }) {
    const counts = await repo.read(AuditStore).counts();
    if (!audit && !tree && !commit) return counts;
    return { ...counts, audit: await auditOf(repo, { tree, commit }) };
  },
};
