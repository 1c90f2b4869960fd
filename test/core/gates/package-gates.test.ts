import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withDroppedGates } from "../../../src/core/gates/dropped-gates.ts";
import { inputHashes } from "../../../src/core/gates/input-hashes.ts";
import { planGates } from "../../../src/core/gates/plan.ts";
import { readModel, requireModel } from "../../../src/core/gates/read-model.ts";
import { scheduleAfresh } from "../../../src/core/gates/schedule.ts";
import { ObjectReader } from "../../../src/core/git/reader.ts";
import { MODEL_PATH } from "../../support/gates.ts";
import { Trees } from "../../support/trees.ts";

const MODEL = `version: 1
gates:
  - id: test
    runs: npm test
    each: package
classes:
  - { id: docs, paths: ["**/*.md"], gates: [] }
`;

function manifest(name, uses = [], scripts = ["test"]) {
  return JSON.stringify({
    name,
    scripts: Object.fromEntries(scripts.map((script) => [script, "true"])),
    dependencies: Object.fromEntries(uses.map((other) => [other, "*"])),
  });
}

const FILES = {
  [MODEL_PATH]: MODEL,
  "package.json": '{ "workspaces": ["packages/*"] }',
  "packages/core/package.json": manifest("core"),
  "packages/types/package.json": manifest("types", ["core"], []),
  "packages/app/package.json": manifest("@acme/app", ["types"]),
  "packages/tool/package.json": manifest("tool"),
};

function snapshot(changes = {}, files = FILES) {
  const trees = new Trees();
  const present = Object.entries({ ...files, ...changes }).filter(([, text]) => text !== null);
  const tree = trees.write(present);
  const read = readModel(trees, tree);
  const model = () => requireModel(read);
  const hashes = () => inputHashes(trees, model(), { tree }, new Map()).gates;
  return { trees, tree, read, model, hashes, ids: () => ids(model().gates) };
}

function ids(gates) {
  return gates.map(({ id }) => id).sort();
}

function planned(model, ...paths) {
  return Object.keys(planGates(model, paths).selected).sort();
}

test("each package that has the script has a gate, in its folder", () => {
  expect(snapshot().ids()).toEqual(["test:@acme/app", "test:core", "test:tool"]);
  expect(scheduleAfresh(snapshot().model(), ["test:@acme/app"], []).run).toMatchObject([
    { runs: "npm test", cwd: "packages/app" },
  ]);
  expect(ids(scheduleAfresh(snapshot().model(), ["test"], []).run)).toEqual(snapshot().ids());
});

test.each([
  ["packages/app/a.js", ["test:@acme/app"]],
  ["packages/types/a.js", ["test:@acme/app"]],
  ["packages/core/README.md", ["test:@acme/app", "test:core"]],
  ["tsconfig.json", ["test:@acme/app", "test:core", "test:tool"]],
  ["packages/shared/a.js", ["test:@acme/app", "test:core", "test:tool"]],
  ["docs/guide.md", []],
])("%s is an input of %j", (path, gates) => {
  const [before, after] = [snapshot().hashes(), snapshot({ [path]: "new" }).hashes()];
  expect([...before.keys()].filter((id) => before.get(id) !== after.get(id)).sort()).toEqual(gates);
  expect(planned(snapshot().model(), path)).toEqual(gates);
});

test("in any graph, an edit plans and changes exactly the packages that lead to it", () => {
  const place = fc.nat(5);
  const graphs = fc.array(fc.array(place, { maxLength: 2 }), { minLength: 6, maxLength: 6 });
  const property = fc.property(graphs, place, (graph, edited) => {
    const files = { [MODEL_PATH]: MODEL, "package.json": FILES["package.json"] };
    for (const [at, uses] of graph.entries()) {
      files[`packages/${at}/package.json`] = manifest(
        `p${at}`,
        uses.map((other) => `p${other}`),
      );
    }
    const leads = (at, steps) =>
      at === edited || (steps > 0 && graph[at].some((next) => leads(next, steps - 1)));
    const expected = graph.flatMap((_, at) => (leads(at, 6) ? `test:p${at}` : []));

    const path = `packages/${edited}/a.js`;
    const [before, after] = [{}, { [path]: "" }].map((edit) => snapshot(edit, files).hashes());
    expect(planned(snapshot({}, files).model(), path)).toEqual(expected);
    expect([...before.keys()].filter((id) => before.get(id) !== after.get(id)).sort()).toEqual(
      expected,
    );
  });
  fc.assert(property, { seed: 17, numRuns: 60 });
});

test("a prerequisite is the package's own, after its dependencies'", () => {
  const model = snapshot({
    [MODEL_PATH]: MODEL.replace(
      "classes:",
      "    requires: [build]\n  - { id: build, runs: npm run build, each: package }\nclasses:",
    ),
    "packages/core/package.json": manifest("core", [], ["build", "test"]),
    "packages/app/package.json": manifest("app", ["types"], ["build", "test"]),
  }).model();
  const { run } = scheduleAfresh(model, [], planned(model, "packages/app/a.js"));
  expect(run.map(({ id }) => id)).toEqual(["build:core", "build:app", "test:app"]);
});

test("a gate for the whole repository still reads every package", () => {
  const lint = MODEL.replace("classes:", "  - { id: lint, runs: x }\nclasses:");
  expect(planned(snapshot({ [MODEL_PATH]: lint }).model(), "packages/tool/a.js")).toEqual([
    "lint",
    "test:tool",
  ]);
});

describe("workspaces", () => {
  test("pnpm's list wins over package.json's, with its exclusions, aliases and links", () => {
    const { model, ids } = snapshot({
      "pnpm-workspace.yaml": "\ufeffpackages:\r\n  - './packages/**'\r\n  - '!**/tool'\r\n",
      "packages/x/alias/package.json": manifest("alias").replace("{}", '{"c":"workspace:core@*"}'),
      "packages/x/link/package.json": `\ufeff${manifest().replace("{}", '{"c":"link:../../core"}')}`,
      "packages/x/node_modules/y/package.json": manifest("y"),
    });
    expect(ids()).toEqual(["test:@acme/app", "test:alias", "test:core", "test:packages/x/link"]);
    expect(planned(model(), "packages/core/a.js")).toEqual(ids());
  });

  test("Cargo's members include the root and path dependencies, and can inherit one", () => {
    const crate = (name, more = "") => `[package]\nname = "${name}"\n${more}\n`;
    const workspace = `[workspace]\nmembers = ["crates/*"]\nexclude = ["crates/old"]
      [workspace.dependencies]\nbase = { path = "lib/base" }`;
    const files = {
      [MODEL_PATH]: MODEL.replace("npm", "cargo"),
      "Cargo.toml": crate("root", workspace),
      "crates/a/Cargo.toml": crate(
        "a",
        "[target.'cfg(unix)'.dev-dependencies]\nbase.workspace = true",
      ),
      "crates/b/Cargo.toml": crate("b"),
      "crates/old/Cargo.toml": crate("old"),
      "lib/base/Cargo.toml": crate("base"),
    };
    const { model, ids } = snapshot({}, files);
    expect(ids()).toEqual(["test:a", "test:b", "test:base", "test:root"]);
    expect(planned(model(), "lib/base/src/lib.rs")).toEqual(["test:a", "test:base", "test:root"]);
  });

  test("a name that a shell would read, or that is too long, gives a plain id", () => {
    const { ids } = snapshot({
      [MODEL_PATH]: MODEL.replace("id: test", `id: ${"t".repeat(30)}`),
      "packages/tool/package.json": manifest("$(rm x)"),
      "packages/app/package.json": manifest("a".repeat(80)),
    });
    for (const id of ids()) expect(id).toMatch(/^[\w:/-]{31,100}$/);
  });

  test("missing manifests are asked for together, and give no model", () => {
    const { trees, tree } = snapshot();
    for (const name of ["core", "tool"]) {
      trees.objects.delete(trees.add("blob", Buffer.from(manifest(name))));
    }
    const reader = new ObjectReader(trees);
    expect(readModel(reader, tree).status).toBe("unavailable");
    expect(reader.missing.size).toBe(2);
  });
});

test.each([
  [{ "package.json": "{}" }, MODEL_PATH, 5, "no npm, pnpm, Yarn or Cargo workspace"],
  [{ [MODEL_PATH]: MODEL.replace("npm test", "npm run tset") }, MODEL_PATH, 5, "No package"],
  [
    { [MODEL_PATH]: MODEL.replace("classes:", '  - { id: "test:core", runs: x }\nclasses:') },
    MODEL_PATH,
    5,
    "test:core",
  ],
  [
    { [MODEL_PATH]: MODEL.replace("classes:", "    cwd: a\nclasses:") },
    MODEL_PATH,
    6,
    "package's folder",
  ],
  [{ "packages/app/package.json": '{\n"a": 1,\n}' }, "packages/app/package.json", 3, "not JSON"],
])("a workspace that cannot be used is named (%#)", (changes, path, line, words) => {
  const errors = [{ line, detail: expect.stringContaining(words) }];
  expect(snapshot(changes).read).toMatchObject({ status: "broken", path, errors });
});

test.each([
  ["loses its script", { "packages/tool/package.json": manifest("tool", [], []) }, ["test:tool"]],
  [
    "leaves the workspace",
    { "package.json": '{"workspaces":["packages/*","!packages/tool"]}' },
    ["test:tool"],
  ],
  ["is deleted", { "packages/tool/package.json": null }, []],
  ["is renamed", { "packages/tool/package.json": manifest("other") }, []],
  [
    "is moved",
    { "packages/tool/package.json": null, "packages/b/package.json": manifest("tool") },
    [],
  ],
])("the gates that are kept from the base when a package %s", (_, changes, dropped) => {
  const { trees, tree, read } = snapshot(changes);
  const base = trees.write(Object.entries(FILES));
  const { model } = withDroppedGates(trees, read, { tree, base });
  expect(ids(model.gates.filter((gate) => gate.package.dropped))).toEqual(dropped);
  expect(planned(model, "docs/guide.md")).toEqual(dropped);
});

test("a base whose manifests are kept back cannot be compared", () => {
  const { trees, tree, read } = snapshot({
    "packages/tool/package.json": manifest("tool", [], []),
  });
  const base = trees.write(Object.entries(FILES));
  trees.objects.delete(trees.add("blob", Buffer.from(manifest("tool"))));
  expect(withDroppedGates(trees, read, { tree, base })).toBeUndefined();
});
