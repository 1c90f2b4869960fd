import type { Completion, JudgedGate } from "../../core/gates/completion.ts";
import { owedObligations, pressingFindings } from "../../core/gates/essentials.ts";
import { Problem } from "../../core/problem.ts";
import { gateOperations } from "../gates.ts";
import { harnessOperations } from "../harness.ts";
import { taskOperations } from "../tasks.ts";
import { commitField, idField } from "./fields.ts";
import { defineTool } from "./tool.ts";

const { judgeCompletion } = gateOperations;
const { explainHarness } = harnessOperations;

/** A failure's cause is at the end of its output, and a long answer loses the ends of its texts. */
const OUTPUT_TAIL = 1500;
const FAILURES_NAMED = 5;
const MESSAGE_START = 500;

export const gateTools = {
  get_task: defineTool(
    { task_id: idField },
    {
      description:
        "Get a task: what it is for, its scope and obligations, and the gaps and sources that its research must work from.",
      operation: taskOperations.getTask,
      readOnly: true,
      async run(calls, { task_id: id }) {
        const task = await calls.getTask({ params: { id } });
        const found = await calls.getResearch({ params: { id } }).catch((error) => {
          if (!(error instanceof Problem) || error.document.status >= 500) throw error;
        });
        return { task, research: found && { ...found, latest: undefined } };
      },
    },
  ),

  check_completion: defineTool(
    {
      commit: commitField.optional(),
      task_id: idField.optional().describe("Alone, it judges the task's last snapshot"),
      on_demand: judgeCompletion.body.shape.on_demand,
    },
    {
      description:
        "Ask whether a commit or a task may be called finished. Only `verified` means that every required gate passed: `finishable` means that none refuses, which is also true of gates that never ran. Each gate that is not settled comes with the command that settles it.",
      operation: judgeCompletion,
      readOnly: true,
      async run(calls, { commit, task_id: task, on_demand }) {
        const query = { commit, task, peek: true };
        return digestOf(await calls.judgeCompletion({ query, body: { on_demand } }));
      },
    },
  ),

  explain_harness: defineTool(
    {
      why: explainHarness.body.shape.why.describe("What the project should now expect, and why"),
      commit: commitField.optional(),
      task_id: idField.optional().describe("Alone, it stands for the task's last snapshot"),
    },
    {
      description:
        "Say why a change alters what a gate checks, when `harness.status` is `altered` and that is what the task asks for. Otherwise restore the tests and mend the code. The work stays unverified until a person accepts it.",
      operation: explainHarness,
      readOnly: false,
      run: (calls, body) => calls.explainHarness({ body }),
    },
  ),
};

function digestOf(completion: Completion): object {
  const { finishable, verified, blocking, unverified, commit, base } = completion;
  const findings = pressingFindings(completion);
  const gates = completion.gates.filter(({ status }) => status !== "exempt").map(standingOf);
  const owed = owedObligations(completion).map(({ id, reason, remediation }) => ({
    id,
    reason,
    remediation,
  }));
  return { finishable, verified, blocking, unverified, gates, owed, findings, commit, base };
}

function standingOf(gate: JudgedGate): object {
  const { id, status, reason, remediation, awaits_ci, evidence } = gate;
  const harness = gate.harness && {
    ...gate.harness,
    id: undefined,
    files: undefined,
    evidence: undefined,
  };
  if (status === "pass") return { id, status, reason, harness };
  const failures = evidence?.tests?.failures
    ?.slice(0, FAILURES_NAMED)
    .map(({ id, file, line, message }) => ({
      id,
      file,
      line,
      message: message?.slice(0, MESSAGE_START),
    }));
  const output = failures ? undefined : evidence?.output?.slice(-OUTPUT_TAIL);
  return {
    id,
    status,
    reason,
    remediation,
    awaits_ci,
    harness,
    failures,
    output,
    url: evidence?.url,
  };
}
