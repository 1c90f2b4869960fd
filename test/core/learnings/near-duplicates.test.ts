import { expect, test } from "vitest";
import { groupNearDuplicates } from "../../../src/core/learnings/near-duplicates.ts";
import { row } from "../../support/ledger.ts";

test.each([
  ["Run the migrations before the tests", "Migrations must be run before tests"],
  ["Money is stored as integer cents", "Always store money in integer cents"],
  ["Never log access tokens", "Access tokens must not be logged"],
])("%s / %s say the same", (...statements) => {
  expect(groupNearDuplicates(statements.map((each) => row(each)))).toEqual([[0, 1]]);
});

test.each([
  ["Use npm for installs in this project", "Use pnpm for installs in this project"],
  ["Sessions expire after 30 minutes", "Sessions expire after 60 minutes"],
  ["Squash commits when merging", "Never squash commits when merging"],
  ["Run the build before the tests", "Run the tests before the build"],
  ["Prefer interfaces over type aliases", "Prefer type aliases over interfaces"],
  ["Edit `web/digest/all/route.ts` for digests", "For digests, edit `web/digest/route.ts`"],
  ["Imports: Import query utilities", "Imports: Import `createQuery` from the query utilities"],
  ["Types: Do not use TypeScript enums", "Types: Do not use TypeScript const enums"],
  ["Give no passive roles to active elements", "Give no active roles to passive elements"],
  ["Call `openDb` in request handlers", "In request handlers, call `closeDb`"],
])("%s / %s differ, whatever a model makes of them", (...statements) => {
  const rows = statements.map((each) => row(each));
  expect(groupNearDuplicates(rows, [[0, 1]])).toEqual([]);
});

test("one rule for two folders is two rules", () => {
  const rows = ["web", "api"].map((scope) => row("Never log access tokens", { scope }));
  expect(groupNearDuplicates(rows)).toEqual([]);
});
