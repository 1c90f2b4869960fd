import type { Page } from "../../../api/paging.ts";
import type { ItemOf } from "../../../core/backup/items.ts";
import { gitQueries } from "../../platform/object-store/git-query.ts";
import type { HeldObject, StoredObjects } from "../../platform/object-store/stored-objects.ts";
import { takeBounded } from "../../platform/storage/page.ts";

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

export const backupQueries = gitQueries("backup", { exportObjects, exportVouched });
