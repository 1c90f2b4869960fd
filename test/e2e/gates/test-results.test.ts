import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runStep } from "../../../src/cli/gates/run-step.ts";
import { Git } from "../../../src/cli/git/git.ts";
import { tempFolder } from "../../support/checkout.ts";
import { MODEL_PATH } from "../../support/gates.ts";
import { runHook } from "../../support/hooks.ts";
import { connect } from "../../support/mcp.ts";
import { gateProject } from "../../support/runners.ts";
import { Visitor } from "../../worker/surfaces/dashboard/visitor.ts";

const junit = (failure = "") =>
  `<testsuite><testcase classname="Sum" name="carries" file="sum.py" line="7">${failure}</testcase></testsuite>`;
const FAILING = junit('<failure message="10 is not &lt;b&gt;11"/>');
/** Writes the report that `$REPORT` holds, among much else. */
const WRITER = { runs: 'seq 1000 2000; printf %s "$REPORT" > junit.xml', reports: ["junit.xml"] };

describe("a declared report", () => {
  test("is no input, of its own gate or another, whether or not git tracks it", async () => {
    const { checkout, cli } = await gateProject({});
    const gates = [
      { id: "lint", runs: "true" },
      { id: "test", runs: 'mkdir -p a/b; printf %s "$REPORT" > a/b/j.xml', reports: ["**/j.xml"] },
    ];
    checkout.commit({ [MODEL_PATH]: JSON.stringify({ version: 1, gates }) });
    const verdict = async () => (await cli("gates check --json")).json().gates.map((g) => g.status);
    checkout.write({ "a/source": "new" });
    expect((await cli("gates run", { REPORT: junit() })).code).toBe(0);
    expect(await verdict()).toEqual(["pass", "pass"]);

    checkout.git("add", "--all");
    expect((await cli("gates run test", { REPORT: `${junit()}\n` })).code).toBe(0);
    expect(await verdict()).toEqual(["pass", "pass"]);
    checkout.write({ "a/b/source": "newer" });
    expect(await verdict()).toEqual(["queued", "queued"]);
  });

  test.each([
    ["true", ["out/old.xml"], "out/old.xml is left from an earlier run"],
    ["cp good.xml out/new.xml", ["out/new.xml", "out/more.xml"], "out/more.xml is missing"],
    ["head -c 40 good.xml > out/new.xml", ["out/*"], "out/new.xml is malformed or cut short"],
    ["cp good.xml out/new.xml", ["**/*.xml"], "good.xml, which git tracks"],
  ])("after `%s`, %j is no pass", async (runs, reports, fault) => {
    const { checkout, run } = await gateProject({ runs, reports }, { "good.xml": junit() });
    checkout.write({ "out/old.xml": junit() });
    expect(await run()).toMatchObject({ status: "fail", fault: expect.stringContaining(fault) });
  });

  test("gives the same tests under another root", async () => {
    const { checkout } = await gateProject({});
    const git = await Git.open(checkout.root);
    const report = FAILING.replace("sum.py", "%s/sum.py");
    const runs = `printf '${report}' "$PWD" > junit.xml`;
    const step = { ...WRITER, id: "test", runs, requires: [], timeout_seconds: 60 };
    const here = await runStep(git, step, { show: "never" });
    const there = await runStep(git, step, { show: "never", root: tempFolder() });
    expect(there.tests).toEqual(here.tests);
    expect(there.tests?.tests).toMatchObject([{ file: "sum.py" }]);
  });
});

test.each(["target/surefire-reports", "app/build/test-results/test"])(
  "of the reports in %s, only this run's count",
  async (folder) => {
    const { run } = await gateProject(
      { runs: "sh gradlew test" },
      {
        ".gitignore": "target\nbuild\n",
        gradlew: `printf %s "$REPORT" > ${folder}/TEST-New.xml`,
        [`${folder}/TEST-Old.xml`]: FAILING,
      },
    );
    expect(await run({ REPORT: junit() })).toMatchObject({ status: "pass", tests: { total: 1 } });
  },
);

test("every surface shows the failing test and its message, and not the output", async () => {
  const { checkout, team, cli } = await gateProject(WRITER);
  await runHook(team.agent.env, checkout, "session-start");
  checkout.write({ "sum.py": "broken" });
  const summary = join(tempFolder(), "summary.md");
  const job = { REPORT: FAILING, GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: summary };
  const inJob = await cli("gates run", job);
  expect(inJob.stdout).toContain("1999");
  expect(inJob.stderr).toContain("::error file=sum.py,line=7,title=Sum > carries::10 is not <b>11");

  const ran = await cli("gates run", { REPORT: FAILING });
  expect(readFileSync(/Log: (.*)/.exec(ran.stdout)?.[1] ?? "", "utf8")).toContain("1999");
  const checked = await cli("gates check");
  const [task] = (await team.agent.client.listTasks()).items;
  const mcp = await connect(team.agent);
  const page = await (await Visitor.signedIn(team.maintainer)).get(`R/tasks/${task?.id}`);
  expect(page.html).not.toContain("<b>11");
  for (const shown of [
    ran.stdout + ran.stderr,
    checked.stdout,
    JSON.stringify((await runHook(team.agent.env, checkout, "stop")).reply),
    JSON.stringify(await mcp.call("check_completion", { task_id: task?.id })),
    readFileSync(summary, "utf8"),
    page.text,
  ]) {
    expect(shown).toMatch(/carries.*10 is not/s);
    expect(shown).not.toMatch(/\b1999\b|n1999/);
  }
});

test("with no tests to name, an agent gets the end of the output", async () => {
  const { cli } = await gateProject({ runs: "seq 1000 2000; false" });
  const { stdout } = await cli("gates run test");
  expect(stdout).toMatch(/^The end of .*\.log:\n1971\n.*\n2000\nfail/s);
});

test("a flaky test is named by its run, by tests flaky and on the dashboard", async () => {
  const { team, cli, run } = await gateProject(WRITER);
  await run({ REPORT: FAILING });
  const { id, reason } = await run({ REPORT: junit() });
  expect(reason).toContain("flaky: Sum > carries");
  expect((await cli("tests flaky")).stdout).toMatch(/^1 +test +\S+ +Sum > carries$/m);
  const visitor = await Visitor.signedIn(team.maintainer);
  expect((await visitor.get("R/gates")).text).toMatch(/Flaky tests.*carries 1 time/);
  expect((await visitor.get(`R/gate-runs/${id}`)).text).toMatch(/passed.*carries.*flaky/);
});
