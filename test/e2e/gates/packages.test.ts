import { expect, test } from "vitest";
import { Checkout } from "../../support/checkout.ts";
import { gateIn, MODEL_PATH, statuses } from "../../support/gates.ts";
import { createTeam } from "../../support/team.ts";

function manifest(name: string, more = {}) {
  return JSON.stringify({ name, scripts: { lint: "! grep BUG index.js" }, ...more });
}

async function setUp() {
  const checkout = Checkout.create({
    [MODEL_PATH]: "version: 1\ngates:\n  - { id: lint, runs: npm run lint, each: package }\n",
    "package.json": '{ "workspaces": ["packages/*"] }',
    "packages/a/package.json": manifest("a"),
    "packages/a/index.js": "",
    "packages/b/package.json": manifest("b", { dependencies: { a: "*" } }),
    "packages/b/index.js": "",
    "packages/c/package.json": manifest("c"),
    "packages/c/index.js": "",
    "packages/shared/index.js": "",
  });
  const team = await createTeam();
  const cli = (...args: string[]) => team.agent.cli(checkout, args);
  await cli("task", "start", "Work");
  const judged = async () => (await cli("gates", "check", "--json")).json();
  return { team, checkout, cli, judged };
}

test("an edit runs its package and those that depend on it, each in its folder", async () => {
  const { checkout, cli, judged } = await setUp();
  checkout.write({ "packages/a/index.js": "BUG" });
  const { selected } = (await cli("gates", "plan", "--json")).json();
  expect(selected).toEqual({ "lint:a": "its package changed", "lint:b": "it depends on a" });

  expect((await cli("gates", "run")).code).toBe(1);
  expect(statuses(await judged())).toEqual({
    "lint:a": "fail",
    "lint:b": "pass",
    "lint:c": "exempt",
  });
});

test("a package that loses its script keeps its gate, and is not verified", async () => {
  const { checkout, cli, judged } = await setUp();
  checkout.write({ "packages/c/index.js": "BUG", "packages/c/package.json": '{ "name": "c" }' });
  await cli("gates", "run");
  const verdict = await judged();
  expect(verdict).toMatchObject({ verified: false, unverified: [] });
  expect(gateIn(verdict, "lint:c").harness?.status).toBe("altered");
});
