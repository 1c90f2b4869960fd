import type { Child } from "hono/jsx";
import { short } from "../../../../core/git/object.ts";
import type { ReviewSummary } from "../../../../core/reviews/review.ts";
import { plural } from "../../../../core/text.ts";
import { Heading, List, Pager, Row } from "../ui/blocks.tsx";
import { Status, shapeOf } from "../ui/status.tsx";
import { Link, Time } from "../ui/text.tsx";
import { Empty } from "../ui/values.tsx";
import { LIVE_SECONDS, type Page } from "../visit.ts";

export const reviewsPage: Page = {
  async view({ calls, query: { cursor } }) {
    const { items, next_cursor } = await calls.listReviews({ query: { latest: true, cursor } });
    const empty = <Empty command='proofhouse review --exec "claude -p"'>No reviews yet.</Empty>;
    const body = (
      <>
        <Heading title="Reviews" meta={["The last round of each branch or task"]} />
        <List items={items} empty={empty}>
          {(review) => <ReviewRow {...review} />}
        </List>
        <Pager next={next_cursor} />
      </>
    );
    return { title: "Reviews", body, live: LIVE_SECONDS };
  },
};

export function titleOf(review: Pick<ReviewSummary, "branch" | "commit" | "tree">): string {
  return `Review of ${review.branch ?? short(review.commit ?? review.tree)}`;
}

export function ReviewRow(review: ReviewSummary): Child {
  const { id, status, round, files, blocking, started_by, started_at } = review;
  return (
    <Row
      status={
        <Status is={status === "changes-requested" ? "to fix" : status} shape={shapeOf(status)} />
      }
      title={<Link to={["reviews", id]}>{titleOf(review)}</Link>}
      meta={[
        `round ${round}`,
        plural(files, "file"),
        blocking > 0 && plural(blocking, "open finding"),
        started_by,
      ]}
      aside={<Time at={started_at} />}
    />
  );
}
