import type { Review } from "../../core/reviews/review.ts";
import { reviewOperations } from "../reviews.ts";
import { commitField, idField } from "./fields.ts";
import { defineTool } from "./tool.ts";

const { declineFinding, getReview, startReview } = reviewOperations;
const { task_id, branch, base, executor } = startReview.body.shape;

export const reviewTools = {
  start_review: defineTool(
    { commit: commitField.optional(), task_id, branch, base, executor },
    {
      description:
        "Have the change in a commit, or a task's last snapshot, reviewed. Content that was already reviewed gets its recorded review. While the status is `running`, follow it with get_review; unless it is hosted, its run waits for another agent to work it with claim_node.",
      operation: startReview,
      readOnly: false,
      run: async (calls, body) => digestOf(await calls.startReview({ body })),
    },
  ),

  get_review: defineTool(
    { review_id: idField },
    {
      description:
        "Get a review's status and findings. Only `approved` passes: fix or decline each open finding that is blocking or major, then call start_review again.",
      operation: getReview,
      readOnly: true,
      run: async (calls, { review_id: id }) => digestOf(await calls.getReview({ params: { id } })),
    },
  ),

  decline_finding: defineTool(
    { finding_id: idField, why: declineFinding.body.shape.why },
    {
      description:
        "Say why a review's finding is wrong. It stays open until the next round's reviewer agrees, or a person closes it.",
      operation: declineFinding,
      readOnly: false,
      // A model is speaking, whoever's token it holds.
      run: async (calls, { finding_id: id, why }) =>
        digestOf(await calls.declineFinding({ params: { id }, body: { why, propose: true } })),
    },
  ),
};

function digestOf({ id, status, round, run_id, error, findings, unreviewed }: Review): object {
  return { id, status, round, run_id, error, findings, unreviewed };
}
