import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { tempFolder } from "../../support/checkout.ts";
import { startCli } from "../../support/cli.ts";
import { MODEL_PATH, project, statuses } from "../../support/gates.ts";
import { createTeam } from "../../support/team.ts";

const NO_SERVICE = { PROOFHOUSE_URL: "http://127.0.0.1:1" };

/** `$OUT` is a folder outside the checkout, where gates can leave signs. */
async function setUp(gates: object[], top = {}) {
  const model = JSON.stringify({ version: 1, gates, ...top });
  const checkout = project({ [MODEL_PATH]: model, ".gitignore": "dist\n" });
  const [team, out] = [await createTeam(), tempFolder()];
  // Output streams to a pipe only in CI.
  const env = { ...team.agent.env, OUT: out, CI: "true" };
  const cli = (args: string, more = {}) =>
    team.agent.cli(checkout, args.split(" "), { env: { ...env, ...more } });
  const start = () => startCli(["gates", "run"], { cwd: checkout.root, env });
  const judged = async () => statuses((await cli("gates check --json")).json());
  return { team, checkout, out, cli, start, judged };
}

test("a gate has its folder and variables, and its whole output is in a log", async () => {
  const runs = 'seq 50000; echo "$(basename "$PWD") $GREETING [$GIT_INDEX_FILE]"';
  const { checkout, cli } = await setUp([{ id: "a", runs, cwd: "./src/", env: { GREETING: 7 } }]);
  const [gate] = (await cli("gates run --json", { GIT_INDEX_FILE: "index" })).json().gates;
  expect(gate.run.output).toMatch(/50000\nsrc 7 \[\]\n$/);
  expect(readFileSync(gate.log, "utf8")).toMatch(/^1\n2\n/);
  expect(gate.log).not.toContain(checkout.root);
});

test("a command that could not start is no verdict", async () => {
  const { cli, judged } = await setUp([
    { id: "tool", runs: "no-such-program" },
    { id: "folder", runs: "true", cwd: "gone" },
  ]);
  const run = await cli("gates run");
  expect(run).toMatchObject({ code: 3, stderr: expect.stringContaining("no folder") });
  expect(await judged()).toEqual({ tool: "queued", folder: "queued" });
});

test("a prerequisite runs unless this checkout last ran it on these inputs", async () => {
  const { team, checkout, cli } = await setUp([
    { id: "build", runs: "mkdir -p dist && cp src/a.ts dist" },
    { id: "test", runs: "! grep BUG dist/a.ts", requires: ["build"] },
  ]);
  const ran = async (run) => (await run).json().gates.map(({ id, status }) => `${id} ${status}`);
  for (const version of ["BUG", "fine"]) {
    checkout.write({ "src/a.ts": version });
    await cli("gates run build");
  }
  checkout.commit({ "src/a.ts": "BUG" });
  expect(await ran(cli("gates run --json"))).toEqual(["build pass", "test fail"]);
  expect(await ran(cli("gates run --json"))).toEqual(["build skipped", "test fail"]);
  const elsewhere = team.agent.cli(checkout.clone(), ["gates", "run", "--json"]);
  expect(await ran(elsewhere)).toEqual(["build pass", "test fail"]);
});

test("an edit between a build and its test gives the test no result", async () => {
  const { cli } = await setUp([
    { id: "build", runs: "true" },
    { id: "editor", runs: "echo BUG > src/a.ts" },
    { id: "test", runs: "true", requires: ["build"] },
  ]);
  const { gates } = (await cli("gates run --jobs 1 --json")).json();
  expect(gates.map(({ status }) => status)).toEqual(["pass", "unrecorded", "unrecorded"]);
});

test("jobs run side by side, after what they require, and their output stays whole", async () => {
  const meet = (me: string, other: string) => ({
    id: me,
    timeout: "1m",
    runs: `echo ${me}1; touch $OUT/${me}; until [ -e $OUT/${other} ]; do sleep 0.05; done; echo ${me}2`,
  });
  const last = { id: "c", runs: "test -e $OUT/a -a -e $OUT/b", requires: ["a"] };
  const { cli } = await setUp([last, meet("a", "b"), meet("b", "a")], { jobs: 3 });
  const { code, stdout } = await cli("gates run");
  expect(code).toBe(0);
  expect(stdout).toContain("a1\na2\n");
  expect(stdout).toContain("b1\nb2\n");
});

describe("a gate's processes", () => {
  // The pipe stays open for as long as any of them lives.
  const HOLD = "exec 3> $OUT/pipe; (trap '' TERM; echo started; sleep 600) & wait";
  function watchPipe(out: string) {
    execFileSync("mkfifo", [join(out, "pipe")]);
    return text(createReadStream(join(out, "pipe")));
  }

  test("end at its timeout, which is a failure", async () => {
    const { out, cli } = await setUp([
      { id: "a", runs: `trap 'exit 0' TERM; ${HOLD}`, timeout: "1s" },
    ]);
    const closed = watchPipe(out);
    expect((await cli("gates run --json")).json().gates).toMatchObject([
      { status: "fail", reason: expect.stringContaining("timeout"), run: { exit: 124 } },
    ]);
    await closed;
  });

  test.each(["SIGINT", "SIGTERM", "SIGKILL"])("end on the CLI's %s", async (signal) => {
    const { out, start, judged } = await setUp([{ id: "a", runs: HOLD }]);
    const closed = watchPipe(out);
    const child = start();
    await once(child.stdout, "data");
    child.kill(signal);
    await closed;
    expect(await judged()).toEqual({ a: "queued" });
  });
});

describe("output", () => {
  const SIZE = 30_000_000;
  const FLOOD = { id: "a", runs: `head -c ${SIZE} /dev/zero; touch $OUT/done` };

  test("waits for a slow reader, and none is lost", async () => {
    const { out, start } = await setUp([FLOOD]);
    let read = 0;
    for await (const chunk of start().stdout) {
      read += chunk.length;
      if (read < SIZE / 2) expect(existsSync(join(out, "done"))).toBe(false);
    }
    expect(read).toBeGreaterThan(SIZE);
  });

  test("that nobody reads any more does not stop the run from being recorded", async () => {
    const { start, judged } = await setUp([FLOOD, { id: "b", runs: "echo more >&2" }]);
    const child = start();
    await once(child.stdout, "data");
    child.stdout.destroy();
    child.stderr.destroy();
    expect(await once(child, "exit")).toEqual([0, null]);
    expect(await judged()).toEqual({ a: "pass", b: "pass" });
  });
});

test("with no service the gates run, and the same token's next command sends the results", async () => {
  const { team, checkout, cli, judged } = await setUp([]);
  const gates = [
    { id: "build", runs: "true" },
    { id: "test", runs: "! grep BUG src/new.ts", requires: ["build"] },
  ];
  const model = JSON.stringify({ version: 1, gates });
  checkout.write({ [MODEL_PATH]: model, "src/new.ts": "BUG" });
  expect(await cli("gates run", NO_SERVICE)).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/test +it failed with exit 1/),
  });

  checkout.write({ [MODEL_PATH]: `${model}\n`, "src/new.ts": "moved on" });
  const recorded = async () => (await team.reader.client.listGateRuns()).items;
  await team.ci.cli(checkout, ["task", "list"]);
  expect(await recorded()).toEqual([]);
  expect(await cli("task list")).toMatchObject({ code: 0, stderr: "" });
  expect(await judged()).toEqual({ build: "queued", test: "queued" });
  checkout.write({ [MODEL_PATH]: model, "src/new.ts": "BUG" });
  expect(await judged()).toEqual({ build: "pass", test: "fail" });
  expect(await recorded()).toMatchObject([{ ran_at: expect.any(String) }, { trust: "local" }]);
});
