import { walkToForks } from "../../../core/git/history.ts";
import { gitQueries } from "../../platform/object-store/git-query.ts";
import { inSlices } from "../../platform/object-store/history.ts";
import type { StoredObjects } from "../../platform/object-store/stored-objects.ts";

/** One step's work, kept small so that an upload or a verdict never waits long behind it. */
const ENTRIES_PER_STEP = 2_000;
const SWEPT_PER_STEP = 1_000;
/** Opening an object takes several statements, however few entries it has. */
const ENTRIES_PER_OPENING = 10;

export interface CollectionStep {
  isFirst: boolean;
  /** Ids that the record names. Those of no stored object are harmless. */
  roots: string[];
  /** Given once all roots have been: what was stored before this time, and is not in use, goes. */
  storedBefore?: number;
}

/** The commits that the tip and unfinished tasks are measured from, which no event need name. */
async function bases(
  _: unknown,
  { tip, heads }: { tip: string; heads: string[] },
  store: StoredObjects,
): Promise<string[]> {
  const forks = heads.length > 0 ? await inSlices(walkToForks(store, tip, heads)) : [];
  return [...forks, ...(store.commit(tip)?.parents ?? [])];
}

/**
 * One step of a mark and sweep, which says whether it was the last. Commits always stay: they are
 * small, and ancestry needs them all. A tree or file that goes is asked for again if it is needed.
 */
function collectObjects(_: unknown, step: CollectionStep, store: StoredObjects): boolean {
  const { db } = store;
  return db.transaction(() => {
    if (step.isFirst) db.run("DELETE FROM objects_in_use; DELETE FROM sweep");
    mark(store, step.roots, false);
    if (!openMarked(store) || step.storedBefore === undefined) return false;
    if (!sweep(store, step.storedBefore)) return false;
    db.run("DELETE FROM objects_in_use; DELETE FROM merge_bases");
    return true;
  });
}

/** Deletes what is unused among the next objects, and says whether there were none left. */
function sweep(store: StoredObjects, storedBefore: number): boolean {
  const { db } = store;
  const from = db.first<{ swept_to: string }>("SELECT swept_to FROM sweep")?.swept_to ?? "";
  const to = db.first<{ id: string | null }>(
    "SELECT max(id) AS id FROM (SELECT id FROM objects WHERE id > ? ORDER BY id LIMIT ?)",
    from,
    SWEPT_PER_STEP,
  )?.id;
  if (!to) return true;

  db.run("INSERT OR REPLACE INTO sweep (id, swept_to) VALUES (1, ?)", to);
  const deleted = db.run(
    `DELETE FROM objects WHERE id IN (
       SELECT id FROM objects WHERE id > ? AND id <= ? AND part = 0 AND type != 'commit'
       AND stored_at < ? AND id NOT IN (SELECT id FROM objects_in_use))`,
    from,
    to,
    storedBefore,
  );
  if (deleted) {
    store.forgetTrees();
    db.run("DELETE FROM filtered_folders");
  }
  return false;
}

function mark({ db }: StoredObjects, ids: readonly string[], opened: boolean): void {
  const insert =
    "INSERT OR IGNORE INTO objects_in_use (id, opened) SELECT value, ? FROM json_each(?)";
  // In slices, since a bound value is held to the size of a row.
  for (let at = 0; at < ids.length; at += ENTRIES_PER_STEP) {
    db.run(insert, Number(opened), JSON.stringify(ids.slice(at, at + ENTRIES_PER_STEP)));
  }
}

/** Marks the children of what is marked, and says whether none is left to open. */
function openMarked(store: StoredObjects): boolean {
  for (let work = 0; work < ENTRIES_PER_STEP; work += ENTRIES_PER_OPENING) {
    const next = store.db.first<{ id: string }>(
      "SELECT id FROM objects_in_use WHERE opened = 0 LIMIT 1",
    );
    if (!next) return true;
    store.db.run("UPDATE objects_in_use SET opened = 1 WHERE id = ?", next.id);

    const commit = store.commit(next.id);
    if (commit) mark(store, [commit.tree], false);
    const entries = store.tree(next.id) ?? [];
    for (const isLeaf of [true, false]) {
      const ids = entries.filter(({ kind }) => (kind !== "tree") === isLeaf).map(({ id }) => id);
      mark(store, ids, isLeaf);
    }
    work += entries.length;
  }
  return false;
}

export const collectionQueries = gitQueries("collection", { bases, collectObjects });
