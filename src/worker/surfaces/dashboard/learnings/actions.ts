import type { Input } from "../../../../api/calls.ts";
import type { Operations } from "../../../../api/operations.ts";
import type { Addition } from "../../../../core/learnings/learning.ts";
import { asInput } from "../fields.ts";
import { type Action, pathOf } from "../visit.ts";

type NewRow = NonNullable<Input<Operations["addLearning"]>["body"]>;

const ADDED: Record<Addition["status"], string> = {
  added: "Added to the ledger.",
  proposed: "Proposed. It is not replayed until a maintainer approves it.",
  duplicate: "The ledger already holds this learning, so nothing was added.",
};

export const learningActions = {
  /** With a subject, the new row supersedes that one. */
  async add(visit, fields) {
    const row = asInput<NewRow>(fields, ["statement", "kind", "scope", "confidence", "diagnosis"]);
    const body = { ...row, supersedes: fields.subject };
    const { id, status } = await visit.calls.addLearning({ body });
    return { notice: ADDED[status], next: pathOf(visit, "ledger", id) };
  },

  async approve({ calls }, { subject: id = "" }) {
    await calls.approveLearning({ params: { id } });
    return { notice: "Approved. Agents and reviewers now get it." };
  },

  async retract({ calls }, { subject: id = "", why }) {
    await calls.retractLearning({ params: { id }, body: { why } });
    return { notice: "Retracted. It is no longer replayed." };
  },

  async restore({ calls }, { subject: id = "" }) {
    await calls.restoreLearning({ params: { id } });
    return { notice: "Restored." };
  },

  async redact({ calls }, { subject: id = "" }) {
    await calls.redactLearning({ params: { id } });
    return { notice: "Redacted. Its text is gone for good." };
  },
} satisfies Record<string, Action>;
