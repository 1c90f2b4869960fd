import fc from "fast-check";
import { expect, test } from "vitest";
import { fitAnswer, MAX_ANSWER_BYTES } from "../../../src/api/mcp/answer.ts";

test("an answer at the limit is whole, and one past it says what it lost", () => {
  const text = "a".repeat(MAX_ANSWER_BYTES - '{"text":""}'.length);
  expect(JSON.parse(fitAnswer({ text }))).toEqual({ text });
  expect(fitAnswer({ text: `${text}a` })).toMatch(/more characters left out/);
});

test("whatever its shape, an answer is JSON within the limit that keeps its verdict", () => {
  const property = fc.property(
    fc.jsonValue(),
    fc.nat(2000),
    fc.boolean(),
    (item, length, isMap) => {
      const items = Array.from({ length }, () => ["界".repeat(40), item]);
      const text = fitAnswer({ ok: false, items: isMap ? { ...items } : items });
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(MAX_ANSWER_BYTES);
      expect(JSON.parse(text).ok).toBe(false);
    },
  );
  fc.assert(property, { seed: 7, numRuns: 30 });
});
