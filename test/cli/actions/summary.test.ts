import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { afterEach, expect, test, vi } from "vitest";
import { MAX_SUMMARY_BYTES, writeSummary } from "../../../src/cli/actions/summary.ts";
import { markdownTable } from "../../../src/core/ci/markdown.ts";
import { tempFolder } from "../../support/checkout.ts";

afterEach(() => void vi.unstubAllEnvs());

test("a user's text stays in its cell, as text", () => {
  const markdown = new MarkdownIt({ html: true });
  const tagsOf = (text: string) =>
    markdown.render(markdownTable(["a", "b"], [[text, "z"]]).join("")).match(/<[^>]*>|z/g);
  const unit = fc.constantFrom(..."|\\`*_<>[]()!&#\n a".split(""), "<b>");
  const property = fc.property(fc.string({ unit }), (text) => {
    expect(tagsOf(text)).toEqual(tagsOf("plain"));
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each([
  [MAX_SUMMARY_BYTES - 200, /x\n\n$/],
  [MAX_SUMMARY_BYTES, /^# Verdict\n\nThe rest is over/],
])("a block of %i bytes leaves the summary within GitHub's limit", (length, expected) => {
  const path = join(tempFolder(), "summary.md");
  vi.stubEnv("GITHUB_STEP_SUMMARY", path);
  writeSummary(["# Verdict", "x".repeat(length)]);
  expect(readFileSync(path).length).toBeLessThanOrEqual(MAX_SUMMARY_BYTES);
  expect(readFileSync(path, "utf8").slice(-200)).toMatch(expected);
});
