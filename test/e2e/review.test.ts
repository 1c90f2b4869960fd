import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Checkout, tempFolder } from "../support/checkout.ts";
import { BUGGY, OFF_BY_ONE, Reviewed } from "../support/reviews.ts";
import { Service } from "../support/service.ts";
import { eventually } from "../support/webhooks.ts";

/** Finds the bug while it is there, and says that it is fixed once it is not. */
const REVIEWER = `import fs from "node:fs";
const prompt = fs.readFileSync(0, "utf8");
const here = (name) => new URL(name, import.meta.url);
fs.appendFileSync(here("calls"), process.env.PROOFHOUSE_NODE + "\\n");
if (fs.existsSync(here("kill"))) {
  const [pid] = fs.readFileSync(".git/proofhouse/review-worker", "utf8").match(/\\d+$/m);
  fs.rmSync(here("kill"));
  process.kill(Number(pid), "SIGKILL");
  process.exit(1);
}
const isBuggy = fs.readFileSync("src/cart.js", "utf8").includes("> 50");
const findings = isBuggy ? [${JSON.stringify(OFF_BY_ONE)}] : [];
console.log(JSON.stringify({ findings, fixed: isBuggy ? [] : prompt.match(/fnd_[0-9a-f]+/g) ?? [], refuted: [] }));
`;
const MEND = `grep -q "lost its equals sign" && node -e 'fs.writeFileSync("src/cart.js", "export const shipping = (total) => (total >= 50 ? 0 : 5);")'`;

async function setUp(url = "") {
  const branch = await Reviewed.create({}, url);
  const tools = new Checkout(tempFolder());
  tools.write({ "reviewer.mjs": REVIEWER, calls: "" });
  branch.checkout.write(BUGGY);
  const cli = (...args: string[]) => branch.team.agent.cli(branch.checkout, args);
  const review = (...args: string[]) =>
    cli("review", "--exec", `node ${tools.root}/reviewer.mjs`, ...args);
  const calls = () => readFileSync(join(tools.root, "calls"), "utf8").split("\n").filter(Boolean);
  return { branch, tools, cli, review, calls };
}

test("uncommitted edits are reviewed, shown and answered", async () => {
  const { cli, review } = await setUp();
  const { code, stdout } = await review();
  expect(code).toBe(1);
  expect(stdout).toMatch(/Changes requested.*blocking +fnd_\w+ +src\/cart\.js:2.*equals sign/s);

  const [{ id }] = (await cli("review", "show", "--json")).json().findings;
  expect((await cli("review", "decline", id, "--why", "Meant")).stdout).toContain("stays open");
  expect((await cli("gates", "check")).code).toBe(1);
});

test("--fix hands over the findings, and ends when the change is approved", async () => {
  const { cli, review, calls } = await setUp();
  const done = await review("--fix", MEND, "--json");
  expect([done.code, done.json().round]).toEqual([0, 2]);
  expect(calls()).toEqual(["find", "challenge", "find"]);
  expect((await cli("gates", "check", "--strict")).code).toBe(0);
});

test("when the rounds run out, what is open waits for a person", async () => {
  const { branch, review } = await setUp();
  const done = await review("--fix", "echo // more >> src/cart.js", "--rounds", "2", "--json");
  expect([done.code, done.json()]).toMatchObject([1, { round: 2, awaits_person: true }]);
  const { items } = await branch.team.reader.client.listWaits({ query: {} });
  expect(items).toMatchObject([{ kind: "review", id: done.json().id }]);
});

test("a reviewer that cannot run, or no hosted model, is exit 3", async () => {
  const { cli } = await setUp();
  expect((await cli("review", "--exec", "exit 9")).code).toBe(3);
  expect((await cli("review", "--hosted")).code).toBe(3);
});

test("kill -9 of the command and the service in each round loses nothing", async () => {
  await using service = await Service.start();
  const { branch, tools, review } = await setUp(service.url);
  async function killedThenAgain() {
    tools.write({ kill: "" });
    expect((await review()).stdout).toBe("");
    await service.restart();
    return (await review("--json")).json();
  }
  const first = await killedThenAgain();
  expect(first).toMatchObject({ status: "changes-requested", round: 1 });

  branch.checkout.write({ "src/cart.js": "export const shipping = () => 0;\n" });
  expect(await killedThenAgain()).toMatchObject({
    status: "approved",
    round: 2,
    findings: [{ id: first.findings[0].id, status: "fixed" }],
  });
  await eventually(async () =>
    expect((await branch.team.reader.client.listReviews({ query: {} })).items).toHaveLength(2),
  );
});
