import fc from "fast-check";
import { expect, test } from "vitest";
import { isWithin } from "../../../src/core/git/paths.ts";
import { unmatchedScopes } from "../../../src/core/learnings/audit.ts";
import { duplicateKey } from "../../../src/core/learnings/duplicate-key.ts";
import { canonicalScope, compileScope, scopeBase } from "../../../src/core/learnings/scope.ts";
import { WorkArea } from "../../../src/core/learnings/work-area.ts";
import { row } from "../../support/ledger.ts";

test.each([
  ["Auth/*", "Auth/keys/store.ts", true],
  ["Auth", "Auth/keys/store.ts", true],
  ["./Auth/", "Auth/a.ts", true],
  ["/Auth", "Auth/a.ts", true],
  ["Auth", "Authors/a.ts", false],
  ["Auth", "src/Auth/a.ts", false],
  ["auth", "Auth/a.ts", false],
  ["*.md", "docs/a.md", false],
  ["**/*.yml", ".github/workflows/ci.yml", true],
  ["packages/*/src", "packages/a/src/deep/b.ts", true],
  ["src/**/*.{ts,tsx}", "src/a.tsx", true],
  ["{src/*,docs}", "docs/a/b.md", true],
  ["src/**, docs/**", "docs/a.md", true],
  ["app/(shop)/[id]", "app/(shop)/[id]/page.tsx", true],
  ["global/*", "src/a.ts", false],
  ["Global", "src/a.ts", true],
  ["!unusable", "src/a.ts", true],
])("%s over %s: %s", (scope, path, covers) => {
  expect(compileScope(scope)(path)).toBe(covers);
  expect(new WorkArea([path]).concerns(scope)).toBe(covers);
});

test("a folder concerns the scopes inside it, and those that may match in it", () => {
  const area = new WorkArea(["src/"]);
  const scopes = ["src/auth/*", "**/*.ts", "docs", "srcs"];
  expect(scopes.filter((scope) => area.concerns(scope))).toEqual(["src/auth/*", "**/*.ts"]);
});

const pathOf = (...names: string[]) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 4 }).map((each) => each.join("/"));
const file = pathOf("a", "b", "global", ".c", "x.ts");
const glob = pathOf("a", "b", "global", "*", "**", "*.ts", "{a,b}");
const scope = fc.oneof(
  glob,
  fc.tuple(glob, glob).map((pair) => `{${pair}}`),
);

test("the index's shortcuts never lose a file that a scope covers", () =>
  fc.assert(
    fc.property(scope, file, (scope, file) => {
      const canonical = canonicalScope(scope);
      expect(canonicalScope(canonical)).toBe(canonical);
      const covers = compileScope(scope)(file);
      expect(compileScope(canonical)(file)).toBe(covers);
      expect(unmatchedScopes([canonical], [file])).toEqual(covers ? [] : [canonical]);
      if (!covers) return;
      expect(isWithin(file, scopeBase(scope))).toBe(true);
      expect(new WorkArea([file]).concerns(canonical)).toBe(true);
    }),
    { seed: 6, numRuns: 2000 },
  ));

test("the duplicate key ignores case, spacing and a final full stop, and nothing else", () => {
  const key = duplicateKey(row("Use café mode", { scope: "src" }));
  const isSame = (statement: string, fields = {}) =>
    duplicateKey(row(statement, { scope: "src", ...fields })) === key;
  expect([isSame(" USE  cafe\u0301\tmode. "), isSame("Use café mode", { scope: "src/*" })]).toEqual(
    [true, true],
  );
  expect([
    isSame("Use café mode?"),
    isSame("Never use café mode"),
    isSame("Use café mode", { kind: "fact" }),
    isSame("Use café mode", { scope: "Src" }),
  ]).not.toContain(true);
});
