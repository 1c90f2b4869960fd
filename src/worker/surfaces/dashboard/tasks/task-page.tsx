import type { Child } from "hono/jsx";
import type { Task } from "../../../../core/gates/task.ts";
import { tolerate } from "../../../../core/problem.ts";
import { RunRow } from "../runs/run-parts.tsx";
import { Heading, List, Section } from "../ui/blocks.tsx";
import { Commit, headline, Outside, Time } from "../ui/text.tsx";
import { Command, Facts, Paths } from "../ui/values.tsx";
import { harnessDiffs } from "../verdict/harness.tsx";
import { Verdict, verdictActions } from "../verdict/verdict.tsx";
import { LIVE_SECONDS, type Page } from "../visit.ts";
import { Research } from "./research.tsx";
import { metaOf, Outcome } from "./task-parts.tsx";

export const taskPage: Page = {
  actions: {
    ...verdictActions,

    async answer({ calls, id }, { subject: gap, answer = "" }) {
      await calls.answerGap({ params: { id }, body: { gap, answer } });
      return { notice: "Your answer is now a source, and the agent may try again." };
    },
  },

  async view({ calls, id }) {
    const [task, completion, research, runs] = await Promise.all([
      calls.getTask({ params: { id } }),
      calls.judgeCompletion({ query: { task: id, peek: true } }),
      calls.getResearch({ params: { id } }).catch(tolerate("sources-missing")),
      calls.listRuns({ query: { task: id, limit: 5 } }),
    ]);
    const title = headline(task.task);
    const meta = [<Outcome {...task} />, ...metaOf(task), <Time at={task.started_at} />];
    const body = (
      <>
        <Heading title={title} meta={meta} />
        <Verdict
          of={completion}
          diffs={await harnessDiffs(calls, completion)}
          aside={<About {...task} />}
        >
          <Research of={research} />
          {runs.items.length > 0 && (
            <Section title="Latest runs">
              <List items={runs.items}>{(run) => <RunRow run={run} />}</List>
            </Section>
          )}
        </Verdict>
      </>
    );
    return { title, body, live: LIVE_SECONDS };
  },
};

function About(task: Task): Child {
  const { id, issue, head, scope, note, left_unverified, finished_at } = task;
  const facts = {
    Id: <code>{id}</code>,
    Issue: issue && <Outside url={issue} />,
    "Began at": head && <Commit id={head} />,
    Scope: scope.length > 0 && <Paths paths={scope} />,
    Finished: finished_at && <Time at={finished_at} />,
    Receipt: finished_at && <Command>{`proofhouse receipt show ${id}`}</Command>,
    Note: note,
    "Stopped short": left_unverified,
  };
  return (
    <Section title="Task">
      <div class="card padded stack">
        {headline(task.task) !== task.task && <p class="written">{task.task}</p>}
        <Facts of={facts} />
      </div>
    </Section>
  );
}
