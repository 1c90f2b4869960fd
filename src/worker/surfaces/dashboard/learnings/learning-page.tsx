import type { Child } from "hono/jsx";
import type { CountedLearning } from "../../../../api/learnings.ts";
import { isMaintainer } from "../../../../core/actor.ts";
import type { HistoryEntry, Learning } from "../../../../core/learnings/learning.ts";
import { isLive } from "../../../../core/learnings/transitions.ts";
import { plural } from "../../../../core/text.ts";
import { Heading, List, Row, Section } from "../ui/blocks.tsx";
import { FoldedForm, Form, Input } from "../ui/forms.tsx";
import { NeedsMaintainer } from "../ui/needs.tsx";
import { clipped, Link, Prose, Time } from "../ui/text.tsx";
import { Empty, Facts } from "../ui/values.tsx";
import { may, type Page, useVisit } from "../visit.ts";
import { learningActions } from "./actions.ts";
import { LearningFields, LearningStatus, OriginOf, REDACTED } from "./learning-parts.tsx";

export const learningPage: Page = {
  actions: learningActions,

  async view({ calls, id }) {
    const learning = await calls.getLearning({ params: { id } });
    const { row, status, citations, history } = learning;
    const statement = row?.statement ?? REDACTED;
    const body = (
      <>
        <Heading
          title={<Prose>{statement}</Prose>}
          meta={[<LearningStatus status={status} />, <code>{learning.id}</code>]}
        />
        <Changes learning={learning} />
        <div class="columns">
          <div>
            {row?.diagnosis && (
              <Section title="Why">
                <p class="card padded written">{row.diagnosis}</p>
              </Section>
            )}
            <Section title="Citations" total={citations.length}>
              <List items={citations} empty={<Empty>It cites no file.</Empty>}>
                {({ file, line, quote }) => (
                  <Row title={<code>{`${file}:${line}`}</code>}>
                    <blockquote class="excerpt code">{quote}</blockquote>
                  </Row>
                )}
              </List>
            </Section>
            <Section title="History">
              <List items={history}>{(entry) => <HistoryRow {...entry} />}</List>
            </Section>
          </div>
          <Section title="Details">
            <div class="card padded">
              <Details {...learning} />
            </div>
          </Section>
        </div>
      </>
    );
    return { title: clipped(statement, 60), body };
  },
};

function Details(learning: CountedLearning & { replaces: string[] }): Child {
  const { row, author, approved, confirmations, superseded_by, origin, loading, briefed } =
    learning;
  const facts = {
    "Replaced by": superseded_by && <Link to={["ledger", superseded_by]}>{superseded_by}</Link>,
    Replaces:
      learning.replaces.length > 0 &&
      learning.replaces.map((id) => (
        <div>
          <Link to={["ledger", id]}>{id}</Link>
        </div>
      )),
    Kind: row?.kind,
    Scope: row && <code>{row.scope}</code>,
    Confidence: row?.confidence,
    Author: `${author.name} (${author.role})`,
    Approved: approved ? "Yes" : "No, so reviewers do not get it",
    Confirmations: String(confirmations),
    Briefed: briefed === 0 ? "Never" : `At least ${plural(briefed, "time")}`,
    Loading: loading && (loading === "always" ? "Always on" : "Only where it is relevant"),
    Origin: origin && <OriginOf origin={origin} />,
    "From task": row?.source_task,
  };
  return <Facts of={facts} />;
}

function HistoryRow({ action, at, by, why, source_task }: HistoryEntry): Child {
  return (
    <Row
      title={`${by.name} ${action} it`}
      meta={[why, source_task && `in task ${source_task}`]}
      aside={<Time at={at} />}
    />
  );
}

function Changes({ learning }: { learning: Learning }): Child {
  const visit = useVisit();
  const { id, row, status, approved, superseded_by } = learning;
  const maintains = isMaintainer(visit.actor);
  const mayWithdraw =
    isLive(learning) && (maintains || (may(visit, "retractLearning") && !approved));
  const mayReplace = mayWithdraw || (maintains && status === "redacted" && !superseded_by);
  return (
    <div class="actions">
      {maintains && isLive(learning) && !approved && (
        <Form action="approve" subject={id} submit="Approve" tone="primary" />
      )}
      {!maintains && status === "proposed" && <NeedsMaintainer to="approve this" />}
      {maintains && status === "retracted" && (
        <Form action="restore" subject={id} submit="Restore" />
      )}
      {mayReplace && (
        <FoldedForm label="Supersede" action="add" subject={id} submit="Replace it" tone="primary">
          <LearningFields row={row} />
          {learning.citations.length > 0 && (
            <p class="hint">
              <Prose>{`The new row will cite nothing. To cite a file, use \`proofhouse learn add --supersedes ${id} --cite FILE:LINE\`.`}</Prose>
            </p>
          )}
        </FoldedForm>
      )}
      {mayWithdraw && (
        <FoldedForm label="Retract" action="retract" subject={id} submit="Retract it" tone="danger">
          <Input name="why" label="Reason" placeholder="Optional" />
        </FoldedForm>
      )}
      {maintains && row && (
        <FoldedForm label="Redact" action="redact" subject={id} submit="Erase it" tone="danger">
          <p>This erases the text from the ledger and its index. It cannot be undone.</p>
        </FoldedForm>
      )}
    </div>
  );
}
