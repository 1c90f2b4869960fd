import * as z from "zod";
import { objectIdSchema } from "../core/git/schemas.ts";
import { contextSchema, entrySchema } from "../core/research/context.ts";
import { MAX_ANSWER_CHARACTERS, MAX_GAPS } from "../core/research/limits.ts";
import { stateSchema } from "../core/research/state.ts";
import { submissionSchema } from "../core/research/submission.ts";
import { judgeCaseSchema, rulingSchema } from "../core/research/support/ruling.ts";
import { askingSchema, taskResearchSchema } from "../core/research/task-research.ts";
import { sourcesRequestSchema } from "../core/research/task-sources.ts";
import { verdictSchema } from "../core/research/verdict.ts";
import { AGENTS, defineOperation, MAINTAINERS, READERS, REPO, WRITERS } from "./operation.ts";
import { pageOf, pageQuery } from "./paging.ts";

const checkSchema = z.strictObject({
  research: submissionSchema,
  state: stateSchema.describe(
    "The gaps: maturity.blockers and .warnings, or analysis.openQuestions",
  ),
  context: contextSchema.optional().describe("The texts that `evidence` may quote"),
});

const atCommitSchema = checkSchema.extend({ commit: objectIdSchema });
const forTaskSchema = z.strictObject({ research: submissionSchema });

const ownRulings = {
  rulings: z
    .array(rulingSchema)
    .max(MAX_GAPS)
    .optional()
    .describe("What your own judge said of each case. They count at your token's trust"),
};

const casesSchema = z.object({
  instructions: z.string().describe("What to tell the judge before each case's prompt"),
  cases: z.array(judgeCaseSchema),
});

export const researchOperations = {
  checkResearch: defineOperation({
    method: "POST",
    path: "/v1/research/check",
    summary: "Check research against the texts that come with it",
    roles: READERS,
    body: checkSchema.extend({
      files: z.record(z.string(), z.string()).optional().describe("Each file's text, by its path"),
    }),
    output: verdictSchema,
  }),

  checkResearchAtCommit: defineOperation({
    method: "POST",
    path: `${REPO}/research/check`,
    summary: "Check research against a commit, recording nothing",
    jobs: true,
    roles: WRITERS,
    body: atCommitSchema.extend(ownRulings),
    output: verdictSchema,
  }),

  listCasesAtCommit: defineOperation({
    method: "POST",
    path: `${REPO}/research/cases`,
    summary: "List the answers that a judge of your own should rule on before a check",
    jobs: true,
    roles: WRITERS,
    body: atCommitSchema,
    output: casesSchema,
  }),

  registerSources: defineOperation({
    method: "POST",
    path: `${REPO}/tasks/{id}/sources`,
    summary: "Register and freeze a task's gaps and sources",
    roles: WRITERS,
    body: sourcesRequestSchema,
    output: taskResearchSchema,
  }),

  submitResearch: defineOperation({
    method: "POST",
    path: `${REPO}/tasks/{id}/research`,
    summary: "Judge research against a task's sources and starting commit, and record the verdict",
    roles: AGENTS,
    body: forTaskSchema.extend(ownRulings),
    output: verdictSchema,
  }),

  listCasesForTask: defineOperation({
    method: "POST",
    path: `${REPO}/tasks/{id}/research/cases`,
    summary: "List the answers that a judge of your own should rule on before a submission",
    roles: AGENTS,
    body: forTaskSchema,
    output: casesSchema,
  }),

  getResearch: defineOperation({
    method: "GET",
    path: `${REPO}/tasks/{id}/research`,
    summary: "Show a task's gaps, sources and latest verdict",
    roles: READERS,
    output: taskResearchSchema,
  }),

  listResearchQuestions: defineOperation({
    method: "GET",
    path: `${REPO}/research/questions`,
    summary: "List the unfinished tasks whose research waits for a person, newest first",
    roles: READERS,
    query: z.strictObject(pageQuery),
    output: pageOf(askingSchema),
  }),

  answerGap: defineOperation({
    method: "POST",
    path: `${REPO}/tasks/{id}/answers`,
    summary: "Add a person's answer to a task's sources, and renew its attempts",
    roles: MAINTAINERS,
    body: z.strictObject({
      gap: z.string().optional().describe("The gap that it answers, if it is for one"),
      answer: z.string().trim().min(1).max(MAX_ANSWER_CHARACTERS),
    }),
    output: entrySchema,
  }),
};
