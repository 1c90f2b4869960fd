import type { Child } from "hono/jsx";
import { hasEnded, type RunDocument } from "../../../../core/runs/document.ts";
import type { Interrupt } from "../../../../core/runs/offer.ts";
import { valueAt } from "../../../../core/runs/paths.ts";
import { Heading, List, Row, Section } from "../ui/blocks.tsx";
import { Choices, FoldedForm, Form, TextArea } from "../ui/forms.tsx";
import { NeedsMaintainer } from "../ui/needs.tsx";
import { Commit, Link, Time } from "../ui/text.tsx";
import { Command, Facts, Glance, Output } from "../ui/values.tsx";
import { LIVE_SECONDS, may, type Page, useVisit } from "../visit.ts";
import { Drafts, revisionOf } from "./drafts.tsx";
import { Budget, Scores } from "./gauges.tsx";
import { GraphPicture } from "./graph-picture.tsx";
import { NodeRuns } from "./node-runs.tsx";
import { ResumeForm, resume } from "./resume.tsx";
import { RunStatus, readable, titleOf } from "./run-parts.tsx";

const RUNNING_SECONDS = 1;

export const runPage: Page = {
  actions: {
    async answer({ calls, id }, { subject: interrupt = "", value = "", confirm }) {
      const run = await calls.getRun({ params: { id } });
      // A form loses an option's outer spaces, so the option is looked up again.
      const option = run.interrupt?.options?.find((each) => each.trim() === value);
      const answer = confirm ? confirm === "Yes" : (option ?? value);
      await calls.answerRun({ params: { id }, body: { interrupt, value: answer } });
      return { notice: "Answered. The run goes on." };
    },

    async cancel({ calls, id }) {
      await calls.cancelRun({ params: { id } });
      return { notice: "Cancelled. What it had committed is kept." };
    },

    resume,
  },

  async view(visit) {
    const run = await visit.calls.getRun({ params: { id: visit.id } });
    const revision = await revisionOf(visit, run);
    const { status, verdict, result, partial, history, started_by, started_at } = run;
    const outcome = result ?? partial;
    const meta = [<RunStatus {...run} />, verdict, started_by, <Time at={started_at} />];
    const body = (
      <>
        <Heading title={titleOf(run)} meta={meta}>
          <Controls {...run} />
        </Heading>
        <Attention {...run} />
        <div class="columns">
          <div>
            <Job {...run} />
            <Answers {...run} />
            <GraphPicture run={run} />
            {revision && <Drafts {...revision} />}
            {outcome && (
              <Section title={result ? "Result" : "Last committed state"}>
                <div class="card">
                  <Output label="Outcome">{readable(outcome)}</Output>
                </div>
              </Section>
            )}
          </div>
          <div>
            <Scores {...run} />
            <Budget {...run} />
            <About {...run} />
            {history.length > 0 && <NodeRuns {...run} />}
          </div>
        </div>
      </>
    );
    const pace = status === "running" ? RUNNING_SECONDS : LIVE_SECONDS;
    return { title: titleOf(run), body, live: status === "completed" ? undefined : pace };
  },
};

function Controls(run: RunDocument): Child {
  const { status } = run;
  const visit = useVisit();
  if (!hasEnded(status) && may(visit, "cancelRun")) {
    return <FoldedForm label="Cancel" action="cancel" submit="Cancel the run" tone="danger" />;
  }
  return status === "cancelled" && may(visit, "resumeRun") && <ResumeForm {...run} />;
}

/** Why the run is not moving, if it is not. */
function Attention(run: RunDocument): Child {
  const { id, status, executor, open, interrupt, error } = run;
  if (interrupt) return <Question {...interrupt} />;
  if (error) {
    return (
      <Glance shape="fail" title={error.code}>
        <p class="written">{error.message}</p>
        {may(useVisit(), "resumeRun") && <ResumeForm {...run} />}
      </Glance>
    );
  }
  const isUnclaimed = open.length > 0 && open.every(({ claimed }) => !claimed);
  if (status !== "running" || executor !== "pull" || !isUnclaimed) return null;
  return (
    <Glance shape="waiting" title="Waiting for a worker">
      <Command>{`proofhouse work --run ${id} --exec "claude -p"`}</Command>
    </Glance>
  );
}

function Question({ id, nodeId, kind, prompt, options = [] }: Interrupt): Child {
  const mayAnswer = may(useVisit(), "answerRun");
  return (
    <Glance shape="person" title={`${nodeId} waits for an answer`}>
      <p class="written">{prompt}</p>
      {!mayAnswer && <NeedsMaintainer to="answer" />}
      {mayAnswer && (
        <Form
          action="answer"
          subject={id}
          submit={kind === "input" ? "Answer" : undefined}
          tone="primary"
        >
          {kind === "input" && <TextArea name="value" label="Your answer" required />}
          {kind === "select" && <Choices name="value" options={options} />}
          {kind === "confirm" && <Choices name="confirm" options={["Yes", "No"]} />}
        </Form>
      )}
    </Glance>
  );
}

/** The heading has only the start of it. */
function Job(run: RunDocument): Child {
  const job = valueAt(run.input, "task");
  if (typeof job !== "string" || job === titleOf(run)) return null;
  return (
    <Section title="Job">
      <div class="card">
        <Output label="The job">{job}</Output>
      </div>
    </Section>
  );
}

function Answers({ history }: RunDocument): Child {
  const answered = history.filter(({ question }) => question !== undefined);
  if (answered.length === 0) return null;
  return (
    <Section title="Questions answered" total={answered.length}>
      <List items={answered}>
        {({ question, output, endedAt }) => (
          <Row title={<span class="written">{question}</span>} aside={<Time at={endedAt} />}>
            <p class="written">
              {output === true ? "Yes" : output === false ? "No" : readable(output)}
            </p>
          </Row>
        )}
      </List>
    </Section>
  );
}

function About({ id, origin, executor, trust, task_id, commit, warnings }: RunDocument): Child {
  const facts = {
    Id: <code>{id}</code>,
    Graph: origin,
    Executor: executor,
    Trust: trust,
    Task: task_id && <Link to={["tasks", task_id]}>{task_id}</Link>,
    Commit: commit && <Commit id={commit} />,
    Warnings: warnings.join(" "),
  };
  return (
    <Section title="Details">
      <div class="card padded">
        <Facts of={facts} />
      </div>
    </Section>
  );
}
