import type { Child } from "hono/jsx";
import type { Calls } from "../../../../api/calls.ts";
import type { PastVerdict } from "../../../../core/gates/history.ts";
import type { Task } from "../../../../core/gates/task.ts";
import { short } from "../../../../core/git/object.ts";
import { Problem } from "../../../../core/problem.ts";
import { FlakyTests } from "../gates/tests.tsx";
import { RunRow } from "../runs/run-parts.tsx";
import { NoTasks, TaskRow } from "../tasks/task-parts.tsx";
import { Heading, List, Row, Section } from "../ui/blocks.tsx";
import { Commit, headline, Link, Prose, Time } from "../ui/text.tsx";
import { Empty } from "../ui/values.tsx";
import { type Standing, StandingStatus, standingOf } from "../verdict/standing.tsx";
import { LIVE_SECONDS, type Page } from "../visit.ts";
import { Month } from "./month.tsx";
import { Waits } from "./waiting.tsx";

/** Each is judged afresh, since CI may have reported after its agent last asked. */
const MAX_JUDGED_TASKS = 6;
const MAX_WAITS_SHOWN = 8;

interface JudgedTask {
  task: Task;
  standing?: Standing;
}

export const overviewPage: Page = {
  async view({ calls }) {
    const [about, digest, waits, flaky, active, verdicts, runs] = await Promise.all([
      calls.getRepo(),
      calls.getDigest({ query: {} }),
      calls.listWaits({ query: { limit: MAX_WAITS_SHOWN } }),
      calls.listFlakyTests({ query: { limit: 3 } }),
      activeTasks(calls),
      calls.listVerdicts({ query: { limit: 8 } }),
      calls.listRuns({ query: { limit: 3 } }),
    ]);
    const { repo, default_branch, trusted_tip } = about;
    const tip = trusted_tip ? (
      [<code>{default_branch}</code>, " is at ", <Commit id={trusted_tip} />]
    ) : (
      <Prose>No trusted tip yet: a maintainer's `proofhouse push` sets it.</Prose>
    );
    const noVerdicts = <Empty command="proofhouse gates check">No verdicts yet.</Empty>;
    const body = (
      <>
        <Heading title={repo} meta={[tip]} />
        <Month {...digest} />
        <div class="columns">
          <div>
            {waits.total > 0 && (
              <Section
                title="Waiting for a person"
                total={waits.total}
                aside={waits.next_cursor && <Link to={["waiting"]}>All that waits</Link>}
              >
                <Waits items={waits.items} />
              </Section>
            )}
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
          <div>
            <FlakyTests items={flaky.items} />
            <Section title="Recent verdicts">
              <List items={verdicts.items} empty={noVerdicts}>
                {(verdict) => <VerdictRow {...verdict} />}
              </List>
            </Section>
          </div>
        </div>
      </>
    );
    return { title: "Overview", body, live: LIVE_SECONDS };
  },
};

async function activeTasks(calls: Calls): Promise<{ tasks: JudgedTask[]; more: boolean }> {
  const query = { outcome: "active", limit: MAX_JUDGED_TASKS } as const;
  const [{ items, next_cursor }, asking] = await Promise.all([
    calls.listTasks({ query }),
    calls.listResearchQuestions({ query: {} }),
  ]);
  const judged = items.map(async (task): Promise<JudgedTask> => {
    try {
      const completion = await calls.judgeCompletion({ query: { task: task.id, peek: true } });
      const isAsking = asking.items.some(({ task_id }) => task_id === task.id);
      return { task, standing: standingOf(completion, isAsking) };
    } catch (error) {
      // One that cannot be judged must not take the overview with it. Its own page says why.
      if (error instanceof Problem) return { task };
      throw error;
    }
  });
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
