import * as z from "zod";
import { objectIdSchema } from "../core/git/schemas.ts";
import { isObject } from "../core/json.ts";
import { usageSchema } from "../core/models/usage.ts";
import { graphCheckSchema } from "../core/runs/check/check.ts";
import {
  executorSchema,
  runDocumentSchema,
  runStatusSchema,
  runSummarySchema,
} from "../core/runs/document.ts";
import { assignmentSchema } from "../core/runs/engine/assignment.ts";
import { limitsSchema, MAX_WAIT_SECONDS } from "../core/runs/limits.ts";
import { AGENTS, defineOperation, READERS, REPO, WRITERS } from "./operation.ts";
import { flagQuery, pageOf, pageQuery } from "./paging.ts";

/** Its shape is checked apart from the request's, so that every diagnostic comes at once. */
const graphSource = z
  .unknown()
  .refine(
    (graph) => typeof graph === "string" || isObject(graph),
    "Expected a name or a whole graph",
  )
  .meta({ type: ["string", "object"] });

const startRunSchema = z.strictObject({
  graph: graphSource.describe(
    "`research-review`, the name of a file in .proofhouse/graphs/, or a whole graph",
  ),
  input: z.record(z.string(), z.unknown()).default({}).describe("The text of the job is `task`"),
  executor: executorSchema
    .default("pull")
    .describe("`pull`: agents claim the nodes. `hosted`: the service calls a model"),
  commit: objectIdSchema
    .optional()
    .describe("What tools and checks read; the trusted tip if left out"),
  tree: objectIdSchema
    .optional()
    .describe("A snapshot of a working copy, for them to read in place of the commit's files"),
  task_id: z.string().max(100).optional().describe("The task whose review this is"),
  interactive: z.boolean().default(false).describe("A person is there to answer and confirm"),
  confirm: z.boolean().default(false),
});
export type StartRun = z.output<typeof startRunSchema>;

const claimSchema = z.object({ lease: z.string(), ...assignmentSchema.shape });
export type Claim = z.output<typeof claimSchema>;

const claimAnswerSchema = z
  .strictObject({
    output: z.string().optional().describe("The reply, as text, even when it is JSON"),
    error: z
      .union([z.string(), z.object({ message: z.string() })])
      .optional()
      .describe("Why there is no reply"),
    usage: usageSchema.prefault({}),
  })
  .refine(({ output, error }) => (output === undefined) !== (error === undefined), {
    error: "Give exactly one of output and error",
  });
export type ClaimAnswer = z.input<typeof claimAnswerSchema>;

const RUN = `${REPO}/runs/{id}` as const;

export const runOperations = {
  checkGraph: defineOperation({
    method: "POST",
    path: "/v1/graphs/check",
    summary: "Find what is wrong with a graph, and its worst case",
    roles: READERS,
    body: z.strictObject({
      graph: graphSource.describe("A whole graph, or a built-in one's name"),
    }),
    output: graphCheckSchema,
  }),
  startRun: defineOperation({
    method: "POST",
    path: `${REPO}/runs`,
    summary: "Start a run of a graph",
    roles: AGENTS,
    body: startRunSchema,
    output: z.object({ id: z.string() }),
    status: 201,
  }),
  listRuns: defineOperation({
    method: "GET",
    path: `${REPO}/runs`,
    summary: "List runs, newest first",
    roles: READERS,
    query: z.object({
      status: runStatusSchema.optional(),
      task: z.string().optional(),
      graphs: z
        .enum(["any", "trusted"])
        .optional()
        .describe("`trusted`: only built-in graphs, the trusted tip's, and runs that you started"),
      ...pageQuery,
    }),
    output: pageOf(runSummarySchema),
  }),
  getRun: defineOperation({
    method: "GET",
    path: RUN,
    summary: "Read a run: its status, spend, history and result",
    roles: READERS,
    output: runDocumentSchema,
  }),
  runEvents: defineOperation({
    method: "GET",
    path: `${RUN}/events`,
    summary: "Follow a run's progress until it ends",
    roles: READERS,
    query: z.object({
      after: z.coerce
        .number<number>()
        .int()
        .nonnegative()
        .default(0)
        .describe("The id of the last event seen. A Last-Event-ID header does the same"),
    }),
    output: { mediaType: "text/event-stream" },
  }),
  runOutput: defineOperation({
    method: "GET",
    path: `${RUN}/outputs/{attempt}`,
    summary: "Read an agent's whole reply, which is where an artifact's uri leads",
    roles: READERS,
    output: { mediaType: "text/plain; charset=utf-8" },
  }),
  claimNode: defineOperation({
    method: "POST",
    path: `${RUN}/claims`,
    summary: "Lease a node that is ready; 204 if none is",
    roles: WRITERS,
    query: z.object({
      wait: z.coerce
        .number<number>()
        .min(0)
        .max(MAX_WAIT_SECONDS)
        .default(0)
        .describe("Seconds to wait for one"),
      read_only: flagQuery.describe("Leave the nodes that can change files"),
    }),
    output: claimSchema.nullable(),
  }),
  getClaim: defineOperation({
    method: "GET",
    path: `${RUN}/claims/{lease}`,
    summary: "Read a claim again, while its lease holds",
    roles: WRITERS,
    output: claimSchema,
  }),
  answerClaim: defineOperation({
    method: "POST",
    path: `${RUN}/claims/{lease}`,
    summary: "Give the reply to a leased node, or say why there is none",
    roles: WRITERS,
    body: claimAnswerSchema,
    output: z.object({ status: z.enum(["accepted", "duplicate"]) }),
  }),
  answerRun: defineOperation({
    method: "POST",
    path: `${RUN}/answer`,
    summary: "Answer the question that a run is waiting on",
    roles: AGENTS,
    body: z.strictObject({
      interrupt: z.string().describe("The question's id"),
      value: z.unknown().nonoptional().describe("True or false, one of the options, or any input"),
    }),
    output: runSummarySchema,
  }),
  cancelRun: defineOperation({
    method: "POST",
    path: `${RUN}/cancel`,
    summary: "Cancel a run, keeping what it has committed",
    roles: AGENTS,
    output: runSummarySchema,
  }),
  resumeRun: defineOperation({
    method: "POST",
    path: `${RUN}/resume`,
    summary: "Go on with a failed or cancelled run, from its last step",
    roles: AGENTS,
    body: z.strictObject({
      limits: limitsSchema.partial().default({}).describe("Limits to change"),
    }),
    output: runSummarySchema,
  }),
};
