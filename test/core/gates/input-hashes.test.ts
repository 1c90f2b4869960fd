import { describe, expect, test } from "vitest";
import { sha256Hex } from "../../../src/core/digest.ts";
import { inputHashes } from "../../../src/core/gates/input-hashes.ts";
import { diffTrees, MAX_CHANGE_CHARACTERS, MAX_PATH_LENGTH } from "../../../src/core/git/files.ts";
import { EMPTY_TREE } from "../../../src/core/git/object.ts";
import { ObjectReader } from "../../../src/core/git/reader.ts";
import { MAX_SNAPSHOT_FILES } from "../../../src/core/limits.ts";
import { modelOf } from "../../support/gates.ts";
import { Trees } from "../../support/trees.ts";

const MODEL = `version: 1
gates:
  - { id: lint, runs: x, always: true }
  - { id: orphan, runs: x }
  - { id: gen, runs: x }
  - { id: api, runs: x, job: api, requires: [gen], implies: [types] }
  - { id: types, runs: x }
  - { id: web, runs: x }
classes:
  - { id: api, paths: ["api/**"], gates: [api] }
  - { id: proto, paths: ["proto/**"], gates: [gen] }
  - { id: web, paths: ["web/**/*.ts"], gates: [web] }
  - { id: inert, paths: ["**/*.md", ".github/**", "vendor/**"], gates: [] }
  - { id: tooling, paths: [package.json], gates: full }
`;
const FILES = { "api/a.ts": "", "proto/a.proto": "", "web/app/a.ts": "" };

function hashes(files: Record<string, string>, model = MODEL, dirty_submodules: string[] = []) {
  const trees = new Trees();
  const tree = trees.write(Object.entries({ ...FILES, ...files }));
  return inputHashes(trees, modelOf(model), { tree, dirty_submodules }, new Map()).gates;
}

function differing(other: Map<string, string>) {
  return [...hashes({})]
    .filter(([id, hash]) => other.get(id) !== hash)
    .map(([id]) => id)
    .join(" ");
}

describe("a gate's hash", () => {
  test.each([
    ["web/app/README.md", "lint orphan"],
    ["web/app/b.ts", "lint orphan web"],
    ["api/b.ts", "lint orphan gen api types"],
    ["proto/b.proto", "lint orphan gen api"],
    ["package.json", "lint orphan gen api types web"],
    ["Makefile", "lint orphan gen api types web"],
    [".github/actions/x/action.yml", "lint orphan gen api types web"],
  ])("adding %s changes it for: %s", (path, gates) => {
    expect(differing(hashes({ [path]: "new" }))).toBe(gates);
  });

  test.each([
    ["command", "runs: x, job: api", "runs: y, job: api"],
    ["job", "job: api", "job: easier"],
    ["step", "job: api", "job: api, step: Checkout"],
  ])("covers its %s", (_, was, now) => {
    expect(differing(hashes({}, MODEL.replace(was, now)))).toBe("api");
  });

  test("is not one that a model which overlooks a file can reach", () => {
    const blind = MODEL.replace('"**/*.md"', '"**/*.md", .npmrc');
    expect(differing(hashes({ ".npmrc": "script-shell=true" }, blind))).toContain("api types web");
  });

  test("cannot be had over a dirty submodule, or with a tree held back", () => {
    expect([...hashes({}, MODEL, ["proto/lib"]).keys()]).toEqual(["types", "web"]);

    const trees = new Trees();
    const tree = trees.write(Object.entries(FILES));
    const held = ["api", "proto"].map(
      (name) => trees.tree(tree)?.find((entry) => entry.name === name)?.id as string,
    );
    for (const id of held) trees.objects.delete(id);
    const reader = new ObjectReader(trees);
    const { gates } = inputHashes(reader, modelOf(MODEL), { tree }, new Map());
    expect([...gates.keys()]).toEqual(["lint", "orphan"]);
    expect([...reader.missing.keys()]).toEqual(held);
  });
});

describe("the walk", () => {
  const model = modelOf(MODEL);
  const repeated = (trees: Trees, id: string, count: number, mode = "40000") =>
    trees.folder(Array.from({ length: count }, (_, at) => ({ name: `n${at}`, mode, id })));

  test("opens only the folders that changed", () => {
    const [trees, memo] = [new Trees(), new Map()];
    const files = new Map(
      Array.from({ length: 200 }, (_, at) => [`api/${at % 20}/${at}/a.ts`, `${at}`]),
    );
    inputHashes(trees, model, { tree: trees.write(files) }, memo);
    trees.opened = 0;
    inputHashes(trees, model, { tree: trees.write(files.set("api/3/3/a.ts", "new")) }, memo);
    expect(trees.opened).toBe(4);
  });

  test("takes a snapshot at the limit, and refuses one past it even from memory", () => {
    const [trees, memo] = [new Trees(), new Map()];
    const blob = trees.add("blob", new Uint8Array());
    const full = repeated(trees, repeated(trees, blob, 500, "100644"), MAX_SNAPSHOT_FILES / 500);
    expect(inputHashes(trees, model, { tree: full }, memo).gates.size).toBe(6);
    const over = trees.folder([
      ...(trees.tree(full) ?? []),
      { name: "x", mode: "100644", id: blob },
    ]);
    expect(() => inputHashes(trees, model, { tree: over }, memo)).toThrow("250000 files");
  });

  test("refuses trees that spell billions of paths, with or without files in them", () => {
    const trees = new Trees();
    let tree = trees.folder([]);
    for (let depth = 0; depth < 10; depth++) tree = repeated(trees, tree, 100);
    expect(() => inputHashes(trees, model, { tree }, new Map())).toThrow("250000 files");
  });

  test("takes a change whose paths come to the limit, and no more", () => {
    const trees = new Trees();
    const id = trees.add("blob", new Uint8Array());
    const change = (count: number) => {
      const name = (at: number) => `${at}`.padEnd(MAX_PATH_LENGTH, "x");
      const entries = Array.from(
        { length: count },
        (_, at) => ({ name: name(at), mode: "100644", kind: "file", id }) as const,
      );
      const source = { commit: () => undefined, blob: () => undefined, tree: () => entries };
      return diffTrees(new ObjectReader(source), EMPTY_TREE, id);
    };
    const most = MAX_CHANGE_CHARACTERS / MAX_PATH_LENGTH;
    expect(change(most)).toHaveLength(most);
    expect(() => change(most + 1)).toThrow(`${MAX_CHANGE_CHARACTERS} characters`);
  });

  test("takes a path at the limit and no longer", () => {
    const trees = new Trees();
    const [at, over] = [0, 1].map((extra) =>
      trees.write([[`a/${"b".repeat(MAX_PATH_LENGTH - 2 + extra)}`, ""]]),
    ) as [string, string];
    expect(diffTrees(new ObjectReader(trees), EMPTY_TREE, at)).toHaveLength(1);
    expect(() => diffTrees(new ObjectReader(trees), EMPTY_TREE, over)).toThrow("4096 characters");
    expect(() => inputHashes(trees, model, { tree: over }, new Map())).toThrow("4096 characters");
  });
});

test("cwd and env are in a gate's hash however they are spelled, and timeout is not", () => {
  const trees = new Trees();
  const tree = trees.write(new Map([["a", "1"]]));
  const hashOf = (fields: string) => {
    const model = modelOf(`{ version: 1, gates: [{ id: a, runs: x, ${fields} }] }`);
    return inputHashes(trees, model, { tree }, new Map()).gates.get("a");
  };
  // What 0.1.0 filed such a gate's runs under.
  const plain = sha256Hex(JSON.stringify(["**", tree, "x", null, null, null, null]));
  expect(["", "cwd: ., env: {}, timeout: 1h"].map(hashOf)).toEqual([plain, plain]);
  expect(hashOf("cwd: ./web/, env: { B: 1, A: x }")).toBe(
    hashOf('cwd: web, env: { A: x, B: "1" }'),
  );
  expect(new Set(["", "cwd: web", "env: { A: x }", "env: { A: y }"].map(hashOf)).size).toBe(4);
});
