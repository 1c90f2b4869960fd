import { groupBy } from "../lists.ts";
import { toBytes } from "../text.ts";
import { objectId } from "./object.ts";
import type { ObjectSource } from "./reader.ts";
import { encodeTree, type TreeEntry } from "./tree.ts";

/** What is to stand at a path. Without an `entry`, nothing. */
export interface Edit {
  path: string;
  entry?: Omit<TreeEntry, "name">;
}

/** Some objects, and on top of them trees that are made here and stored nowhere. */
export class TreeEditor implements ObjectSource {
  readonly #objects: ObjectSource;
  readonly #made = new Map<string, TreeEntry[]>();

  constructor(objects: ObjectSource) {
    this.#objects = objects;
  }

  commit(id: string): ReturnType<ObjectSource["commit"]> {
    return this.#objects.commit(id);
  }

  tree(id: string): readonly TreeEntry[] | undefined {
    return this.#made.get(id) ?? this.#objects.tree(id);
  }

  blob(id: string): ReturnType<ObjectSource["blob"]> {
    return this.#objects.blob(id);
  }

  /** The id that git would give the edited tree. The folders that are edited must be readable. */
  edit(tree: string | undefined, edits: readonly Edit[]): string {
    if (tree && edits.length === 0) return tree;
    const entries = new Map((tree ? this.tree(tree) : [])?.map((entry) => [entry.name, entry]));
    for (const [name, inside] of groupBy(edits, ({ path }) => path.split("/", 1)[0] ?? "")) {
      const old = entries.get(name);
      const here = inside.find(({ path }) => path === name);
      const below = inside
        .filter(({ path }) => path !== name)
        .map((edit) => ({ ...edit, path: edit.path.slice(name.length + 1) }));
      const folder =
        below.length > 0 && this.edit(old?.kind === "tree" ? old.id : undefined, below);

      if (here?.entry) entries.set(name, { ...here.entry, name });
      else if (folder && this.tree(folder)?.length) {
        entries.set(name, { name, mode: "40000", kind: "tree", id: folder });
      } else if (old?.kind === "tree" ? folder : here) entries.delete(name);
    }
    const sorted = inGitOrder([...entries.values()]);
    const id = objectId("tree", encodeTree(sorted));
    this.#made.set(id, sorted);
    return id;
  }
}

/** By the bytes of their names, with a slash after a folder's. */
function inGitOrder(entries: TreeEntry[]): TreeEntry[] {
  const keyed = entries.map((entry) => {
    const name = entry.kind === "tree" ? `${entry.name}/` : entry.name;
    const key = /[^\0-\x7f]/.test(name) ? String.fromCharCode(...toBytes(name)) : name;
    return { key, entry };
  });
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ entry }) => entry);
}
