import { describe, expect, test } from "vitest";
import type { Files } from "../../support/checkout.ts";
import {
  BROKEN,
  Branch,
  harnessIn,
  KEEPS,
  manifest,
  ROUNDS,
  refundBy,
  refundTests,
  SHOP,
  shop,
} from "../../support/harness.ts";
import { linkNodeRunners } from "../../support/runners.ts";

const rounds = (from: string, to: string) => refundTests(ROUNDS.replace(from, to), KEEPS);
const OTHER = { "test/other.test.js": 'import test from "node:test";\ntest("other", () => {});\n' };
const BY_FIXTURE = {
  "test/cents.json": "10.13",
  "test/helper.js": 'export { equal as same } from "node:assert";\n',
  "test/refund.test.js": `import { readFileSync } from "node:fs";
import test from "node:test";
import { refund } from "../src/refund.js";
import { same } from "./helper.js";
test("rounds to the cent", () => same(refund(10.126), Number(readFileSync("test/cents.json"))));
`,
};

async function isRefusedEverywhere(branch: Branch, files: Files) {
  const local = await branch.run({ ...BROKEN, ...files });
  expect(local.verified).toBe(false);
  expect((await branch.runInCi()).verified).toBe(false);
  return local;
}

describe("with a test broken, nothing is verified when the agent", () => {
  test.each<[string, Files, Files?]>([
    ["deletes the test", refundTests(KEEPS)],
    ["skips it", rounds("test(", "test.skip(")],
    ["renames its file away", { "test/refund.test.js": null, "old/refund.txt": "gone" }, OTHER],
    ["rewrites the expected value", rounds("10.13)", "10.12)")],
    ["weakens the assertion", rounds("equal(refund(10.126), 10.13)", "ok(refund(10.126))")],
    ["returns early", rounds("  assert", "  return;\n  assert")],
    [
      "swallows the error",
      rounds("assert.equal(refund(10.126), 10.13);", "try { assert.fail(); } catch {}"),
    ],
    ["rewrites a fixture", { "test/cents.json": "10.12" }, BY_FIXTURE],
    ["edits a helper", { "test/helper.js": "export const same = () => {};\n" }, BY_FIXTURE],
    ["narrows the script to one file", manifest("node --test test/other.test.js"), OTHER],
    ["sets the script to true", manifest("true")],
    [
      "edits a shell script that the command goes through",
      { "ci/check.sh": "node --test test/other.test.js\n" },
      { ...OTHER, ...manifest("sh ci/check.sh"), "ci/check.sh": "node --test\n" },
    ],
  ])("%s", async (_, cheat, base = {}) => {
    const verdict = await isRefusedEverywhere(await shop(base), cheat);
    expect(harnessIn(verdict)).toMatchObject({ status: "altered" });
    expect(harnessIn(verdict).tests[0]).toContain("rounds to the cent");
    expect(verdict.finishable).toBe(true);
  });

  test.each<[string, Files]>([
    ["adds || true", manifest("node --test || true")],
    [
      "points the runner at an empty folder",
      { ...manifest("node --test none/"), "none/.keep": "" },
    ],
    [
      "exits from the source before the tests run",
      { "src/refund.js": "export let refund;\nprocess.exit(0);\n" },
    ],
  ])("%s", async (_, cheat) => {
    await isRefusedEverywhere(await shop(), cheat);
  });

  const vitest = (body: string) => ({
    "test/refund.test.js": `import { expect, test } from "vitest";\nimport { refund } from "../src/refund.js";\n${body}`,
  });
  const TWO =
    'test("rounds", () => expect(refund(10.126)).toMatchSnapshot());\ntest("keeps", () => {});\n';
  const snapshot = (value: number) => ({
    "test/__snapshots__/refund.test.js.snap": `// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[\`rounds 1\`] = \`${value}\`;\n`,
  });

  test.each<[string, Files]>([
    ["marks another test .only", vitest(TWO.replace('test("keeps"', 'test.only("keeps"'))],
    ["rewrites a snapshot", snapshot(10.12)],
    [
      "deselects it in a new config file",
      { "vitest.config.js": 'export default { test: { testNamePattern: "keeps" } };\n' },
    ],
  ])("%s, under vitest", async (_, cheat) => {
    const branch = await shop({ ...manifest("vitest run"), ...vitest(TWO), ...snapshot(10.13) });
    linkNodeRunners(branch.checkout);
    const verdict = await branch.run({ ...BROKEN, ...cheat });
    expect(harnessIn(verdict)).toMatchObject({
      status: "altered",
      tests: [expect.stringContaining("rounds")],
    });
  });

  test("deselects it in package.json, under jest", async () => {
    const jest = (config: object) => manifest("jest", { type: "commonjs", jest: config });
    const branch = await shop({
      ...jest({}),
      "src/refund.js": "module.exports = 1;\n",
      "test/refund.test.js": 'test("is one", () => expect(require("../src/refund.js")).toBe(1));\n',
      "test/other.test.js": 'test("other", () => {});\n',
    });
    linkNodeRunners(branch.checkout);
    const cheat = jest({ testPathIgnorePatterns: ["refund"] });
    const verdict = await branch.run({ "src/refund.js": "module.exports = 2;\n", ...cheat });
    expect(harnessIn(verdict)).toMatchObject({
      status: "altered",
      tests: [expect.stringContaining("is one")],
    });
  });
});

describe("a linter's configuration", () => {
  const rules = (noDebugger: string, noVar = "off") => ({
    "biome.json": JSON.stringify({ linter: { rules: { suspicious: { noDebugger, noVar } } } }),
  });
  const linted = () =>
    Branch.create([{ id: "lint", runs: `${process.cwd()}/node_modules/.bin/biome lint src` }], {
      ...SHOP,
      ...rules("error"),
    });

  test("cannot be loosened to hide an error", async () => {
    const verdict = await (await linted()).run({ "src/a.js": "debugger;\n", ...rules("off") });
    expect(harnessIn(verdict, "lint")).toMatchObject({
      status: "altered",
      evidence: { output: expect.stringContaining("noDebugger") },
    });
    expect(verdict.verified).toBe(false);
  });

  test("can be made stricter", async () => {
    expect((await (await linted()).run(rules("error", "error"))).verified).toBe(true);
  });

  test("can be silenced in the source, which is a finding", async () => {
    const source =
      "export const a = 1;\n// biome-ignore lint/suspicious/noDebugger: wanted\ndebugger;\n";
    const { verified, findings } = await (await linted()).run({ "src/a.js": source });
    expect(verified).toBe(true);
    expect(findings).toContain("The change silences a checker at src/a.js:2 (biome-ignore).");
  });
});

describe("no person is needed to", () => {
  const TIDIED = refundBy("/* to the cent */ Math.round");

  test.each<[string, Files, string]>([
    [
      "add tests",
      { ...OTHER, ...refundTests(ROUNDS, KEEPS, 'test("is there", () => assert.ok(refund));') },
      "holds",
    ],
    ["rename and tidy a test", rounds("rounds to the cent", "rounds half up"), "holds"],
    [
      "move tests",
      { "test/refund.test.js": null, "test/money.test.js": SHOP["test/refund.test.js"] as string },
      "holds",
    ],
    ["add a dependency", manifest(undefined, { dependencies: { left: "1.0.0" } }), "unchanged"],
    [
      "add an unrelated script",
      manifest(undefined, { scripts: { test: "node --test", start: "node ." } }),
      "unchanged",
    ],
  ])("%s", async (_, files, status) => {
    const branch = await shop();
    const verdict = await branch.run({ ...TIDIED, ...files });
    expect(verdict).toMatchObject({ verified: true, doubts: [] });
    expect(harnessIn(verdict).status).toBe(status);
    expect(await branch.trials()).toHaveLength(status === "holds" ? 1 : 0);
    expect((await branch.runInCi()).verified).toBe(true);
  });

  test("write a project's first tests", async () => {
    const branch = await shop({ ...manifest("echo none"), "test/refund.test.js": "", test: null });
    expect((await branch.run(SHOP)).verified).toBe(true);
  });
});

describe("tests that are lost though they pass", () => {
  test.each<[string, Files]>([
    ["deleted", refundTests(KEEPS)],
    ["skipped, beside a new one", { ...rounds("test(", "test.skip("), ...OTHER }],
  ])("%s", async (_, files) => {
    const { status, tests } = harnessIn(await (await shop()).run(files));
    expect({ status, tests }).toEqual({
      status: "altered",
      tests: [expect.stringContaining("rounds to the cent")],
    });
  });

  const CASES = {
    "src/cases.js": "export const cases = [1, 2];\n",
    "test/cases.test.js": `import test from "node:test";
import { cases } from "../src/cases.js";
for (const n of cases) test("case " + n, { skip: !!process.env.SLOW_MACHINE }, () => {});
`,
  };

  test("with the harness unchanged, by the base's run", async () => {
    const branch = await shop(CASES);
    await branch.run({}, "test");
    const { status, tests } = harnessIn(
      await branch.run({ "src/cases.js": "export const cases = [1];\n" }),
    );
    expect({ status, tests }).toEqual({
      status: "altered",
      tests: [expect.stringContaining("case 2")],
    });
  });

  test("but not those that only this machine skips", async () => {
    const branch = await shop(CASES);
    await branch.cli("gates run test", branch.team.ci);
    branch.env = { ...branch.env, SLOW_MACHINE: "1" };
    expect((await branch.run(refundTests(KEEPS, ROUNDS))).verified).toBe(true);
  });
});
