import type { Child } from "hono/jsx";
import type { CountedLearning } from "../../../../api/learnings.ts";
import type { Learning } from "../../../../core/learnings/learning.ts";
import { describeOrigin, type Origin } from "../../../../core/learnings/origin.ts";
import { CONFIDENCES, KINDS, type Row as LedgerRow } from "../../../../core/learnings/row.ts";
import { plural } from "../../../../core/text.ts";
import { Row } from "../ui/blocks.tsx";
import { Form, Input, Select, TextArea } from "../ui/forms.tsx";
import { Status } from "../ui/status.tsx";
import { clipped, Link, Prose, Time } from "../ui/text.tsx";
import { may, useVisit } from "../visit.ts";

export const REDACTED = "A maintainer erased this learning's text.";
const MAX_LISTED_CHARS = 500;

/** Elsewhere `active` is work under way; here it is a row in good standing. */
export function LearningStatus({ status }: Pick<Learning, "status">): Child {
  return <Status is={status} shape={status === "active" ? "pass" : undefined} />;
}

/** Where a row was drawn from, as a link if that has a page. */
export function OriginOf({ origin }: { origin: Origin }): Child {
  const run = "run_id" in origin && origin.run_id;
  if (run) return <Link to={["runs", run]}>{describeOrigin(origin)}</Link>;
  return origin.type === "rule-file" ? <code>{origin.file}</code> : describeOrigin(origin);
}

export function LearningRow({ learning }: { learning: CountedLearning }): Child {
  const { id, status, row, author, added_at, citations, confirmations, origin, briefed } = learning;
  const awaitsMe = status === "proposed" && may(useVisit(), "approveLearning");
  return (
    <Row
      id={id}
      status={<LearningStatus status={status} />}
      title={
        <Link to={["ledger", id]}>
          <Prose>{clipped(row?.statement ?? REDACTED, MAX_LISTED_CHARS)}</Prose>
        </Link>
      }
      meta={[
        row?.kind,
        row && <code>{row.scope}</code>,
        citations.length > 0 && plural(citations.length, "citation"),
        confirmations > 0 && plural(confirmations, "confirmation"),
        status === "active" && briefed === 0 && "never briefed",
        origin && (
          <>
            from <OriginOf origin={origin} />
          </>
        ),
        author.name,
        <Time at={added_at} />,
      ]}
      aside={awaitsMe && <Form action="approve" subject={id} submit="Approve" />}
    >
      {/* It is replayed with the statement, so whoever approves must have seen it. */}
      {awaitsMe && row?.diagnosis && <p class="hint">Why: {row.diagnosis}</p>}
    </Row>
  );
}

export function LearningFields({ row }: { row?: LedgerRow | null }): Child {
  const { statement, kind = "convention", scope, confidence = "medium", diagnosis } = row ?? {};
  // An imported row can have several lines, which a one-line field would run together.
  const fieldFor = (text = ""): typeof Input => (text.includes("\n") ? TextArea : Input);
  const [Statement, Diagnosis] = [fieldFor(statement), fieldFor(diagnosis)];
  return (
    <>
      {row?.source_task && <input type="hidden" name="source_task" value={row.source_task} />}
      <Statement name="statement" label="Statement" value={statement} required />
      <div class="fields">
        <Select name="kind" label="Kind" options={KINDS} value={kind} />
        <Input name="scope" label="Scope" value={scope} placeholder="global, a folder or a glob" />
        <Select name="confidence" label="Confidence" options={CONFIDENCES} value={confidence} />
      </div>
      <Diagnosis name="diagnosis" label="Why" value={diagnosis} placeholder="Optional" />
    </>
  );
}
