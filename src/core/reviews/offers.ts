/** What the ledger is offered when a finding closes. */

import type { Offer } from "../learnings/offer.ts";
import type { Finding } from "./finding.ts";
import type { Review } from "./review.ts";

type Source = Pick<Review, "run_id" | "task_id">;

/** The statement is the finding's own words, since those are what a later one is matched with. */
export function rejectionOf(finding: Finding, why: string, review: Source): Offer {
  const statement = `Do not raise: ${finding.text}`;
  return { kind: "rejected-preference", statement, diagnosis: why, ...about(finding, review) };
}

export function lessonOf(finding: Finding, review: Source): Offer {
  const [fault] = finding.text.split(/(?<=[.!?])\s/, 1);
  const statement = `A change here had to be fixed for this: ${fault}`;
  return { kind: "fact", statement, diagnosis: finding.text, ...about(finding, review) };
}

function about(
  { id, file }: Finding,
  { run_id, task_id }: Source,
): Omit<Offer, "kind" | "statement"> {
  return {
    scope: file?.replace(/[*?[\]{},!]/g, "\\$&"),
    source_task: task_id,
    origin: { type: "review", finding_id: id, run_id: run_id ?? undefined },
  };
}
