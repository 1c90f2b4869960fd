import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../support/checkout.ts";
import { runCli } from "../../support/cli.ts";
import { MODEL_PATH, project } from "../../support/gates.ts";
import { createTeam } from "../../support/team.ts";

async function setUp(files = {}) {
  const checkout = project(files);
  const { agent } = await createTeam();
  const cli = (args: string[], env = {}) =>
    runCli(args, { cwd: checkout.root, env: { ...agent.env, ...env } });
  await cli(["task", "start", "Work"]);
  return { checkout, cli };
}

test("a task with no change is not called verified", async () => {
  const { cli } = await setUp();
  const check = await cli(["gates", "check"]);
  expect(check).toMatchObject({ code: 0, stdout: expect.stringMatching(/^No change yet/) });
  const finish = await cli(["task", "finish", "--outcome", "completed"]);
  expect(check.stdout + finish.stdout).not.toMatch(/verified/i);
});

test("what asks nothing of the reader is kept for --verbose and --json", async () => {
  const { checkout, cli } = await setUp();
  checkout.write({ "src/a.ts": "// edited\n" });
  await cli(["gates", "run"]);

  const summary = join(tempFolder(), "summary.md");
  const { stdout } = await cli(["gates", "check"], { GITHUB_STEP_SUMMARY: summary });
  expect(stdout).toMatch(/^Verified: 2 gates passed/);
  expect(stdout + readFileSync(summary, "utf8")).not.toMatch(/obligation|spell|question|unknown/i);

  const verbose = await cli(["gates", "check", "--verbose"]);
  expect(verbose.stdout).toMatch(/Exempt: spell.*regression-tested.*implies obligations/s);
  const { findings, asides } = (await cli(["gates", "check", "--json"])).json();
  expect(asides).toEqual([expect.stringContaining("implies obligations")]);
  expect(findings).toContain(asides[0]);
});

test("many gates in one state are counted, not listed", async () => {
  const gates = Array.from({ length: 12 }, (_, at) => ({ id: `g${at}`, runs: "true" }));
  const { checkout, cli } = await setUp({ [MODEL_PATH]: JSON.stringify({ version: 1, gates }) });
  checkout.write({ "src/a.ts": "// edited\n" });
  const { stdout } = await cli(["gates", "check"]);
  expect(stdout.match(/Next:/g)).toHaveLength(5);
  expect(stdout).toContain("queued  and 7 more");
});
