import * as z from "zod";
import { branchSchema, objectIdSchema, snapshotSchema } from "../core/git/schemas.ts";
import { fileDiffSchema } from "../core/reviews/display.ts";
import { reviewSchema, reviewSummarySchema } from "../core/reviews/review.ts";
import { executorSchema } from "../core/runs/document.ts";
import { AGENTS, defineOperation, READERS, REPO, WRITERS } from "./operation.ts";
import { flagQuery, pageOf, pageQuery } from "./paging.ts";

const id = z.string().min(1).max(100);

const startReviewSchema = z
  .strictObject({
    commit: objectIdSchema.optional(),
    snapshot: snapshotSchema.optional(),
    task_id: id.optional().describe("Alone, it reviews the task's last snapshot"),
    branch: branchSchema
      .optional()
      .describe("With `commit`: the branch that its findings belong to"),
    base: z.string().max(255).optional().describe("The commit to measure the change from"),
    executor: executorSchema
      .default("pull")
      .describe("`pull`: agents claim its run's nodes. `hosted`: the service calls a model"),
  })
  .refine(
    (body) => body.commit || body.snapshot || body.task_id,
    "Give a commit, a snapshot or a task",
  )
  .refine(({ commit, snapshot }) => !(commit && snapshot), "Give a commit or a snapshot, not both");
export type StartReview = z.output<typeof startReviewSchema>;

const REVIEW = `${REPO}/reviews/{id}` as const;

export const reviewOperations = {
  startReview: defineOperation({
    method: "POST",
    path: `${REPO}/reviews`,
    summary: "Start a review of a change, or get the one that its content already has",
    roles: WRITERS,
    body: startReviewSchema,
    output: reviewSchema,
    status: 201,
  }),
  listReviews: defineOperation({
    method: "GET",
    path: `${REPO}/reviews`,
    summary: "List reviews, the last asked for first",
    roles: READERS,
    query: z.object({
      branch: branchSchema.optional(),
      task: id.optional(),
      commit: objectIdSchema.optional(),
      latest: flagQuery.describe("Only the last round of each branch or task"),
      ...pageQuery,
    }),
    output: pageOf(reviewSummarySchema),
  }),
  getReview: defineOperation({
    method: "GET",
    path: REVIEW,
    summary: "Get a review, with its findings",
    roles: READERS,
    output: reviewSchema,
  }),
  getReviewDiff: defineOperation({
    method: "GET",
    path: `${REVIEW}/diff`,
    summary: "Read the reviewed change file by file, those with findings first",
    roles: READERS,
    query: z.object({ cursor: pageQuery.cursor }),
    output: pageOf(fileDiffSchema),
  }),
  handOverReview: defineOperation({
    method: "POST",
    path: `${REVIEW}/handover`,
    summary: "Leave a review's open findings for a person",
    roles: WRITERS,
    output: reviewSchema,
  }),
  declineFinding: defineOperation({
    method: "POST",
    path: `${REPO}/findings/{id}/decline`,
    summary: "Answer a finding. A maintainer's answer closes it; an agent's goes to the next round",
    roles: AGENTS,
    body: z.strictObject({
      why: z.string().trim().min(1).max(1000),
      propose: z.boolean().default(false).describe("Count it as an agent's, whoever sends it"),
    }),
    output: reviewSchema,
  }),
};
