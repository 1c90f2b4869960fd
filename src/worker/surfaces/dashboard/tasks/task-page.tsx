import type { Child } from "hono/jsx";
import type { FinishRecord } from "../../../../core/gates/finish.ts";
import type { Task } from "../../../../core/gates/task.ts";
import { tolerate } from "../../../../core/problem.ts";
import { ReviewRow } from "../reviews/reviews-page.tsx";
import { RunRow } from "../runs/run-parts.tsx";
import { Heading, List, Meta, Section } from "../ui/blocks.tsx";
import { Status } from "../ui/status.tsx";
import { Commit, headline, Outside, Time } from "../ui/text.tsx";
import { Command, Facts, Glance, Paths } from "../ui/values.tsx";
import { diffsFor, Verdict, verdictActions } from "../verdict/verdict.tsx";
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
    const [task, completion, research, runs, reviews] = await Promise.all([
      calls.getTask({ params: { id } }),
      calls.judgeCompletion({ query: { task: id, peek: true } }),
      calls.getResearch({ params: { id } }).catch(tolerate("sources-missing")),
      calls.listRuns({ query: { task: id, limit: 5 } }),
      calls.listReviews({ query: { task: id, limit: 3 } }),
    ]);
    const { finished_on: finish } = task;
    const title = headline(task.task);
    const meta = [<Outcome {...task} />, ...metaOf(task), <Time at={task.started_at} />];
    const verdict = (
      <Verdict
        of={completion}
        diffs={await diffsFor(calls, completion)}
        aside={<About {...task} />}
        isAsking={!finish && !!research?.unanswered.length}
      >
        <Research of={research} isOpen={!finish} />
        {reviews.items.length > 0 && (
          <Section title="Latest reviews">
            <List items={reviews.items}>{(review) => <ReviewRow {...review} />}</List>
          </Section>
        )}
        {runs.items.length > 0 && (
          <Section title="Latest runs">
            <List items={runs.items}>{(run) => <RunRow run={run} />}</List>
          </Section>
        )}
      </Verdict>
    );
    const body = (
      <>
        <Heading title={title} meta={meta} />
        {finish && <Finish task={task} finish={finish} />}
        {finish && <h2 class="divider">The same files, by today's evidence</h2>}
        {verdict}
      </>
    );
    return { title, body, live: LIVE_SECONDS };
  },
};

/** What its receipt says, which nothing later can change. */
function Finish({ task, finish }: { task: Task; finish: FinishRecord }): Child {
  const { outcome, verified } = task;
  const gates = finish.gates.filter(({ required }) => required);
  const title = verified
    ? "It finished verified"
    : `It finished ${outcome === "completed" ? "unverified" : `as ${outcome}`}`;
  return (
    <Glance id="finish" shape={verified ? "pass" : "waiting"} title={title}>
      <Meta
        items={gates.map(({ id, status }) => (
          <>
            <Status is={status} /> {id}
          </>
        ))}
      />
      {finish.doubts.map((doubt) => (
        <p>{doubt}</p>
      ))}
    </Glance>
  );
}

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
