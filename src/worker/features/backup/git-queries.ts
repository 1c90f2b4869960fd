import type { Page } from "../../../api/paging.ts";
import type { ItemOf } from "../../../core/backup/items.ts";
import type { Commit } from "../../../core/git/commit.ts";
import type { GitObject } from "../../../core/git/object.ts";
import { verifyObject } from "../../../core/git/verify.ts";
import { takeBounded } from "../../platform/storage/page.ts";
import { collectObjects } from "../collection/git-queries.ts";
import type { Questions } from "../../platform/object-store/git-query.ts";
import type { HeldObject, StoredObjects } from "../../platform/object-store/stored-objects.ts";

/** The objects whose ids follow `after`, as bytes: in base64 the largest would not fit an answer. */
function exportObjects(_: unknown, after: string, store: StoredObjects): Page<HeldObject> {
  const { rows, more } = takeBounded(
    store.db.each<Omit<HeldObject, "data">>(
      "SELECT id, type, size FROM objects WHERE id > ? AND part = 0 ORDER BY id",
      after,
    ),
    ({ size }) => size,
  );
  const items = rows.map((row) => ({ ...row, ...store.read(row.id, row.type) }) as HeldObject);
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

interface Supplied {
  objects?: GitObject[];
  vouched?: Commit[];
  large?: { id: string; size: number }[];
}

/** Takes from a backup or the forge: objects, checked as any upload's are, and their word. */
function keep(_: unknown, supplied: Supplied, store: StoredObjects): void {
  const { objects = [], vouched = [], large = [] } = supplied;
  store.db.transaction(() => {
    store.add(objects.map(verifyObject));
    for (const commit of vouched) store.vouch(commit);
    for (const { id, size } of large) store.noteLarge(id, size);
  });
}

export const upkeepQuestions = {
  exportObjects,
  exportVouched,
  keep,
  collectObjects,
} satisfies Questions;
