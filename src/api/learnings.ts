import * as z from "zod";
import { auditSchema, countsSchema } from "../core/learnings/audit.ts";
import { briefRequestSchema, briefSchema } from "../core/learnings/brief.ts";
import { lineErrorSchema } from "../core/learnings/json-lines.ts";
import {
  type Addition,
  type At,
  additionSchema,
  atSchema,
  historyEntrySchema,
  importCountsSchema,
  learningSchema,
  newLearningSchema,
  reasonSchema,
  STATUSES,
} from "../core/learnings/learning.ts";
import {
  MAX_IMPORT_BYTES,
  MAX_PATH_CHARS,
  MAX_RULE_FILES,
  MAX_SEARCH_CHARS,
} from "../core/learnings/limits.ts";
import { CONFIDENCES, KINDS } from "../core/learnings/row.ts";
import { ruleFileSchema, ruleReportSchema } from "../core/learnings/rule-files/import.ts";
import { findingsSchema, screeningSchema } from "../core/learnings/screen.ts";
import { AGENTS, defineOperation, MAINTAINERS, READERS, REPO } from "./operation.ts";
import { flagQuery, pageOf, pageQuery } from "./paging.ts";

const LEARNINGS = `${REPO}/learnings` as const;
const JSON_LINES = "application/x-ndjson";

const name = z.string().min(1).max(MAX_PATH_CHARS);

const filterSchema = z.strictObject({
  q: z.string().max(MAX_SEARCH_CHARS).optional().describe("Words to look for, or a row's id"),
  status: z.enum(STATUSES).optional().describe("Active and proposed rows unless given"),
  history: flagQuery.describe("Superseded, retracted and redacted rows too"),
  kind: z.enum(KINDS).optional(),
  confidence: z.enum(CONFIDENCES).optional(),
  scope: name.optional().describe("Rows with this scope"),
  path: name.optional().describe("Rows that apply to this file, or folder with a final slash"),
  author: name.optional().describe("A token's name"),
  source_task: name.optional(),
  never_briefed: flagQuery.describe("Only rows that no brief has held"),
});
export type LearningFilter = z.output<typeof filterSchema>;

const oneSnapshot = z.refine<At>(({ tree, commit }) => !tree || !commit, {
  path: ["commit"],
  error: "Give `tree` or `commit`, not both",
});

const countedSchema = learningSchema.extend({
  briefed: z.int().describe("How many briefs have held it, at least"),
});
export type CountedLearning = z.output<typeof countedSchema>;

const changeSchema = z.object({ id: z.string(), status: z.enum(STATUSES) });

export const learningOperations = {
  addLearning: defineOperation({
    method: "POST",
    path: LEARNINGS,
    summary: "Record a learning",
    roles: AGENTS,
    query: z.strictObject({ similar: flagQuery.describe("Also give the rows that read alike") }),
    body: newLearningSchema
      .extend({
        ...atSchema.shape,
        supersedes: name.optional().describe("The id of the row that this one replaces"),
        gate: name.optional().describe("The gate whose failure in `source_task` taught this"),
      })
      .check(oneSnapshot),
    output: additionSchema.extend({ similar: z.array(learningSchema).optional() }),
    status: {
      oneOf: [200, 201],
      of: ({ status }: Addition) => (status === "duplicate" ? 200 : 201),
    },
  }),

  listLearnings: defineOperation({
    method: "GET",
    path: LEARNINGS,
    summary: "List or search the ledger",
    roles: READERS,
    query: filterSchema.extend(pageQuery),
    output: pageOf(countedSchema),
  }),

  briefLearnings: defineOperation({
    method: "POST",
    path: `${LEARNINGS}/brief`,
    summary: "Get the learnings that bear on a task, within a budget",
    roles: READERS,
    body: briefRequestSchema.extend(atSchema.shape).check(oneSnapshot),
    output: briefSchema,
  }),

  screenFindings: defineOperation({
    method: "POST",
    path: `${LEARNINGS}/screen`,
    summary: "Mark the review findings that the team has already rejected",
    roles: READERS,
    body: z.strictObject({ findings: findingsSchema }),
    output: screeningSchema,
  }),

  importLearnings: defineOperation({
    method: "POST",
    path: `${LEARNINGS}/import`,
    summary: "Import rows from JSON Lines",
    roles: MAINTAINERS,
    query: z.strictObject({ dry_run: flagQuery }),
    body: { mediaType: JSON_LINES, maxBytes: MAX_IMPORT_BYTES },
    output: importCountsSchema.extend({ errors: z.array(lineErrorSchema), dry_run: z.boolean() }),
  }),

  importRuleFiles: defineOperation({
    method: "POST",
    path: `${LEARNINGS}/rule-files`,
    summary: "Import rule files, superseding and retracting what they said before",
    roles: MAINTAINERS,
    query: z.strictObject({ dry_run: flagQuery }),
    body: z.strictObject({
      files: z.array(ruleFileSchema).max(MAX_RULE_FILES),
      complete: z
        .boolean()
        .default(false)
        .describe("Any rule file that is not here has been deleted"),
    }),
    output: z.object({ files: z.array(ruleReportSchema), dry_run: z.boolean() }),
  }),

  listLearningScopes: defineOperation({
    method: "GET",
    path: `${LEARNINGS}/scopes`,
    summary: "List the scopes, other than global, that have active rows",
    roles: READERS,
    output: z.object({ items: z.array(z.object({ scope: z.string(), rows: z.int() })) }),
  }),

  exportLearnings: defineOperation({
    method: "GET",
    path: `${LEARNINGS}/export`,
    summary: "Export the active rows as JSON Lines",
    roles: READERS,
    output: { mediaType: JSON_LINES },
  }),

  learningStats: defineOperation({
    method: "GET",
    path: `${LEARNINGS}/stats`,
    summary: "Count the rows, and audit them",
    roles: READERS,
    query: atSchema
      .extend({ audit: flagQuery.describe("Implied by `tree` or `commit`") })
      .check(oneSnapshot),
    output: countsSchema.extend({ audit: auditSchema.optional() }),
  }),

  // After `scopes`, `export` and `stats`, which its path would match.
  getLearning: defineOperation({
    method: "GET",
    path: `${LEARNINGS}/{id}`,
    summary: "Get a learning with its history",
    roles: READERS,
    output: countedSchema.extend({
      replaces: z.array(z.string()).describe("The rows that it superseded"),
      history: z.array(historyEntrySchema),
    }),
  }),

  retractLearning: defineOperation({
    method: "POST",
    path: `${LEARNINGS}/{id}/retract`,
    summary: "Withdraw a learning",
    roles: AGENTS,
    body: z.strictObject({ why: reasonSchema.optional() }),
    output: changeSchema,
  }),

  restoreLearning: defineOperation({
    method: "POST",
    path: `${LEARNINGS}/{id}/restore`,
    summary: "Bring back a retracted learning",
    roles: MAINTAINERS,
    output: changeSchema,
  }),

  approveLearning: defineOperation({
    method: "POST",
    path: `${LEARNINGS}/{id}/approve`,
    summary: "Approve an agent's learning, so that reviewers get it too",
    roles: MAINTAINERS,
    output: changeSchema,
  }),

  redactLearning: defineOperation({
    method: "POST",
    path: `${LEARNINGS}/{id}/redact`,
    summary: "Erase a learning's text for good",
    roles: MAINTAINERS,
    output: changeSchema,
  }),
};
