import * as z from "zod";
import { OBJECT_ID, SHA256_REFUSAL } from "./object.ts";

export const objectIdSchema = z.string().regex(OBJECT_ID, {
  error: ({ input }) =>
    String(input).length === 64
      ? SHA256_REFUSAL
      : "Expected an object id: 40 lower-case hex digits",
});

export const branchSchema = z.string().min(1).max(255);

/** A working copy at one moment. */
export const snapshotSchema = z.strictObject({
  tree: objectIdSchema.describe("Tracked and untracked files, less the ignored ones"),
  head: objectIdSchema.nullable().default(null).describe("Null before the first commit"),
  branch: branchSchema.nullable().default(null).describe("Null when HEAD is detached"),
  dirty_submodules: z
    .array(z.string().max(4096))
    .max(1000)
    .default([])
    .describe("Submodules whose files differ from the commit that the tree names"),
  checkout: z
    .string()
    .min(1)
    .max(64)
    .optional()
    .describe("Tells this working copy from others, on any machine"),
});
export type Snapshot = z.output<typeof snapshotSchema>;
