import * as z from "zod";
import { backupItemSchema } from "../core/backup/items.ts";
import { logHeadSchema, storedEventSchema } from "../core/chain.ts";
import { MIB } from "../core/limits.ts";
import { defineOperation, MAINTAINERS, READERS, REPO } from "./operation.ts";
import { flagQuery, pageOf, pageQuery } from "./paging.ts";

/** Room for any single item but the very largest trees, which go as an upload. */
export const MAX_RESTORE_BYTES = 16 * MIB;
export const MAX_RESTORE_ITEMS = 2_000;

const cursorQuery = z.strictObject({ cursor: z.string().max(2048).optional() });

export const backupOperations = {
  readLog: defineOperation({
    method: "GET",
    path: `${REPO}/log`,
    summary: "Read the event log, oldest first",
    roles: READERS,
    query: z.strictObject({ cursor: pageQuery.cursor }),
    output: pageOf(storedEventSchema),
  }),

  backup: defineOperation({
    method: "GET",
    path: `${REPO}/backup`,
    summary: "Read the whole record: events, git objects and run data, but no secret",
    roles: MAINTAINERS,
    query: cursorQuery,
    output: pageOf(backupItemSchema),
  }),

  restore: defineOperation({
    method: "POST",
    path: `${REPO}/restore`,
    summary: "Load the next items of a backup, as JSON Lines, into an empty repository",
    roles: MAINTAINERS,
    query: z.strictObject({
      last: flagQuery.describe("All is in: open the repository and take up its work"),
    }),
    body: { mediaType: "application/x-ndjson", maxBytes: MAX_RESTORE_BYTES },
    output: z.object({ log: logHeadSchema }),
  }),
};
