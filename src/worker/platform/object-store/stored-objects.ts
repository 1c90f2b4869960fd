import { Cache } from "../../../core/cache.ts";
import { type Commit, parseCommit } from "../../../core/git/commit.ts";
import type { GitObject, ObjectType } from "../../../core/git/object.ts";
import type { ObjectSource } from "../../../core/git/reader.ts";
import { parseTree, type TreeEntry } from "../../../core/git/tree.ts";
import type { VerifiedObject } from "../../../core/git/verify.ts";
import { MAX_BLOB_BYTES, MIB } from "../../../core/limits.ts";
import type { Database } from "../storage/database.ts";
import { fromParts, toParts } from "../storage/parts.ts";
import { StoredMergeBases } from "./history.ts";

/** About what one entry of a parsed tree takes. */
const ENTRY_BYTES = 200;
/** A bound value is held to the size of a row. */
const IDS_AT_ONCE = 10_000;

/** `data` is empty for a file that counts by its id only. */
export type HeldObject = GitObject & { size: number };

/** A repository's git objects. No bytes get in without their id being computed from them. */
export class StoredObjects implements ObjectSource {
  readonly db: Database;
  readonly mergeBases: StoredMergeBases;
  readonly #trees = new Cache<readonly TreeEntry[]>(10 * MIB);

  constructor(db: Database) {
    this.db = db;
    this.mergeBases = new StoredMergeBases(db);
  }

  /** Gives how many of them were new. */
  add(objects: readonly VerifiedObject[]): number {
    return objects.filter((object) => this.#addOne(object)).length;
  }

  /** Keeps the forge's word for a commit. The object itself, if it ever arrives, comes first. */
  vouch({ id, tree, parents, time }: Commit): void {
    const values = [id, tree, JSON.stringify(parents), time];
    this.db.run(
      "INSERT OR IGNORE INTO vouched_commits (id, tree, parents, time) VALUES (?, ?, ?, ?)",
      ...values,
    );
  }

  /** Keeps a backup's word that a file is too large to read. */
  noteLarge(id: string, size: number): void {
    this.#insert({ id, type: "blob", size, data: new Uint8Array() });
  }

  commit(id: string): Commit | undefined {
    const object = this.read(id, "commit");
    if (object) return parseCommit(id, object.data);
    const vouched = this.db.first<Omit<Commit, "parents"> & { parents: string }>(
      "SELECT id, tree, parents, time FROM vouched_commits WHERE id = ?",
      id,
    );
    return vouched && { ...vouched, parents: JSON.parse(vouched.parents) };
  }

  tree(id: string): readonly TreeEntry[] | undefined {
    const cached = this.#trees.get(id);
    if (cached) return cached;
    const object = this.read(id, "tree");
    if (!object) return undefined;

    const entries = parseTree(object.data);
    return this.#trees.set(id, entries, entries.length * ENTRY_BYTES);
  }

  blob(id: string): Uint8Array | "too-large" | undefined {
    const object = this.read(id, "blob");
    return object && object.size > MAX_BLOB_BYTES ? "too-large" : object?.data;
  }

  /** An object's size, without reading it. */
  sizeOf(id: string): number | undefined {
    const query = "SELECT size FROM objects WHERE id = ? AND part = 0";
    return this.db.first<{ size: number }>(query, id)?.size;
  }

  /** Those of these files that are absent, or count by their ids only. */
  unreadable(ids: readonly string[]): { id: string; isAbsent: number }[] {
    const slices = Array.from({ length: Math.ceil(ids.length / IDS_AT_ONCE) }, (_, at) =>
      ids.slice(at * IDS_AT_ONCE, (at + 1) * IDS_AT_ONCE),
    );
    return slices.flatMap((slice) =>
      this.db.all<{ id: string; isAbsent: number }>(
        `SELECT value AS id, size IS NULL AS isAbsent
         FROM json_each(?) LEFT JOIN objects ON objects.id = value AND part = 0
         WHERE size IS NULL OR size > ?`,
        JSON.stringify(slice),
        MAX_BLOB_BYTES,
      ),
    );
  }

  forgetTrees(): void {
    this.#trees.clear();
  }

  #addOne({ id, type, data }: VerifiedObject): boolean {
    const kept = type === "blob" && data.length > MAX_BLOB_BYTES ? new Uint8Array() : data;
    return this.#insert({ id, type, size: data.length, data: kept });
  }

  #insert({ id, type, size, data }: HeldObject): boolean {
    if (this.sizeOf(id) !== undefined) return false;
    for (const [part, bytes] of toParts(data).entries()) {
      const values = [id, part, type, size, Date.now(), bytes];
      this.db.run(
        "INSERT INTO objects (id, part, type, size, stored_at, data) VALUES (?, ?, ?, ?, ?, ?)",
        ...values,
      );
    }
    return true;
  }

  read(id: string, type: ObjectType): { size: number; data: Uint8Array } | undefined {
    const rows = this.db.all<{ size: number; data: ArrayBuffer }>(
      "SELECT size, data FROM objects WHERE id = ? AND type = ? ORDER BY part",
      id,
      type,
    );
    return rows[0] && { size: rows[0].size, data: fromParts(rows) };
  }
}
