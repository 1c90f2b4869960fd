import * as z from "zod";
import { logHeadSchema, storedEventSchema } from "../chain.ts";
import { objectIdSchema } from "../git/schemas.ts";
import { MAX_BLOB_BYTES } from "../limits.ts";

export const BACKUP_VERSION = 1;

const eventItem = storedEventSchema.extend({ kind: z.literal("event") });

const objectItem = z.strictObject({
  kind: z.literal("object"),
  id: objectIdSchema,
  type: z.enum(["commit", "tree", "blob"]),
  base64: z.base64(),
});

/** A file that counts by its id only, and whose bytes were never kept. */
const largeFileItem = z.strictObject({
  kind: z.literal("large-file"),
  id: objectIdSchema,
  size: z.int().gt(MAX_BLOB_BYTES),
});

const vouchedCommitItem = z.strictObject({
  kind: z.literal("vouched-commit"),
  id: objectIdSchema,
  tree: objectIdSchema,
  parents: z.array(objectIdSchema),
  time: z.number(),
});

const runDataItem = z.strictObject({
  kind: z.literal("run-data"),
  key: z.string().min(1).max(900).describe("Its key in R2, less the repository's prefix"),
  base64: z.base64(),
});

/** What a record is made of. Every table can be rebuilt from these. */
export const backupItemSchema = z.discriminatedUnion("kind", [
  eventItem,
  objectItem,
  largeFileItem,
  vouchedCommitItem,
  runDataItem,
]);
export type BackupItem = z.output<typeof backupItemSchema>;
export type ItemOf<Kind extends BackupItem["kind"]> = Extract<BackupItem, { kind: Kind }>;

/** A backup file is gzipped JSON Lines: this line, the items, and the end line. */
export const startLineSchema = z.object({
  kind: z.literal("proofhouse-backup"),
  version: z.literal(BACKUP_VERSION, "This backup was written by a later release"),
  repo: z.string(),
  taken_at: z.string(),
});

/** Without it, a file that was cut short would look like a smaller record. */
export const endLineSchema = z.object({
  kind: z.literal("end"),
  items: z.int(),
  log: logHeadSchema,
});
