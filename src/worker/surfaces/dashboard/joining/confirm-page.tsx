import type { Context } from "hono";
import type { Child } from "hono/jsx";
import type { AnyInput } from "../../../../api/calls.ts";
import { type OperationName, operations } from "../../../../api/operations.ts";
import { approvalSubject, type ConfirmationRequest } from "../../../../api/sessions.ts";
import { isMaintainer } from "../../../../core/actor.ts";
import { Problem, tolerate } from "../../../../core/problem.ts";
import type { RepoIdentity } from "../../../platform/durable-objects.ts";
import {
  getConfirmation,
  type HeldConfirmation,
  moveConfirmation,
  type Outcome,
} from "../../../platform/registry/confirmations.ts";
import type { HonoEnv } from "../../http/hono-env.ts";
import { Heading, Section } from "../ui/blocks.tsx";
import { Form } from "../ui/forms.tsx";
import { Prose } from "../ui/text.tsx";
import { Output } from "../ui/values.tsx";
import { diffsFor, Verdict, verdictActions } from "../verdict/verdict.tsx";
import type { Page, Visit } from "../visit.ts";

const STATES = {
  running: "It is being done.",
  done: "It was confirmed.",
  declined: "It was declined.",
};

/** A maintainer decides here on what an agent's token has asked for, and it is done as them. */
export function confirmPage(c: Context<HonoEnv>): Page {
  function find({ actor, id }: Visit): Promise<HeldConfirmation> {
    if (isMaintainer(actor)) return getConfirmation(c.env, c.get("repo") as RepoIdentity, id);
    throw Problem.forbidden("forbidden", "Only a maintainer can confirm this.");
  }

  async function decide(visit: Visit, state: "running" | "declined"): Promise<HeldConfirmation> {
    const held = await find(visit);
    if (await moveConfirmation(c.env, held.id, ["waiting", state])) return held;
    throw Problem.conflict("confirmation-decided", "This has already been decided.");
  }

  return {
    actions: {
      ...verdictActions,

      async confirm(visit) {
        const { id, request } = await decide(visit, "running");
        const call = visit.calls[request.operation as OperationName] as (
          input: AnyInput,
        ) => Promise<unknown>;
        const finish = (outcome: Outcome): Promise<boolean> =>
          moveConfirmation(c.env, id, ["running", "done"], outcome);
        const answer = await call(request.input).catch(async (error) => {
          const failed = new Problem({
            status: 500,
            code: "internal",
            detail: "The service failed.",
          });
          await finish({ problem: (error instanceof Problem ? error : failed).document });
          throw error;
        });
        await finish({ answer });
        return { notice: "Done. You can go back to your terminal." };
      },

      async decline(visit) {
        await decide(visit, "declined");
        return { notice: "Nothing was done." };
      },
    },

    async view(visit) {
      const held = await find(visit);
      const { request, state, outcome, asker_name } = held;
      const { summary } = operations[request.operation as OperationName];
      const body = (
        <>
          <Heading title={summary} meta={[`Asked for with the token “${asker_name}”`]} />
          <Output label="The request">{JSON.stringify(request.input, withoutSecrets, 2)}</Output>
          {state === "waiting" ? (
            <Decision />
          ) : (
            <p class="lede">
              {STATES[state]}{" "}
              {outcome.problem && <Prose>{`It failed: ${outcome.problem.detail}`}</Prose>}
            </p>
          )}
          {await concerned(visit, request)}
        </>
      );
      return { title: "Confirm", body };
    },
  };
}

function Decision(): Child {
  return (
    <>
      <p class="lede">
        It will be done in your name, and whoever asked gets the answer, with any secret in it. An
        agent can ask as well as you can, so confirm only what you mean.
      </p>
      <div class="actions">
        <Form action="confirm" submit="Confirm" tone="primary" />
        <Form action="decline" submit="Decline" />
      </div>
    </>
  );
}

function withoutSecrets(key: string, value: unknown): unknown {
  return /^(secret|token|api_key)$/.test(key) && typeof value === "string" ? "(hidden)" : value;
}

/** What the request's ids stand for, where a person could not decide without it. */
async function concerned({ calls }: Visit, request: ConfirmationRequest): Promise<Child> {
  const query = approvalSubject(request);
  if (query) {
    const completion = await calls.judgeCompletion({ query });
    return <Verdict of={completion} diffs={await diffsFor(calls, completion)} />;
  }

  const id = request.input.params?.id;
  if (!id || !request.operation.endsWith("Learning")) return null;
  const learning = await calls.getLearning({ params: { id } }).catch(tolerate(404));
  return (
    learning?.row && (
      <Section title="The learning">
        <Output label="Its statement">{learning.row.statement}</Output>
      </Section>
    )
  );
}
