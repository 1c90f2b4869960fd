import type { Child } from "hono/jsx";
import type { DiffRow } from "../../../../core/reviews/diff.ts";
import { type FileDiff, isAt } from "../../../../core/reviews/display.ts";
import type { Finding } from "../../../../core/reviews/finding.ts";
import { isOpen } from "../../../../core/reviews/review.ts";
import { Meta } from "../ui/blocks.tsx";
import { FoldedForm, Input } from "../ui/forms.tsx";
import { Status } from "../ui/status.tsx";
import { Prose } from "../ui/text.tsx";
import { may, useVisit } from "../visit.ts";

const OMISSIONS = {
  unavailable: "Its lines are not held.",
  "too-long": "Only the lines near its findings are shown.",
};

/** A file's diff, with each finding under its line. */
export function ReviewedFile({ diff, findings }: { diff: FileDiff; findings: Finding[] }): Child {
  const { file, from, change, hunks, omitted } = diff;
  const rows = hunks.flat();
  const adrift = findings.filter((finding) => !rows.some((row) => isAt(finding, row)));
  const cards = (some: Finding[]): Child => some.map((finding) => <FindingCard {...finding} />);
  return (
    <div class="card reviewed">
      <Meta
        items={[
          <code>{file}</code>,
          from ? `renamed from ${from}` : change,
          omitted && OMISSIONS[omitted],
        ]}
      />
      {cards(adrift)}
      {hunks.map((hunk) => (
        <div class="hunk">
          {hunk.map((row) => [<Line {...row} />, cards(findings.filter((it) => isAt(it, row)))])}
        </div>
      ))}
    </div>
  );
}

function Line({ before, after, text }: DiffRow): Child {
  const [Tag, sign] = !before
    ? (["ins", "+"] as const)
    : !after
      ? (["del", "-"] as const)
      : (["div", " "] as const);
  return (
    <Tag class="line-of-code">
      <span class="muted">{after ?? before}</span>
      <span>{`${sign} ${text}`}</span>
    </Tag>
  );
}

export function FindingCard(finding: Finding): Child {
  const { id, status, severity, text, suggestion, why, answer, round } = finding;
  return (
    <div id={id} class="review-finding">
      <Meta
        items={[
          <Status is={isOpen(finding) ? severity : status} />,
          `round ${round}`,
          <code>{id}</code>,
        ]}
      />
      <p class="written">
        <Prose>{text}</Prose>
      </p>
      {suggestion && (
        <p class="hint">
          Suggestion: <Prose>{suggestion}</Prose>
        </p>
      )}
      {answer && (
        <p class="hint">
          {answer.by} declined it: <q>{answer.why}</q>
        </p>
      )}
      {why && why !== answer?.why && (
        <p class="hint">
          Why {status}: <Prose>{why}</Prose>
        </p>
      )}
      {isOpen(finding) && may(useVisit(), "declineFinding") && (
        <FoldedForm label="Decline" action="decline" subject={id} submit="Decline it">
          <Input name="why" label="Reason" required />
        </FoldedForm>
      )}
    </div>
  );
}
