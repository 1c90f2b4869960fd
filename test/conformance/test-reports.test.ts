import { expect, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { sharedJson, sharedPath } from "../support/contracts.ts";

const expected: Record<string, { total: number }> = sharedJson("data/test-reports/expected.json");

test.each(Object.entries(expected))("%s gives its counts", async (name, counts) => {
  const read = await runCli(["tests", "read", sharedPath(`data/test-reports/${name}`), "--json"]);
  const { tests, ...actual } = read.json();
  expect(actual).toEqual(counts);
  expect(new Set(tests.map(({ id }) => id)).size).toBe(counts.total);
});
