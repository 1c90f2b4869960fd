import * as z from "zod";
import { type Claim, runOperations } from "../runs.ts";
import { fits, MAX_ANSWER_BYTES } from "./answer.ts";
import { commitField, idField } from "./fields.ts";
import { defineTool } from "./tool.ts";

const { answerClaim, claimNode, getClaim, getRun, startRun } = runOperations;

const { graph, input, executor, task_id } = startRun.body.shape;
const { output, error } = answerClaim.body.shape;

/** Well inside the minute that hosts give a tool. */
const WAIT_SECONDS = 10;
const RUNS_LISTED = 20;

export const runTools = {
  start_run: defineTool(
    { graph, input, executor, task_id, commit: commitField.optional() },
    {
      description:
        "Start a run of a graph, such as `research-review` with `input: {task}`: two researchers, a writer and an independent reviewer. Gives the run's id at once; follow it with get_run. Unless it is hosted, it waits for agents to work its nodes with claim_node.",
      operation: startRun,
      readOnly: false,
      run: (calls, body) => calls.startRun({ body }),
    },
  ),

  get_run: defineTool(
    { run_id: idField.optional() },
    {
      description:
        "Get a run's status, its open nodes and its result. With no id, lists the runs that are under way.",
      operation: getRun,
      readOnly: true,
      async run(calls, { run_id }) {
        if (run_id === undefined) {
          const { items } = await calls.listRuns({
            query: { status: "running", limit: RUNS_LISTED },
          });
          return {
            runs: items.map(({ id, name, title, executor }) => ({ id, name, title, executor })),
          };
        }
        const run = await calls.getRun({ params: { id: run_id } });
        const { id, status, verdict, error, interrupt, warnings, open, result, partial } = run;
        return { id, status, verdict, error, interrupt, warnings, open, result, partial };
      },
    },
  ),

  claim_node: defineTool(
    { run_id: idField },
    {
      description:
        "Lease a run's next node. Do what its `system` and `prompt` ask, then give the reply to answer_node before the lease ends. A long claim comes as parts of its JSON text: read them all with read_claim. A null lease means that no node is ready; get_run says whether the run has ended.",
      operation: claimNode,
      readOnly: false,
      async run(calls, { run_id: id }) {
        const claim = await calls.claimNode({ params: { id }, query: { wait: WAIT_SECONDS } });
        if (!claim) return { lease: null };
        return fits(claim) ? claim : partOf(claim, 0);
      },
    },
  ),

  read_claim: defineTool(
    { run_id: idField, lease: idField, offset: z.int().min(0).describe("The last `next_offset`") },
    {
      description: "Read the next part of a long claim, until `next_offset` is null.",
      operation: getClaim,
      readOnly: true,
      async run(calls, { run_id: id, lease, offset }) {
        return partOf(await calls.getClaim({ params: { id, lease } }), offset);
      },
    },
  ),

  answer_node: defineTool(
    { run_id: idField, lease: idField, output, error },
    {
      description:
        "Give the reply to a node that you leased, in the format that its `response` names, or else the error that kept you from one.",
      operation: answerClaim,
      readOnly: false,
      run: (calls, { run_id: id, lease, ...body }) =>
        calls.answerClaim({ params: { id, lease }, body }),
    },
  ),
};

/** A claim is paged and never cut: a reviewer must see all that it is asked to approve. */
function partOf(claim: Claim, offset: number): object {
  const text = JSON.stringify(claim);
  for (let length = MAX_ANSWER_BYTES; ; length = Math.floor(length * 0.9)) {
    const part = text.slice(offset, offset + length).replace(/\p{Surrogate}$/u, "");
    const end = offset + part.length;
    const page = { lease: claim.lease, next_offset: end < text.length ? end : null, part };
    if (fits(page)) return page;
  }
}
