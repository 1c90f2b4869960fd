import type { Child } from "hono/jsx";
import { Problem } from "../../../../core/problem.ts";
import type { RunDocument } from "../../../../core/runs/document.ts";
import { type Limits, resolveLimits } from "../../../../core/runs/limits.ts";
import { Form, Input } from "../ui/forms.tsx";
import type { Action } from "../visit.ts";

/** By the code of the error that it ends a run with. */
const LIMITS: Record<string, { name: keyof Limits; label: string }> = {
  MAX_STEPS: { name: "maxSteps", label: "Most steps" },
  MAX_NODE_RUNS: { name: "maxNodeRuns", label: "Most node runs" },
  MAX_COST: { name: "maxCostUsd", label: "Most cost, in USD" },
  MAX_TOKENS: { name: "maxTokens", label: "Most tokens" },
  TIMEOUT: { name: "timeoutMs", label: "Most active time, in milliseconds" },
  MAX_STATE_BYTES: { name: "maxStateBytes", label: "Largest state, in bytes" },
  MAX_PROMPT_BYTES: { name: "maxPromptBytes", label: "Largest prompt, in bytes" },
};

export const resume: Action = async ({ calls, id }, fields) => {
  const run = await calls.getRun({ params: { id } });
  const name = LIMITS[run.error?.code ?? ""]?.name;
  if (!name) {
    await calls.resumeRun({ params: { id } });
    return { notice: "Resumed from its last step." };
  }
  const [reached, asked] = [run.limits[name], Number(fields[`limits.${name}`] ?? 0)];
  if (asked <= reached) {
    const errors = [{ pointer: `/limits/${name}`, detail: `Enter more than ${reached}` }];
    throw Problem.invalid("limit-unchanged", "It would stop at the same limit again.", { errors });
  }
  const { limits } = await calls.resumeRun({ params: { id }, body: { limits: { [name]: asked } } });
  if (limits[name] === asked) return { notice: "Resumed with the higher limit." };
  const notice = `Resumed, but a ceiling holds this limit at ${limits[name]}: see the setting ceilings.${name}.`;
  return { notice, surprising: true };
};

/** For a run that a limit stopped, it asks for a higher one. */
export function ResumeForm({ error, limits }: RunDocument): Child {
  const limit = LIMITS[error?.code ?? ""];
  if (!limit) return <Form action="resume" submit="Resume" />;
  const { name, label } = limit;
  const doubled = resolveLimits({ [name]: 2 * limits[name] })[name];
  return (
    <Form action="resume" submit="Raise it and resume" tone="primary">
      <Input name={`limits.${name}`} label={label} value={String(doubled)} required />
    </Form>
  );
}
