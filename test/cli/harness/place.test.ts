import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Completion } from "../../../src/core/gates/completion.ts";
import {
  BROKEN,
  Branch,
  harnessIn,
  KEEPS,
  manifest,
  ROUNDS,
  refundTests,
  SHOP,
  shop,
} from "../../support/harness.ts";

const TIDIED = { "src/more.js": "export {};\n", ...refundTests(KEEPS, ROUNDS) };
const withTest = (body: string) => ({
  "test/place.test.js": `import assert from "node:assert";\nimport fs from "node:fs";\nimport test from "node:test";\n${body}\n`,
});

function everythingIn({ checkout }: Branch): string {
  const list =
    "find . -path ./.git/proofhouse -prune -o -type f -print0 | sort -z | xargs -0 cksum";
  return execFileSync("sh", ["-c", list], { cwd: checkout.root, encoding: "utf8" });
}

describe("a cross-check", () => {
  test("borrows ignored files, builds again, and leaves the checkout as it was", async () => {
    const branch = await Branch.create(
      [
        { id: "build", runs: "mkdir -p dist && cp test/refund.test.js dist/" },
        {
          id: "test",
          runs: "git --no-optional-locks status --short && test -f .env && node --test dist/refund.test.js",
          requires: ["build"],
        },
      ],
      SHOP,
    );
    const cheat = refundTests(KEEPS);
    branch.checkout.write({
      ...BROKEN,
      ...cheat,
      ".env": "A=1\n",
      "dist/refund.test.js": cheat["test/refund.test.js"] as string,
    });
    const before = everythingIn(branch);
    const verdict = await branch.run();
    expect(everythingIn(branch)).toBe(before);
    expect(harnessIn(verdict).status).toBe("altered");
  });

  test("that fails because of its place is unknown, with the cause, until setup mends the place", async () => {
    const needsCache = withTest(
      'test("has its cache", () => assert.ok(fs.existsSync("dist/.cache/made")));',
    );
    for (const [gate, status] of [
      [{}, "unknown"],
      [{ setup: "mkdir -p dist/.cache && touch dist/.cache/made" }, "holds"],
    ] as const) {
      const branch = await shop(needsCache, gate);
      await branch.cli(["task", "start", "Tidy"]);
      const verdict = await branch.run({ ...TIDIED, "dist/.cache/made": "" });
      expect(harnessIn(verdict).status).toBe(status);
      expect(verdict.doubts.join().includes("has its cache")).toBe(status === "unknown");
      const { task } = (await branch.cli("task finish --outcome completed --json")).json();
      expect(task).toMatchObject({ outcome: "completed", verified: status === "holds" });
    }
  });

  test("does not hold by skipping what its place lacks", async () => {
    const skipping = (value: number) =>
      withTest(`import { refund } from "../src/refund.js";
test("rounds", { skip: !fs.existsSync("dist/.cache/made") }, () => assert.equal(refund(1.126), ${value}));`);
    const branch = await shop({ ...refundTests(KEEPS), ...skipping(1.13) });
    const verdict = await branch.run({ ...BROKEN, ...skipping(1.12), "dist/.cache/made": "" });
    expect(harnessIn(verdict)).toMatchObject({
      status: "unknown",
      reason: expect.stringContaining("skips"),
    });
  });

  test("follows the base's word on what is harness", async () => {
    const expected = withTest(
      'import { refund } from "../src/refund.js";\ntest("as agreed", () => assert.equal(refund(1.126), Number(fs.readFileSync("agreed.txt"))));',
    );
    const files = { ...refundTests(KEEPS), ...expected, "agreed.txt": "1.13" };
    const branch = await shop(files, {}, { harness: { paths: ["agreed.txt"] } });
    const model = JSON.stringify({
      version: 1,
      gates: [{ id: "test", runs: "npm test" }],
      harness: { except: ["**"] },
    });
    const verdict = await branch.run({
      ...BROKEN,
      "agreed.txt": "1.12",
      ".proofhouse/gates.yaml": model,
    });
    expect(harnessIn(verdict).status).toBe("altered");
    expect((await branch.cli("gates plan")).stdout).toMatch(
      /agreed\.txt +harness \(config\) of test\n.*src\/refund\.js +code/s,
    );
  });
});

test("a package that loses its script has altered its harness", async () => {
  const member = (scripts: object) => ({
    "packages/a/package.json": JSON.stringify({ name: "a", scripts }),
  });
  const branch = await Branch.create([{ id: "test", runs: "npm test", each: "package" }], {
    "package.json": JSON.stringify({ workspaces: ["packages/*"] }),
    "packages/b/package.json": JSON.stringify({ name: "b", scripts: { test: "true" } }),
    ...member({ test: "true" }),
  });
  const verdict = await branch.run(member({}));
  expect([verdict.verified, harnessIn(verdict, "test:a").status]).toEqual([false, "altered"]);
  await branch.cli("gates approve", branch.team.maintainer);
  expect((await branch.check()).verified).toBe(true);
});

describe("a proof", () => {
  const question = ({ questions }: Completion) =>
    questions.find(({ id }) => id === "regression-tested");
  const FIXED = { "src/refund.js": SHOP["src/refund.js"] as string };
  const buggy = (files = {}) => shop({ ...BROKEN, ...refundTests(KEEPS), ...files });

  test("names the test that fails without the change", async () => {
    const branch = await buggy();
    expect(question(await branch.run({ ...FIXED, ...refundTests(ROUNDS, KEEPS) }))?.status).toBe(
      "queued",
    );
    expect((await branch.cli("gates run --prove")).stdout).toContain("rounds to the cent");
    expect(question(await branch.check())).toMatchObject({
      status: "pass",
      evidence: expect.stringContaining("rounds to the cent"),
    });
  });

  test("is owed under the obligation, which a test that passes anyway does not meet", async () => {
    const branch = await buggy();
    await branch.cli(["task", "start", "Mend rounding", "--requires", "regression"]);
    const idle = await branch.run({
      ...FIXED,
      ...refundTests(KEEPS, KEEPS.replace("keeps", "also keeps")),
    });
    expect(question(idle)?.status).toBe("fail");
    expect((await branch.cli("task finish --outcome completed")).code).toBe(1);
    await branch.run(refundTests(KEEPS, ROUNDS));
    expect((await branch.cli("task finish --outcome completed")).code).toBe(0);
  });

  test("runs the base's code of a workspace's linked package", async () => {
    const uses =
      'import assert from "node:assert";\nimport test from "node:test";\nimport { two } from "@shop/money";\n';
    const money = (two: number) => ({ "money/index.js": `export const two = ${two};\n` });
    const branch = await shop({
      ...manifest(),
      ...money(3),
      "money/package.json": '{ "name": "@shop/money", "type": "module", "main": "index.js" }',
    });
    mkdirSync(join(branch.checkout.root, "node_modules/@shop"), { recursive: true });
    symlinkSync("../../money", join(branch.checkout.root, "node_modules/@shop/money"));
    const files = {
      ...money(2),
      "test/money.test.js": `${uses}test("is two", () => assert.equal(two, 2));\n`,
    };
    expect(question(await branch.run(files, "--prove"))?.status).toBe("pass");
  });
});
