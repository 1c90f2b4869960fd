import fc from "fast-check";
import { expect, test } from "vitest";
import { PathIndex } from "../../../src/core/gates/path-index.ts";
import { planGates } from "../../../src/core/gates/plan.ts";
import { outsideScope } from "../../../src/core/gates/scope.ts";
import { compileGlobs } from "../../../src/core/glob.ts";
import { MODEL_PATH, modelOf } from "../../support/gates.ts";

const model = modelOf(`version: 1
gates:
  - { id: lint, runs: x, always: true }
  - { id: build, runs: x }
  - { id: test, runs: x, requires: [build], implies: [__proto__] }
  - { id: __proto__, runs: x }
  - { id: spell, runs: x }
  - { id: soak, runs: x, on-demand: true }
classes:
  - { id: code, paths: ["src/**"], except: [src/VERSION], gates: [test, soak] }
  - { id: prose, paths: ["**/*.md", site/], gates: [spell] }
  - { id: inert, paths: [LICENSE, ".*/**"], gates: [] }
  - { id: tooling, paths: [package.json], gates: full }
`);
const FULL = "full: __proto__ build lint spell test";

test.each([
  [[], "affected: lint"],
  [["LICENSE"], "affected: lint"],
  [["README.md"], "affected: lint spell"],
  [["site/a/b"], "affected: lint spell"],
  [["src/.env"], "affected: __proto__ build lint test"],
  [["src/a.md"], "affected: __proto__ build lint spell test"],
  [["package.json"], FULL],
  [["src/VERSION"], FULL],
  [["SRC/a.ts"], FULL],
  [["lib/src/a.ts"], FULL],
  [[MODEL_PATH], FULL],
  [[".github/workflows/ci.yml"], FULL],
  [[".github/workflows.txt"], "affected: lint"],
  [undefined, FULL],
])("%j plans %s", (changed, expected) => {
  const { mode, selected, excluded } = planGates(model, changed);
  expect(`${mode}: ${Object.keys(selected).sort().join(" ")}`).toBe(expected);
  expect([...Object.keys(selected), ...Object.keys(excluded)]).toHaveLength(model.gates.length);
});

test("each gate has its reason, and on-demand gates come only when asked for", () => {
  const plan = planGates(model, ["src/b.ts", "src/a.ts", "src/a.ts"]);
  expect(plan.changed).toEqual(["src/a.ts", "src/b.ts"]);
  expect(new Map(Object.entries(plan.selected))).toEqual(
    new Map([
      ["lint", "always"],
      ["test", "class code"],
      ["__proto__", "implied by test"],
      ["build", "required by test"],
    ]),
  );
  expect(plan.excluded.soak).toContain("on demand");
  expect(planGates(model, [], true).selected).toHaveProperty("soak");
});

test("the index's short cuts never change what a glob matches", () => {
  const join = (parts: string[]) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }).map((all) => all.join("/"));
  const names = ["a", "b.ts", ".c", "(d)", "[e]", "e", "f g", "a.ts", "{x}"];
  const globs = join([
    ...names,
    "*",
    "**",
    "*.ts",
    "{a,b.ts}",
    "?",
    "[a-e]",
    "\\[e\\]",
    "{a,e/a}.ts",
  ]);
  fc.assert(
    fc.property(globs, fc.array(join(names), { minLength: 20, maxLength: 20 }), (glob, paths) => {
      const index = new PathIndex([{ paths: [glob] }]);
      const found = paths.filter((path) => index.groupsOf(path).length > 0);
      expect(found).toEqual(paths.filter(compileGlobs([glob])));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("a scope's bare folder covers what is under it, and no namesake", () => {
  const paths = ["src/a/b.ts", "src2/a.ts", "docs/a.md", "docs/a.txt", "go.mod"];
  expect(outsideScope(["./src/", "docs/*.md", "go.mod"], paths)).toEqual([
    "src2/a.ts",
    "docs/a.txt",
  ]);
  expect(outsideScope(["."], paths)).toEqual([]);
});
