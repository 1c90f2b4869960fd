import type { Page } from "../../api/paging.ts";
import type { ItemOf } from "../../core/backup/items.ts";
import type { Commit } from "../../core/git/commit.ts";
import type { GitObject, ObjectType } from "../../core/git/object.ts";
import { verifyObject } from "../../core/git/verify.ts";
import { MAX_BLOB_BYTES } from "../../core/limits.ts";
import { takeBounded } from "../storage/page.ts";
import { collectObjects } from "./collect.ts";
import type { Questions } from "./question.ts";
import type { StoredObjects } from "./stored-objects.ts";

/** The objects whose ids follow `after`. A blob that counts by its id only has nothing to give. */
function exportObjects(_: unknown, after: string, store: StoredObjects): Page<ItemOf<"object">> {
  const { rows, more } = takeBounded(
    store.db.each<{ id: string; type: ObjectType; size: number }>(
      `SELECT id, type, size FROM objects
       WHERE id > ? AND part = 0 AND (type != 'blob' OR size <= ?) ORDER BY id`,
      after,
      MAX_BLOB_BYTES,
    ),
    ({ size }) => size,
  );
  const items = rows.map(({ id, type }) => {
    const base64 = store.read(id, type)?.data.toBase64() ?? "";
    return { kind: "object" as const, id, type, base64 };
  });
  return { items, next_cursor: more ? (rows.at(-1)?.id ?? null) : null };
}

function exportVouched(
  _: unknown,
  after: string,
  store: StoredObjects,
): Page<ItemOf<"vouched-commit">> {
  const { rows, more } = takeBounded(
    store.db.each<{ id: string; tree: string; parents: string; time: number }>(
      "SELECT id, tree, parents, time FROM vouched_commits WHERE id > ? ORDER BY id",
      after,
    ),
    ({ parents }) => parents.length,
  );
  return {
    items: rows.map((row) => ({
      kind: "vouched-commit",
      ...row,
      parents: JSON.parse(row.parents),
    })),
    next_cursor: more ? (rows.at(-1)?.id ?? null) : null,
  };
}

/** Takes from a backup or the forge: objects, checked as any upload's are, and the forge's word. */
function keep(
  _: unknown,
  { objects = [], vouched = [] }: { objects?: GitObject[]; vouched?: Commit[] },
  store: StoredObjects,
): void {
  store.db.transaction(() => {
    store.add(objects.map(verifyObject));
    for (const commit of vouched) store.vouch(commit);
  });
}

export const upkeepQuestions = {
  exportObjects,
  exportVouched,
  keep,
  collectObjects,
} satisfies Questions;
