import type { Child } from "hono/jsx";
import type { Calls } from "../../../../api/calls.ts";
import type { PastVerdict } from "../../../../core/gates/history.ts";
import { short } from "../../../../core/git/object.ts";
import { titleOf } from "../runs/run-parts.tsx";
import { Row, Section } from "../ui/blocks.tsx";
import { Status } from "../ui/status.tsx";
import { headline, Link, Prose } from "../ui/text.tsx";
import { type JudgedTask, peek } from "./peek.ts";

const EACH = 5;

/** Something that no agent can settle. */
interface Wait {
  need: "answer" | "approve" | "resume";
  what: string;
  text: string;
  page: string[];
}

/** The newest few of each kind. */
export async function waitsOf(
  calls: Calls,
  tasks: JudgedTask[],
  verdicts: PastVerdict[],
): Promise<Wait[]> {
  const kinds = await Promise.all([
    askingRuns(calls),
    researchQuestions(calls),
    tasksThatChangeRules(tasks),
    commitsThatChangeRules(calls, verdicts),
    proposedLearnings(calls),
    handovers(calls),
  ]);
  return kinds.flat();
}

async function askingRuns(calls: Calls): Promise<Wait[]> {
  const { items } = await calls.listRuns({ query: { status: "interrupted", limit: EACH } });
  const what = "A run has stopped to ask";
  return items.map((run) => ({ need: "answer", what, text: titleOf(run), page: ["runs", run.id] }));
}

async function researchQuestions(calls: Calls): Promise<Wait[]> {
  const { items } = await calls.listResearchQuestions({ query: { limit: EACH } });
  return items.map(({ task_id, questions }) => ({
    need: "answer",
    what: "Research could not settle this",
    text: questions[0]?.question ?? task_id,
    page: ["tasks", task_id],
  }));
}

function awaitsMaintainer(
  verdict?: Pick<PastVerdict, "awaits_approval" | "awaits_acceptance">,
): boolean {
  return !!(verdict?.awaits_approval || verdict?.awaits_acceptance);
}

function ruleChange(text: string, ...page: string[]): Wait {
  return {
    need: "approve",
    what: "It changes its tests, the gate model or the CI definitions",
    text,
    page,
  };
}

function tasksThatChangeRules(tasks: JudgedTask[]): Wait[] {
  const waiting = tasks.filter(({ standing }) => awaitsMaintainer(standing));
  return waiting.map(({ task }) => ruleChange(task.task, "tasks", task.id));
}

/** A past verdict cannot know of a later approval, so each of these is judged again. */
async function commitsThatChangeRules(calls: Calls, verdicts: PastVerdict[]): Promise<Wait[]> {
  const asked = verdicts.filter((verdict) => awaitsMaintainer(verdict) && !verdict.task_id);
  const commits = [...new Set(asked.flatMap(({ commit }) => commit ?? []))].slice(0, EACH);
  const standings = await Promise.all(commits.map((commit) => peek(calls, { commit })));
  const waiting = commits.filter((_, at) => awaitsMaintainer(standings[at]));
  return waiting.map((commit) => ruleChange(`Commit ${short(commit)}`, "commits", commit));
}

async function proposedLearnings(calls: Calls): Promise<Wait[]> {
  const { items } = await calls.listLearnings({ query: { status: "proposed", limit: EACH } });
  return items.map(({ id, row, author }) => ({
    need: "approve",
    what: `${author.name} proposed this learning`,
    text: row?.statement ?? id,
    page: ["ledger", id],
  }));
}

async function handovers(calls: Calls): Promise<Wait[]> {
  const { items } = await calls.listTasks({ query: { outcome: "handed_over", limit: EACH } });
  const what = "This task was handed over";
  return items.map(({ id, task }) => ({ need: "resume", what, text: task, page: ["tasks", id] }));
}

export function Waiting({ waits }: { waits: Wait[] }): Child {
  if (waits.length === 0) return null;
  return (
    <Section title="Waiting for a person">
      <ul class="card rows">
        {waits.map(({ need, what, text, page }) => (
          <Row
            status={<Status is={need} shape="person" />}
            title={
              <Link to={page}>
                <Prose>{headline(text)}</Prose>
              </Link>
            }
            meta={[what]}
          />
        ))}
      </ul>
    </Section>
  );
}
