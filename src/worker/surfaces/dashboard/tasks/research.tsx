import type { Child } from "hono/jsx";
import { short } from "../../../../core/git/object.ts";
import type { Source } from "../../../../core/research/submission.ts";
import type { Attempt, TaskResearch } from "../../../../core/research/task-research.ts";
import { isFailure, type Origin, type SourceVerdict } from "../../../../core/research/verdict.ts";
import { plural } from "../../../../core/text.ts";
import { FoldedRow, List, Meta, Row, Section } from "../ui/blocks.tsx";
import { FoldedForm, TextArea } from "../ui/forms.tsx";
import { NeedsMaintainer } from "../ui/needs.tsx";
import { Status } from "../ui/status.tsx";
import { clipped, Outside, Prose } from "../ui/text.tsx";
import { Empty } from "../ui/values.tsx";
import { may, useVisit } from "../visit.ts";

const ORIGINS: Record<Origin, string> = {
  git: "checked against git",
  server: "read from the forge",
  trusted: "registered by the team",
  caller: "the agent's own text",
};

const WORDINGS = {
  judged: "The agent's wording, which a judge found supported",
  unchecked: "The agent's wording, unchecked",
};

type Gap = TaskResearch["gaps"][number];

export function Research(props: { of: TaskResearch | undefined; isOpen: boolean }): Child {
  const { of: research, isOpen } = props;
  if (!research) return null;
  const { gaps, latest, attempts_left, origin } = research;
  const aside = `Gaps: ${ORIGINS[origin]} · ${plural(attempts_left, "attempt")} left`;
  return (
    <Section title="Research" total={gaps.length} aside={aside}>
      <div class="stack">
        <List items={gaps} empty={<Empty>This task has no gaps to close.</Empty>}>
          {(gap) => <GapRow gap={gap} research={research} isOpen={isOpen} />}
        </List>
        {!latest && gaps.length > 0 && (
          <Empty command="proofhouse research prompt">No findings have been submitted.</Empty>
        )}
        <Sources {...research} />
      </div>
    </Section>
  );
}

function GapRow(props: { gap: Gap; research: TaskResearch; isOpen: boolean }): Child {
  const { gap, research, isOpen } = props;
  const { latest, entries } = research;
  const judged = latest?.verdict.gaps.find(({ id }) => id === gap.id);
  const answers = entries.filter((entry) => entry.gap === gap.id);
  const mayAnswer = isOpen && gap.status === "open" && may(useVisit(), "answerGap");
  const isAsked = isOpen && research.unanswered.some((question) => question.gap === gap.id);
  return (
    <Row
      id={`gap-${gap.id}`}
      status={<Status is={gap.status} />}
      title={gap.text || gap.id}
      aside={
        gap.cue && (
          <span class="tag" title={gap.cue}>
            strict
          </span>
        )
      }
    >
      <Meta items={[gap.id, gap.severity, gap.category, judged?.reason?.replaceAll("_", " ")]} />
      {gap.sentences?.map((sentence) => (
        <blockquote class="excerpt">{sentence}</blockquote>
      ))}
      {judged?.hint && (
        <p class="hint">
          <Prose>{judged.hint}</Prose>
        </p>
      )}
      {latest && (
        <Findings attempt={latest} sources={judged?.sources ?? []} support={gap.support} />
      )}
      {answers.map(({ text, author }) => (
        <div class="finding">
          <p class="written">{text}</p>
          <Meta items={[<Status is="answer" shape="person" />, author]} />
        </div>
      ))}
      {isAsked && !mayAnswer && <NeedsMaintainer to="answer" />}
      {mayAnswer && (
        <FoldedForm
          label="Answer"
          action="answer"
          subject={gap.id}
          submit="Add as a source"
          tone="primary"
        >
          <TextArea
            name="answer"
            label="Your answer"
            hint="The agent can then quote it."
            required
          />
        </FoldedForm>
      )}
    </Row>
  );
}

/** Each source's pointer, `/findings/F/sources/S`, says which answer it was given for. */
function Findings(props: {
  attempt: Attempt;
  sources: SourceVerdict[];
  support: Gap["support"];
}): Child {
  const { attempt, sources, support = "unchecked" } = props;
  const placeIn = ({ pointer }: SourceVerdict, part: number): number =>
    Number(pointer.split("/").at(part));
  const byFinding = Map.groupBy(sources, (source) => placeIn(source, -3));
  return [...byFinding].map(([position, verdicts]) => {
    const finding = attempt.research.findings[position];
    return (
      <div class="finding">
        {support !== "quoted" && (
          <p class="written">
            <span class="muted">{WORDINGS[support]}: </span>
            {finding?.answer}
          </p>
        )}
        {verdicts.map((verdict) => (
          <Citation verdict={verdict} source={finding?.sources[placeIn(verdict, -1)]} />
        ))}
      </div>
    );
  });
}

function Citation({ verdict, source }: { verdict: SourceVerdict; source?: Source }): Child {
  if (!source) return null;
  if (source.label === "inference") {
    return <Meta items={[<Status is="inference" />, source.rationale]} />;
  }
  const { code, origin, hint, excerpt } = verdict;
  const failed = isFailure(verdict);
  const shape = failed && code !== "unavailable" ? "fail" : undefined;
  const kind = source.label === "repo" ? "excerpt code" : "excerpt";
  return (
    <figure class="citation">
      <figcaption>
        <Meta
          items={[
            <Status is={code} shape={shape} />,
            <code>{placeOf(source, verdict)}</code>,
            ORIGINS[origin],
          ]}
        />
      </figcaption>
      {failed && (
        <p class="hint">
          Claimed: “{source.quote}”. {hint}
        </p>
      )}
      {excerpt && <blockquote class={kind}>{highlighted(excerpt, verdict.match)}</blockquote>}
    </figure>
  );
}

function placeOf(source: Exclude<Source, { label: "inference" }>, { line }: SourceVerdict): string {
  if ("ref" in source) return source.ref;
  return "commit" in source ? short(source.commit) : `${source.file}:${line ?? source.line}`;
}

/** The service says what matched, as the source spells it. Nothing is matched again here. */
function highlighted(excerpt: string, match: string | undefined): Child {
  const start = match ? excerpt.indexOf(match) : -1;
  if (!match || start < 0) return excerpt;
  return [excerpt.slice(0, start), <mark>{match}</mark>, excerpt.slice(start + match.length)];
}

const MAX_SOURCES_SHOWN = 50;
const MAX_SOURCE_CHARS = 2000;

function Sources({ entries }: TaskResearch): Child {
  const shown = entries.slice(0, MAX_SOURCES_SHOWN);
  const summary =
    shown.length < entries.length ? `The first ${shown.length} are shown.` : undefined;
  if (entries.length === 0) return null;
  return (
    <ul class="card rows">
      <FoldedRow
        id="sources"
        title={`${plural(entries.length, "source")} that can be quoted`}
        summary={summary}
      >
        {shown.map(({ kind, origin, id, key, url, title, text, author }) => (
          <figure class="citation">
            <figcaption>
              <Meta
                items={[
                  kind,
                  key ?? id,
                  title,
                  author,
                  url && <Outside url={url} />,
                  ORIGINS[origin],
                ]}
              />
            </figcaption>
            {text && <blockquote class="excerpt">{clipped(text, MAX_SOURCE_CHARS)}</blockquote>}
          </figure>
        ))}
      </FoldedRow>
    </ul>
  );
}
