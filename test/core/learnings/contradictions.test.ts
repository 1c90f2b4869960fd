import { expect, test } from "vitest";
import { findContradictions } from "../../../src/core/learnings/contradictions.ts";

const claim = (statement: string, fields = {}) => ({
  id: statement,
  kind: "convention",
  scope: "global",
  statement,
  ...fields,
});

test.each([
  ["Use lodash", "Never use lodash", {}, "negation"],
  ["Always squash commits before merging", "Don't squash commits before merging", {}, "negation"],
  ["Use default exports", "Avoid default exports in components", { scope: "src" }, "negation"],
  ["Use barrel files", "Barrel files", { kind: "rejected-preference" }, "negation"],
  ["Sessions expire after 30 minutes", "Sessions expire after 60 minutes", {}, "numbers"],
  ["Use tabs for indentation", "Use spaces for indentation", {}, "choice"],
  ["Use pnpm, not npm", "Use npm, not pnpm", {}, "choice"],
  ["Style: Use default exports", "Style: Never use default exports", {}, "negation"],
  ["Code style and layout: Use `===`", "Code style and layout: Don't use var", {}, undefined],
  ["Code style and layout: Use const", "Code style and layout: No const enums", {}, undefined],
  ["Use `import type` for types", "Use `export type` for types", {}, undefined],
  [
    "Import helpers from the package (not from src)",
    "Import helpers from the package",
    {},
    undefined,
  ],
  ["Never use lodash", "Do not use lodash", {}, undefined],
  ["Use lodash", "Never use moment", {}, undefined],
  ["Orders are immutable", "Never log tokens", {}, undefined],
])("%s / %s", (a, b, fields, cue) => {
  expect(findContradictions([claim(a), claim(b, fields)], 10)[0]?.cue).toBe(cue);
});

test("rules for separate folders may differ", () => {
  const claims = [
    claim("Use lodash", { scope: "web" }),
    claim("Never use lodash", { scope: "api/*" }),
  ];
  expect(findContradictions(claims, 10)).toEqual([]);
});

test("it stops at its limit", () => {
  const claims = Array.from({ length: 5000 }, (_, n) => claim(`Retry ${n} times`));
  expect(findContradictions(claims, 10)).toHaveLength(10);
});
