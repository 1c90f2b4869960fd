import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";

test("the demo tells its whole story", { timeout: 300_000 }, async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ["scripts/demo/main.ts"]);
  expect(stdout).toMatch(
    /quote_not_found.*1 of 1 gap closed.*sc_total.*a script.*approved.*altered.*stale.*passed in CI.*restart.*receipt holds/s,
  );
});
