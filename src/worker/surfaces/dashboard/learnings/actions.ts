import type { Input } from "../../../../api/calls.ts";
import type { Operations } from "../../../../api/operations.ts";
import type { Addition } from "../../../../core/learnings/learning.ts";
import { asInput } from "../fields.ts";
import { type Action, type Done, pathOf } from "../visit.ts";

type NewRow = NonNullable<Input<Operations["addLearning"]>["body"]>;

const ROW_FIELDS = [
  "statement",
  "kind",
  "scope",
  "confidence",
  "diagnosis",
  "source_task",
] as const;

function outcomeOf({ status, existing }: Addition, isSuperseding: boolean): Done {
  if (status === "added") return { notice: "Added to the ledger." };
  if (status === "proposed") {
    return { notice: "Proposed. It is not replayed until a maintainer approves it." };
  }
  if (existing !== "active" && existing !== "proposed") {
    const notice = `Nothing changed: these are the words of this ${existing} row, which agents do not get.`;
    return { notice, surprising: true };
  }
  const notice = isSuperseding
    ? "The old row is retired. This row already had the new words, and takes its place."
    : "The ledger already holds this learning, so nothing was added.";
  return { notice, surprising: true };
}

export const learningActions = {
  /** With a subject, the new row supersedes that one. */
  async add(visit, fields) {
    const row = asInput<NewRow>(fields, ROW_FIELDS);
    const supersedes = fields.subject;
    const addition = await visit.calls.addLearning({ body: { ...row, supersedes } });
    const next = pathOf(visit, "ledger", addition.id);
    return { ...outcomeOf(addition, supersedes !== undefined), next };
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
