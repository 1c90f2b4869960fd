import type { Child } from "hono/jsx";
import type { Calls } from "../../../../api/calls.ts";
import type { PastVerdict } from "../../../../core/gates/history.ts";
import { short } from "../../../../core/git/object.ts";
import { RunRow } from "../runs/run-parts.tsx";
import { NoTasks, TaskRow } from "../tasks/task-parts.tsx";
import { Heading, List, Row, Section } from "../ui/blocks.tsx";
import { Commit, headline, Link, Prose, Time } from "../ui/text.tsx";
import { Empty } from "../ui/values.tsx";
import { StandingStatus } from "../verdict/standing.tsx";
import { LIVE_SECONDS, type Page } from "../visit.ts";
import { type JudgedTask, peek } from "./peek.ts";
import { Waiting, waitsOf } from "./waiting.tsx";

/** Each is judged afresh, since CI may have reported after its agent last asked. */
const MAX_JUDGED_TASKS = 6;

export const overviewPage: Page = {
  async view({ calls }) {
    const [{ repo, default_branch, trusted_tip }, active, verdicts, runs] = await Promise.all([
      calls.getRepo(),
      activeTasks(calls),
      calls.listVerdicts({ query: { limit: 8 } }),
      calls.listRuns({ query: { limit: 3 } }),
    ]);
    const waits = await waitsOf(calls, active.tasks, verdicts.items);
    const tip = trusted_tip ? (
      [<code>{default_branch}</code>, " is at ", <Commit id={trusted_tip} />]
    ) : (
      <Prose>No trusted tip yet: a maintainer's `proofhouse push` sets it.</Prose>
    );
    const noVerdicts = <Empty command="proofhouse gates check">No verdicts yet.</Empty>;
    const body = (
      <>
        <Heading title={repo} meta={[tip]} />
        <div class="columns">
          <div>
            <Waiting waits={waits} />
            <Section
              title="Active tasks"
              aside={[
                active.more && "The newest are shown · ",
                <Link to={["tasks"]}>All tasks</Link>,
              ]}
            >
              <List items={active.tasks} empty={<NoTasks>No task is under way.</NoTasks>}>
                {(judged) => <TaskRow {...judged} />}
              </List>
            </Section>
            {runs.items.length > 0 && (
              <Section title="Latest runs" aside={<Link to={["runs"]}>All runs</Link>}>
                <List items={runs.items}>{(run) => <RunRow run={run} />}</List>
              </Section>
            )}
          </div>
          <Section title="Recent verdicts">
            <List items={verdicts.items} empty={noVerdicts}>
              {(verdict) => <VerdictRow {...verdict} />}
            </List>
          </Section>
        </div>
      </>
    );
    return { title: "Overview", body, live: LIVE_SECONDS };
  },
};

async function activeTasks(calls: Calls): Promise<{ tasks: JudgedTask[]; more: boolean }> {
  const query = { outcome: "active", limit: MAX_JUDGED_TASKS } as const;
  const { items, next_cursor } = await calls.listTasks({ query });
  const judged = items.map(async (task) => ({
    task,
    standing: await peek(calls, { task: task.id }),
  }));
  return { tasks: await Promise.all(judged), more: next_cursor !== null };
}

function pageOf({ task_id, commit }: PastVerdict): string[] | undefined {
  if (task_id) return ["tasks", task_id];
  return commit ? ["commits", commit] : undefined;
}

function subjectOf({ task, commit, tree }: PastVerdict): string {
  if (task) return headline(task);
  return commit ? `Commit ${short(commit)}` : `Working copy ${short(tree ?? "")}`;
}

function VerdictRow(verdict: PastVerdict): Child {
  const page = pageOf(verdict);
  const subject = subjectOf(verdict);
  return (
    <Row
      title={page ? <Link to={page}>{subject}</Link> : subject}
      meta={[<StandingStatus of={verdict} />, verdict.by, <Time at={verdict.at} />]}
    />
  );
}
