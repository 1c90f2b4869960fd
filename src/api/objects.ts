import * as z from "zod";
import { branchSchema, objectIdSchema } from "../core/git/schemas.ts";
import { MAX_UPLOAD_BYTES } from "../core/limits.ts";
import { defineOperation, READERS, REPO, WRITERS } from "./operation.ts";

export const objectOperations = {
  uploadObjects: defineOperation({
    method: "POST",
    path: `${REPO}/objects`,
    summary: "Upload git objects, as gzipped `git cat-file --batch` output",
    roles: WRITERS,
    jobs: true,
    body: { mediaType: "application/gzip", maxBytes: MAX_UPLOAD_BYTES },
    output: z.object({ received: z.int(), stored: z.int().describe("How many were new") }),
  }),

  getCommit: defineOperation({
    method: "GET",
    path: `${REPO}/commits/{id}`,
    summary: "Find a commit that the service holds, by its id or the start of it",
    roles: READERS,
    output: z.object({ id: objectIdSchema, tree: objectIdSchema }),
  }),

  push: defineOperation({
    method: "POST",
    path: `${REPO}/pushes`,
    summary: "Complete the upload of a commit with its files",
    roles: WRITERS,
    body: z.strictObject({
      commit: objectIdSchema,
      branches: z.array(branchSchema).max(1000).default([]).describe("Those whose head it is"),
    }),
    output: z.object({
      commit: objectIdSchema,
      tree: objectIdSchema,
      files: z.int(),
      unreadable: z.int().describe("Files that are too large to read, or were not sent"),
      trusted_tip: objectIdSchema.nullable(),
    }),
  }),
};
