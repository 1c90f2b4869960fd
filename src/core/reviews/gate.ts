import { type CheckOutcome, START_REVIEW } from "../check.ts";
import { listed } from "../gates/wording.ts";
import { plural } from "../text.ts";
import { blocks, placeOf, type Review } from "./review.ts";

const START_HOSTED = "proofhouse review --hosted";

/**
 * A change's standing from the reviews of its content, newest first, or else from `earlier`, the
 * branch's or task's last. As with a gate's runs, `ci` outranks `local`, then the latest decides.
 */
export function changeReviewOutcome(
  reviews: readonly Review[],
  earlier: Pick<Review, "id" | "trust" | "executor"> | undefined,
): CheckOutcome | undefined {
  const judged = reviews.filter(
    ({ status }) => status === "approved" || status === "changes-requested",
  );
  const review = judged.find(({ trust }) => trust === "ci") ?? judged[0] ?? reviews[0];
  if (review) return outcomeOf(review);
  if (!earlier) return undefined;
  const reason = `the change has been edited since review ${earlier.id}`;
  return { status: "stale", trust: earlier.trust, reason, remediation: again(earlier) };
}

function outcomeOf(review: Review): CheckOutcome {
  const { id, trust, findings, unreviewed, error } = review;
  switch (review.status) {
    case "approved": {
      const reason = `review ${id} approved this content`;
      return { status: "pass", trust, reason, remediation: START_HOSTED };
    }
    case "changes-requested": {
      const open = findings.filter(blocks);
      const reason = `review ${id} has ${plural(open.length, "open finding")}: ${listed(open.map(placeOf))}`;
      const remediation = `proofhouse review show ${id}`;
      return { status: "fail", trust, reason, remediation, findings: open };
    }
    case "running":
      return {
        status: "queued",
        trust,
        reason: `review ${id} is under way`,
        remediation: again(review),
      };
    case "unavailable": {
      const reason = `review ${id} left ${plural(unreviewed.length, "file")} unreviewed. ${error ?? ""}`;
      return { status: "unknown", trust, reason: reason.trim(), remediation: again(review) };
    }
  }
}

function again({ executor }: Pick<Review, "executor">): string {
  return executor === "hosted" ? START_HOSTED : START_REVIEW;
}
