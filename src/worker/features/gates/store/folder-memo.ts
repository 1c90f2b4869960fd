import { Cache } from "../../../../core/cache.ts";
import type { Filtered, FolderMemo } from "../../../../core/gates/input-trees.ts";
import { MIB } from "../../../../core/limits.ts";
import type { StoredObjects } from "../../../platform/object-store/stored-objects.ts";
import type { Database } from "../../../platform/storage/database.ts";

/** Measured as the length of the rows, which is about half of what they take in memory. */
const HELD_BYTES = 4 * MIB;

const memos = new WeakMap<StoredObjects, FolderMemo>();

/** Costly folders are kept in SQLite, since a Durable Object forgets all else within minutes of going idle. */
export function folderMemo(store: StoredObjects): FolderMemo {
  const memo = memos.get(store) ?? new StoredFolders(store.db);
  memos.set(store, memo);
  return memo;
}

class StoredFolders implements FolderMemo {
  readonly #db: Database;
  readonly #held = new Cache<Filtered>(HELD_BYTES);

  constructor(db: Database) {
    this.#db = db;
  }

  get(key: string): Filtered | undefined {
    const held = this.#held.get(key);
    if (held) return held;
    const query = "SELECT folder FROM filtered_folders WHERE key = ?";
    const row = this.#db.first<{ folder: string }>(query, key);
    return row && this.#held.set(key, JSON.parse(row.folder), row.folder.length);
  }

  set(key: string, folder: Filtered): void {
    const row = JSON.stringify(folder);
    this.#held.set(key, folder, row.length);
    if (folder.cost !== undefined) return;
    this.#db.run("INSERT OR REPLACE INTO filtered_folders (key, folder) VALUES (?, ?)", key, row);
  }
}
