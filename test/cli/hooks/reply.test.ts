import fc from "fast-check";
import { expect, test } from "vitest";
import { EVENT_NAMES } from "../../../src/cli/hooks/names.ts";
import { MAX_OUTPUT_CHARACTERS, outputOf } from "../../../src/cli/hooks/reply.ts";

test("output that fits is whole, and longer output says that it is not", () => {
  const reasonOf = (length: number) =>
    JSON.parse(outputOf("stop", false, { toAgent: "a".repeat(length) })).reason;
  expect(reasonOf(5950)).toHaveLength(5950);
  expect(reasonOf(6000)).toMatch(/^a{5800,}\n\[The rest is left out/);
});

test("whatever the text, output is well-formed JSON under the limit", () => {
  const text = fc
    .tuple(fc.constantFrom("a", '"', "\u0001", "😀", "\n"), fc.nat(20_000))
    .map(([unit, count]) => `!${unit.repeat(count)}`);
  const hook = fc.constantFrom(...Object.keys(EVENT_NAMES));
  const property = fc.property(hook, fc.boolean(), text, text, (name, isCursor, a, b) => {
    const output = outputOf(name, isCursor, { toAgent: a, toPerson: b });
    expect(`${output}\n`.length).toBeLessThan(MAX_OUTPUT_CHARACTERS);
    expect(JSON.parse(output).systemMessage).toMatch(/^!/);
    expect(output).not.toMatch(/\\ud8/);
  });
  fc.assert(property, { seed: 7 });
});
