import type { Child } from "hono/jsx";
import { listed } from "../../../../core/gates/wording.ts";
import { blocks, type Review } from "../../../../core/reviews/review.ts";
import { plural } from "../../../../core/text.ts";
import { Heading, Pager, Section } from "../ui/blocks.tsx";
import { shapeOf } from "../ui/status.tsx";
import { Commit, Link, Prose, Time } from "../ui/text.tsx";
import { Glance } from "../ui/values.tsx";
import { LIVE_SECONDS, type Page } from "../visit.ts";
import { FindingCard, ReviewedFile } from "./reviewed-file.tsx";
import { titleOf } from "./reviews-page.tsx";

export const reviewPage: Page = {
  actions: {
    async decline({ calls }, { subject: id = "", why = "" }) {
      const { findings } = await calls.declineFinding({ params: { id }, body: { why } });
      const isClosed = findings.some((finding) => finding.id === id && finding.status !== "open");
      if (isClosed) return { notice: "Declined. Reviewers are told not to raise it again." };
      return { notice: "It stays open. The next round will weigh your answer.", surprising: true };
    },
  },

  async view({ calls, id, query: { cursor } }) {
    const [review, diff] = await Promise.all([
      calls.getReview({ params: { id } }),
      calls.getReviewDiff({ params: { id }, query: { cursor } }),
    ]);
    const { round, trust, commit, task_id, run_id, started_by, started_at, findings } = review;
    const unplaced = findings.filter(({ file }) => file === null);
    const meta = [
      `round ${round}`,
      <span class="tag">{trust}</span>,
      commit ? <Commit id={commit} /> : "with uncommitted edits",
      task_id && <Link to={["tasks", task_id]}>Its task</Link>,
      run_id && <Link to={["runs", run_id]}>Its run</Link>,
      started_by,
      <Time at={started_at} />,
    ];
    const body = (
      <>
        <Heading title={titleOf(review)} meta={meta} />
        <Summary {...review} />
        {unplaced.length > 0 && (
          <Section title="Findings with no place" total={unplaced.length}>
            <div class="card">
              {unplaced.map((finding) => (
                <FindingCard {...finding} />
              ))}
            </div>
          </Section>
        )}
        <Section title="Files" total={review.files}>
          <div class="stack">
            {diff.items.map((file) => (
              <ReviewedFile diff={file} findings={findings.filter((it) => it.file === file.file)} />
            ))}
          </div>
        </Section>
        <Pager next={diff.next_cursor} />
      </>
    );
    const live = review.status === "running" ? LIVE_SECONDS : undefined;
    return { title: titleOf(review), body, live };
  },
};

function Summary({ status, findings, unreviewed, left_out, error, awaits_person }: Review): Child {
  const titles = {
    running: "Under way",
    approved: "Approved",
    "changes-requested": `Changes requested: ${plural(findings.filter(blocks).length, "finding")} to fix`,
    unavailable: "Not reviewed",
  };
  const leftOut = left_out.map(({ file, why }) => `${file} (${why})`);
  return (
    <Glance shape={shapeOf(status)} title={titles[status]}>
      {awaits_person && <p>Its rounds have run out, so what is open waits for a person.</p>}
      {status !== "running" && unreviewed.length > 0 && <p>Unreviewed: {listed(unreviewed)}.</p>}
      {leftOut.length > 0 && <p>Left out: {listed(leftOut)}.</p>}
      {error && (
        <p>
          <Prose>{error}</Prose>
        </p>
      )}
    </Glance>
  );
}
