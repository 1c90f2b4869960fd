import type { Child } from "hono/jsx";
import type { ProblemDocument } from "../../../../core/problem.ts";
import { fieldNameOf } from "../fields.ts";
import type { Refusal } from "../visit.ts";
import { Icon } from "./status.tsx";
import { Prose } from "./text.tsx";

/** The API's validator speaks of JSON. A person filled in a form. */
const PLAIN_WORDS: [RegExp, string][] = [
  [
    /^Invalid input: expected \w+, received undefined$|^Too small.* >=1 characters$/,
    "Fill this in",
  ],
  [/^Invalid input: expected number.*/, "Enter a number"],
  [/^Invalid input: expected int.*/, "Enter a whole number"],
  [/^Too small: expected (?:number|int) to be >=(.*)/, "Enter $1 or more"],
  [/^Too small: expected (?:number|int) to be >(.*)/, "Enter more than $1"],
  [/^Too big: expected (?:number|int) to be <=(.*)/, "Enter $1 or less"],
  [/^Too small: expected \w+ to have >=(.*)/, "Enter at least $1"],
  [/^Too big: expected \w+ to have <=(.*)/, "Enter at most $1"],
  [/^Invalid option.*/, "Choose one from the list"],
  [/^Invalid URL$/, "Enter a whole address, starting with https://"],
  [/^Invalid (?:input|string).*/, "That is not in the form that this field takes"],
];

/** Fields that say which form was sent, and that nobody typed. */
const NOT_TYPED = /^(action|subject|once|base|task|source_task|original:.*)$/;
const SECRET_FIELD = /(secret|token|key)$/;

function plainly(detail: string): string {
  const [pattern, words] = PLAIN_WORDS.find(([pattern]) => pattern.test(detail)) ?? [];
  return pattern && words ? detail.replace(pattern, words) : detail;
}

export function ProblemText({
  problem,
  labels,
}: Pick<Refusal, "problem"> & Partial<Refusal>): Child {
  const isForms = labels && problem.code === "invalid-input";
  return (
    <>
      <Prose>{isForms ? "Nothing was saved." : problem.detail}</Prose>
      {problem.errors?.map(({ pointer, detail }) => {
        const name = fieldNameOf(pointer);
        return (
          <p>
            {name && <strong>{labels?.get(name) ?? name}: </strong>}
            <Prose>{plainly(detail)}</Prose>
          </p>
        );
      })}
    </>
  );
}

export function ProblemBanner(props: { problem: ProblemDocument } & Partial<Refusal>): Child {
  return (
    <div class="banner fail" role="alert">
      <Icon shape="fail" />
      <div>
        <ProblemText {...props} />
      </div>
    </div>
  );
}

/** Text whose form has left the page. The script fills it too, when a refresh removes a form. */
export function Unsent({ refused }: { refused?: Refusal }): Child {
  const isGone = refused?.labels.size === 0 && refused.problem.status !== 403;
  const fields = Object.entries(isGone ? refused.fields : {});
  const typed = fields.filter(([name]) => !NOT_TYPED.test(name) && !SECRET_FIELD.test(name));
  return (
    <div id="unsent" class="banner warn" hidden={typed.length === 0}>
      <Icon shape="warn" />
      <div>
        The form that you were filling in no longer applies. This is what you had typed:
        <pre class="written">{typed.map(([, text]) => `${text}\n`)}</pre>
      </div>
    </div>
  );
}
