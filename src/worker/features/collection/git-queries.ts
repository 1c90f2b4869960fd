import { mergeBase } from "../../../core/git/history.ts";
import { gitQueries } from "../../platform/object-store/git-query.ts";
import type { StoredObjects } from "../../platform/object-store/stored-objects.ts";

/** One step's work, kept small so that an upload or a verdict never waits long behind it. */
const ENTRIES_PER_STEP = 20_000;
const DELETIONS_PER_STEP = 2_000;

export interface CollectionStep {
  isFirst: boolean;
  /** Ids that the record names. Those of no stored object are harmless. */
  roots: string[];
  /** Unfinished tasks' commits. A verdict reads where each left the trusted tip, which no event names. */
  branches?: { tip: string; heads: string[] };
  /** Given once all roots have been: what was stored before this time, and is not in use, goes. */
  storedBefore?: number;
}

/**
 * One step of a mark and sweep, which says whether it was the last. Commits always stay: they are
 * small, and ancestry needs them all. A tree or file that goes is asked for again if it is needed.
 */
function collectObjects(_: unknown, step: CollectionStep, store: StoredObjects): boolean {
  const { db } = store;
  return db.transaction(() => {
    if (step.isFirst) db.run("DELETE FROM objects_in_use");
    const { tip = "", heads = [] } = step.branches ?? {};
    const forks = heads.flatMap(
      (head) => (store.commit(head) && mergeBase(store, head, tip)) ?? [],
    );
    mark(store, [...step.roots, ...forks], false);
    if (!openMarked(store) || step.storedBefore === undefined) return false;

    const deleted = db.run(
      `DELETE FROM objects WHERE id IN (
         SELECT id FROM objects WHERE type != 'commit' AND stored_at < ?
         AND id NOT IN (SELECT id FROM objects_in_use) LIMIT ?)`,
      step.storedBefore,
      DELETIONS_PER_STEP,
    );
    if (deleted) {
      store.forgetTrees();
      db.run("DELETE FROM filtered_folders");
    } else {
      db.run("DELETE FROM objects_in_use");
    }
    return !deleted;
  });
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
  for (let work = 0; work < ENTRIES_PER_STEP; work++) {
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

export const collectionQueries = gitQueries("collection", { collectObjects });
