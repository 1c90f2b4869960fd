import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { diffTrees, listFiles, readFile } from "../../../src/core/git/files.ts";
import { MAX_SNAPSHOT_FILES } from "../../../src/core/limits.ts";
import { Checkout } from "../../support/checkout.ts";

const checkout = Checkout.create({
  "src/a.ts": "a",
  "same/b.ts": "b",
  "run.sh": "x",
  swap: "file",
});
chmodSync(join(checkout.root, "run.sh"), 0o755);
symlinkSync("run.sh", join(checkout.root, "link"));
checkout.write({ swap: null });
checkout.commit({ "src/a.ts": null, "docs/a.md": "a", "swap/inner": "folder" });
const [before, after] = [checkout.tree("HEAD^"), checkout.tree()];

test("a diff names the paths that git names, without opening equal subtrees", () => {
  const reader = checkout.reader({ without: [checkout.git("rev-parse", "HEAD:same")] });
  const paths = diffTrees(reader, before, after).map(({ path }) => path);
  const gits = checkout.git("diff", "--name-only", "--no-renames", "HEAD^", "HEAD").split("\n");
  expect(paths.sort()).toEqual(gits.sort());
});

test("a diff that lacks trees is unknown, and asks for all of them at once", () => {
  const without = ["HEAD:docs", "HEAD:swap"].map((name) => checkout.git("rev-parse", name));
  const reader = checkout.reader({ without });
  expect(diffTrees(reader, before, after)).toBeUndefined();
  expect([...reader.missing.keys()]).toEqual(without);
});

test.each([
  ["docs/a.md", "ok"],
  ["docs", "not-a-file"],
  ["link", "symlink"],
  ["run.sh/below", "absent"],
  ["docs/../run.sh", "absent"],
])("reading %s gives %s", (path, status) => {
  expect(readFile(checkout.reader(), after, path).status).toBe(status);
});

/** Tree `n` holds `width` copies of tree `n - 1`, and tree 0 holds that many files. */
function repeating(width) {
  const tree = (id) =>
    Array.from({ length: width }, (_, at) =>
      id === "0"
        ? { name: `f${at}`, mode: "100644", kind: "file", id: "blob" }
        : { name: `d${at}`, mode: "40000", kind: "tree", id: String(id - 1) },
    );
  return { tree: (id) => (id.length === 40 ? [] : tree(id)) };
}

test("a snapshot is listed up to the limit, and refused past it", () => {
  expect(listFiles(repeating(500), "1")).toHaveLength(MAX_SNAPSHOT_FILES);
  expect(() => listFiles(repeating(501), "1")).toThrow("limit of 250000 files");
  expect(() => listFiles(repeating(10), "12")).toThrow("limit of 250000 files");
  expect(() => listFiles(repeating(1), "300")).toThrow("nest deeper");
});
