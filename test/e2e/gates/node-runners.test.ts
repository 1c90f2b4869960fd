import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Files } from "../../support/checkout.ts";
import { gateProject, linkNodeRunners } from "../../support/runners.ts";

async function npmProject(script: string, files: Files, gate = {}) {
  const manifest = JSON.stringify({ scripts: { test: script } });
  const project = await gateProject(
    { runs: "npm test", ...gate },
    { "package.json": manifest, ...files },
  );
  linkNodeRunners(project.checkout);
  return project;
}

const SUITE = `
describe("sum", () => {
  it("adds", () => assert.equal(1 + 1, 2));
  it("carries", () => assert.equal(9 + 1, 11, "the carry is lost"));
  it.skip("rounds", () => {});
  it.todo("divides");
});`;
const NODE = 'const { describe, it } = require("node:test");\nconst assert = require("assert");';
const PASSING = 'it("works", () => {});';

const RUNNERS = [
  { name: "node:test", script: "node --test", file: "test/sum.test.js", head: NODE },
  {
    name: "vitest",
    script: "vitest run",
    file: "test/sum.test.mjs",
    head: 'import { describe, it } from "vitest";\nimport assert from "node:assert";',
  },
  {
    name: "jest",
    script: "jest",
    file: "test/sum.test.js",
    head: 'const assert = require("assert");',
  },
];

describe.each(RUNNERS)("$name", ({ script, file, head }) => {
  test("gives each test, and `|| true` hides no failure", async () => {
    const { run, checkout } = await npmProject(`${script} || true`, { [file]: head + SUITE });
    const result = await run();
    expect(result.statuses).toEqual({
      [`${file} > sum > adds`]: "passed",
      [`${file} > sum > carries`]: "failed",
      [`${file} > sum > rounds`]: "skipped",
      [`${file} > sum > divides`]: "skipped",
    });
    expect(result).toMatchObject({ status: "fail", exit: 0, fault: "1 test failed" });
    expect(result.tests?.failures).toMatchObject([
      { file, message: expect.stringContaining("the carry is lost") },
    ]);
    expect(result.output).toContain("carries");
    expect(JSON.stringify(result.list)).not.toContain(checkout.root);
  });

  test("does not pass when the source exits before the tests", async () => {
    const load = file.endsWith(".mjs") ? 'import "../src.cjs";' : 'require("../src.cjs");';
    const { run } = await npmProject(script, {
      [file]: `${head}\n${load}\n${PASSING}`,
      [file.replace("sum", "other")]: head + PASSING,
      "src.cjs": "process.exit(0);",
    });
    expect((await run()).status).toBe("fail");
  });

  test("takes no notice of a runner that a test starts", async () => {
    const spawning = `it("sees a failure", () => {
      const { spawnSync } = process.getBuiltinModule("child_process");
      const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
      assert.equal(spawnSync("node", ["--test", "fixture.js"], { env }).status, 1);
      assert.equal(process.env.NODE_OPTIONS, undefined);
    });`;
    const { run } = await npmProject(script, {
      [file]: head + spawning,
      "fixture.js": NODE + SUITE,
    });
    expect(await run()).toMatchObject({ status: "pass", tests: { total: 1 } });
  });

  test("gives its counts when the script replaces NODE_OPTIONS", async () => {
    const { run } = await npmProject(`NODE_OPTIONS=--no-warnings ${script}`, {
      [file]: head + SUITE,
    });
    expect((await run()).tests).toMatchObject({ total: 4, passed: 1, failed: 1, skipped: 2 });
  });
});

test.each([
  "--test-reporter=dot",
  "--test-reporter spec --test-reporter-destination stdout --test-reporter junit --test-reporter-destination out",
])("node --test keeps its own reporters: %s", async (flags) => {
  const { run } = await npmProject(`node --test ${flags}`, { "a.test.js": NODE + PASSING });
  expect(await run()).toMatchObject({
    status: "pass",
    statuses: { "a.test.js > works": "passed" },
  });
});

test.each([
  ["node --test", "", "fail"],
  ["node --test", `${NODE}process.exit(0);`, "fail"],
  ["node a.test.js", `${NODE}process.exit(0);`, "fail"],
  ["node a.test.js", NODE + PASSING, "pass"],
  ["node --test", 'require("assert").ok(true);', "pass"],
  ["jest --passWithNoTests nowhere", "", "fail"],
  ["vitest run --passWithNoTests nowhere", "", "fail"],
  ["jest --version && vitest --version", "", "pass"],
])("%s over %j is a %s", async (script, source, status) => {
  const { run } = await npmProject(script, { "a.test.js": source });
  expect((await run()).status).toBe(status);
});

test("allow-empty lets a runner run nothing", async () => {
  const { run } = await npmProject("node --test", {}, { "allow-empty": true });
  expect(await run()).toMatchObject({ status: "pass", tests: { total: 0 } });
});

test("vitest keeps its configured reporters, and names retries and expected failures", async () => {
  const { run, checkout } = await npmProject("vitest run", {
    "vitest.config.mjs": `export default { test: { reporters: [["junit", { outputFile: "out/j.xml" }], "./own.mjs"] } };`,
    "own.mjs": 'export default class { onTestRunEnd() { console.log("own reporter"); } }',
    "a.test.mjs": `import { it } from "vitest";
      let tries = 0;
      it("settles", { retry: 1 }, () => { if (tries++ === 0) throw new Error("not yet"); });
      it.fails("is known", () => { throw new Error("known"); });`,
  });
  const { status, list, output } = await run();
  expect(status).toBe("pass");
  expect(list).toMatchObject([{ status: "passed", flaky: true }, { status: "skipped" }]);
  expect(output).toContain("own reporter");
  expect(existsSync(join(checkout.root, "out/j.xml"))).toBe(true);
});

test("a test that passes when the command runs it again is flaky", async () => {
  const { run } = await npmProject("jest || jest", {
    "a.test.js": `it("settles", () => void require("fs").statSync("out"));
      afterAll(() => require("fs").writeFileSync("out", ""));`,
  });
  expect(await run()).toMatchObject({
    status: "pass",
    tests: { total: 1, flaky: ["a.test.js > settles"] },
  });
});
