import fc from "fast-check";
import { expect, test } from "vitest";
import { TreeEditor } from "../../../src/core/git/edit-tree.ts";
import { toBytes } from "../../../src/core/text.ts";
import { Trees } from "../../support/trees.ts";

const PATHS = ["a.js", "a/b.js", "a/b/c.js", "a-b/c.js", "d/e/f.js", "z"];
const files = fc.dictionary(fc.constantFrom(...PATHS), fc.constantFrom("1", "2"));

test("an edited tree is the tree of the edited files", () => {
  const property = fc.property(files, files, (before, after) => {
    const trees = new Trees();
    const edits = PATHS.filter((path) => before[path] !== after[path]).map((path) => {
      const id = after[path] && trees.add("blob", toBytes(after[path]));
      return { path, entry: id ? { mode: "100644", kind: "file" as const, id } : undefined };
    });
    const edited = new TreeEditor(trees).edit(trees.write(Object.entries(before)), edits);
    expect(edited).toBe(trees.write(Object.entries(after)));
  });
  fc.assert(property, { seed: 15, numRuns: 300 });
});
