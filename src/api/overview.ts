import * as z from "zod";
import { digestSchema } from "../core/overview/digest.ts";
import { waitSchema } from "../core/overview/waits.ts";
import { defineOperation, READERS, REPO } from "./operation.ts";
import { pageQuery } from "./paging.ts";

export const overviewOperations = {
  listWaits: defineOperation({
    method: "GET",
    path: `${REPO}/waits`,
    summary: "List all that waits for a person, newest first",
    roles: READERS,
    query: z.object(pageQuery),
    output: z.object({
      items: z.array(waitSchema),
      next_cursor: z.string().nullable(),
      total: z.int(),
    }),
  }),

  getDigest: defineOperation({
    method: "GET",
    path: `${REPO}/digest`,
    summary: "Add up what was refused, caught and saved in a month",
    roles: READERS,
    query: z.object({
      month: z
        .string()
        .regex(/^\d{4}-(0[1-9]|1[0-2])$/, "Expected a month, such as 2026-12")
        .optional()
        .describe("In UTC. This month unless given"),
    }),
    output: digestSchema,
  }),
};
