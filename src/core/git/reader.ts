import type { Commit } from "./commit.ts";
import { EMPTY_TREE, type ObjectType } from "./object.ts";
import type { TreeEntry } from "./tree.ts";

/** Verified objects, by id. Anything absent, or of another type, is `undefined`. */
export interface ObjectSource {
  commit(id: string): Commit | undefined;
  tree(id: string): readonly TreeEntry[] | undefined;
  blob(id: string): Uint8Array | "too-large" | undefined;
  mergeBases?: MergeBaseMemo;
}

/** What one search for a merge base found, which commits it lacked, and how many it read. */
export interface MergeBaseSearch {
  base?: string | null;
  lacking: string[];
  read: number;
}

export interface MergeBaseMemo {
  get(pair: string): MergeBaseSearch | undefined;
  set(pair: string, search: MergeBaseSearch): void;
}

/**
 * Reads objects for one question and notes each that it lacked.
 *
 * A rule never throws for a missing object. It carries on, so that one round trip asks for all it
 * needs, and gives `unknown` or `unavailable` for that part. Whoever runs the rule then either asks
 * the caller for `missing` or, if the caller lacks them too, keeps that answer.
 */
export class ObjectReader implements ObjectSource {
  /** Each id that was lacking, with the type that it was read as. */
  readonly missing = new Map<string, ObjectType>();
  readonly mergeBases: MergeBaseMemo | undefined;
  readonly #source: ObjectSource;

  constructor(source: ObjectSource) {
    this.#source = source;
    this.mergeBases = source.mergeBases;
  }

  commit(id: string): Commit | undefined {
    return this.#source.commit(id) ?? this.#lack(id, "commit");
  }

  tree(id: string): readonly TreeEntry[] | undefined {
    return id === EMPTY_TREE ? [] : (this.#source.tree(id) ?? this.#lack(id, "tree"));
  }

  blob(id: string): Uint8Array | "too-large" | undefined {
    return this.#source.blob(id) ?? this.#lack(id, "blob");
  }

  #lack(id: string, type: ObjectType): undefined {
    this.missing.set(id, type);
  }
}
