import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Catalog } from "../../src/core/artefacts/catalog.ts";
import { MAX_ATTEMPTS } from "../../src/core/research/limits.ts";
import { asking, research } from "../core/research/support.ts";
import { Checkout, type Files } from "../support/checkout.ts";
import { runCli } from "../support/cli.ts";
import { fromCursor, runHook } from "../support/hooks.ts";
import { createTeam } from "../support/team.ts";

const MODEL = ".proofhouse/gates.yaml";
const TEST_GATE = "{ id: test, runs: 'cat src/a.txt && grep -q good src/a.txt' }";

function modelOf(...gates: string[]): Files {
  return { [MODEL]: `version: 1\ngates: [${gates.join(", ")}]\n` };
}

/** An agent's session that has started in a checkout with these files. */
async function started(files: Files = modelOf(TEST_GATE)) {
  const team = await createTeam();
  const checkout = Checkout.create({ "src/a.txt": "good\n", ...files });
  const hook = (name: string, event?: object) => runHook(team.agent.env, checkout, name, event);
  await hook("session-start");
  const tasks = async () => (await team.agent.client.listTasks()).items;
  return { team, checkout, hook, tasks, run: () => team.agent.cli(checkout, ["gates", "run"]) };
}

describe("session-start", () => {
  test("gives the brief every time, and starts a task only when none is active", async () => {
    const { team, hook, tasks } = await started();
    await team.maintainer.client.addLearning({
      body: { kind: "convention", statement: "Use tabs" },
    });
    const { reply } = await hook("session-start", { source: "compact" });
    expect(reply).toEqual({
      hookSpecificOutput: {
        hookEventName: "SessionStart",
        additionalContext: expect.stringContaining("Use tabs"),
      },
    });
    const [task, ...others] = await tasks();
    expect(others).toEqual([]);

    const finish = { params: { id: task?.id ?? "" }, body: { outcome: "partial" as const } };
    await team.agent.client.finishTask(finish);
    await hook("session-start");
    expect(await tasks()).toHaveLength(2);
  });

  test("tells the person when the agent holds more than an agent's token", async () => {
    const { root } = await createTeam();
    const { reply } = await runHook(root.env, Checkout.create(), "session-start");
    expect(reply.systemMessage).toContain("has a root token");
    expect(reply.hookSpecificOutput.additionalContext).toContain("gates run");
  });
});

test("an agent that works a run's node gets no brief, and is not sent to the gates", async () => {
  const { team, checkout, hook } = await started();
  checkout.write({ "src/a.txt": "bad\n" });
  expect((await hook("stop")).reply.decision).toBe("block");
  const env = { ...team.agent.env, PROOFHOUSE_RUN: "run_1", PROOFHOUSE_NODE: "reviewer" };
  for (const name of ["session-start", "stop"]) {
    expect(await runHook(env, checkout, name)).toMatchObject({ code: 0, stdout: "" });
  }
});

describe("stop", () => {
  test("blocks on a gate that never ran, fails or is stale, and is silent otherwise", async () => {
    const { checkout, hook, run } = await started();
    expect(await hook("stop")).toMatchObject({ code: 0, stdout: "" });

    checkout.write({ "src/a.txt": "broken\n" });
    const blocked = await hook("stop");
    expect(blocked).toMatchObject({ code: 0, reply: { decision: "block" } });
    expect(blocked.reply.reason).toMatch(/test \[queued\].*proofhouse gates run test/);
    await run();
    expect((await hook("stop")).reply.reason).toMatch(/test \[fail\].*> broken/s);
    checkout.write({ "src/a.txt": "good again\n" });
    expect((await hook("stop")).reply.reason).toContain("test [stale]");
    await run();
    expect((await hook("stop")).reply.reason).toContain("lasting lesson");
    expect(await hook("stop")).toMatchObject({ code: 0, stdout: "", stderr: "" });
  });

  test("lets go after three blocks, on the record, and starts afresh with the next turn", async () => {
    const { checkout, hook, tasks } = await started();
    checkout.write({ "src/a.txt": "broken\n" });
    for (const stop_hook_active of [false, true, true]) {
      expect((await hook("stop", { turn_id: "1", stop_hook_active })).reply.decision).toBe("block");
    }
    expect((await hook("stop", { session_id: "../other" })).reply.decision).toBe("block");
    expect((await hook("stop", { turn_id: "1", stop_hook_active: true })).reply).toEqual({
      systemMessage: expect.stringContaining("unverified"),
    });
    expect(await tasks()).toMatchObject([{ left_unverified: expect.stringContaining("test") }]);
    expect((await hook("stop", { turn_id: "2" })).reply.decision).toBe("block");
  });

  test("is not got round by committing on a new branch, where no task is active", async () => {
    const { checkout, hook } = await started();
    checkout.git("switch", "--quiet", "--create", "elsewhere");
    checkout.commit({ "src/a.txt": "broken\n" });
    expect((await hook("stop")).reply.decision).toBe("block");
  });

  test.each<[string, Files, object]>([
    ["there is no model", {}, {}],
    ["a gate awaits CI", modelOf("{ id: e2e, job: e2e }", "{ id: b, runs: b, trust: ci }"), {}],
    ["the agent may only plan", modelOf(TEST_GATE), { permission_mode: "plan" }],
    ["the person has stopped it", modelOf(TEST_GATE), { status: "aborted" }],
  ])("is silent when %s", async (_, files, event) => {
    const { checkout, hook } = await started(files);
    checkout.write({ "src/a.txt": "broken\n" });
    expect(await hook("stop", event)).toMatchObject({ code: 0, stdout: "" });
  });

  test("blocks on a model that was broken or deleted, and reports one that was weakened", async () => {
    const { checkout, hook, run } = await started();
    for (const model of ["gates: [", null]) {
      checkout.write({ [MODEL]: model });
      expect((await hook("stop")).reply.reason).toContain(MODEL);
    }
    checkout.write(modelOf("{ id: test, runs: 'true' }"));
    await run();
    expect((await hook("stop")).reply).toEqual({
      systemMessage: expect.stringContaining("alters the model"),
    });
  });

  test("blocks on open research until its attempts are spent, then tells the person", async () => {
    const { team, checkout, hook, tasks } = await started(modelOf("{ id: gaps, check: research }"));
    const { client } = team.agent;
    const params = { id: (await tasks())[0]?.id ?? "" };
    await client.registerSources({ params, body: { state: asking("Who pays?") } });
    checkout.write({ "src/a.txt": "changed\n" });
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      expect((await hook("stop", { turn_id: `${attempt}` })).reply.decision).toBe("block");
      await client.submitResearch({ params, body: { research: research() } });
    }
    expect((await hook("stop", { turn_id: "last" })).reply).toEqual({
      systemMessage: expect.stringMatching(/unverified.*proofhouse research answer/),
    });
  });

  test("answers Cursor once, in its own words, though it runs the hook twice", async () => {
    const { checkout, hook } = await started();
    checkout.write({ "src/a.txt": "broken\n" });
    for (const [name, field] of [
      ["stop", "followup_message"],
      ["session-start", "additional_context"],
    ] as const) {
      const event = fromCursor(checkout, { status: "completed", loop_count: 0 });
      const results = await Promise.all([hook(name, event), hook(name, event)]);
      expect(results.flatMap(({ reply }) => Object.keys(reply ?? {}))).toEqual([field]);
    }
  });
});

describe("post-tool-use", () => {
  const REPORT = "plans/M001-VERIFICATION.md";
  const honest = new Catalog().named("verification").example?.join("\n") ?? "";
  const wrote = (checkout: Checkout, path: string) =>
    runHook({}, checkout, "post-tool-use", {
      tool_name: "Write",
      tool_input: { file_path: join(checkout.root, path) },
    });

  test("lints an artefact with no service, and is silent on a clean one or any other file", async () => {
    const checkout = Checkout.create({ [REPORT]: honest, "notes.md": "# Notes" });
    for (const path of [REPORT, "notes.md", "gone.md"]) {
      expect(await wrote(checkout, path)).toMatchObject({ code: 0, stdout: "", stderr: "" });
    }
    checkout.write({ [REPORT]: honest.replace("passed: 1", "passed: 7") });
    expect((await wrote(checkout, REPORT)).reply).toEqual({
      decision: "block",
      reason: expect.stringMatching(/M001-VERIFICATION.md\n.*Line \d+/s),
    });
  });

  test("finds the files of Codex's patch, and answers Cursor in its own words", async () => {
    const checkout = Checkout.create({ [REPORT]: "Fine." });
    const command = `*** Begin Patch\n*** Update File: old.md\n*** Move to: M001-VERIFICATION.md\n`;
    const patch = { cwd: join(checkout.root, "plans"), tool_input: { command } };
    expect((await runHook({}, checkout, "post-tool-use", patch)).reply.decision).toBe("block");
    const edit = fromCursor(checkout, { tool_use_id: "t1", tool_input: { file_path: REPORT } });
    const lint = () => runHook({}, checkout, "post-tool-use", edit);
    expect((await lint()).reply.additional_context).toContain(REPORT);
    expect((await lint()).stdout).toBe("");
  });

  test("follows the repository's own schemas as they change", async () => {
    const schema = (glob: string) => ({
      ".proofhouse/schemas/adr.yaml": `name: adr\nfiles: ["${glob}"]\nfrontmatter: { required: [a] }`,
    });
    const checkout = Checkout.create({ ...schema("adr/*"), "adr/1.md": "x", "rfcs/1.md": "x" });
    expect((await wrote(checkout, "rfcs/1.md")).stdout).toBe("");
    expect((await wrote(checkout, "adr/1.md")).reply.decision).toBe("block");
    checkout.write(schema("rfcs/*"));
    expect((await wrote(checkout, "rfcs/1.md")).reply.decision).toBe("block");
    checkout.write({ ".proofhouse/schemas/adr.yaml": "name: [" });
    expect((await wrote(checkout, "rfcs/1.md")).reply.systemMessage).toContain("adr.yaml");
  });
});

describe("a hook that cannot do its job", () => {
  const told = {
    code: 0,
    stdout: expect.stringMatching(/^\{"systemMessage":"Proofhouse could not/),
  };

  test.each([
    ["session-start", ""],
    ["post-tool-use", "[1]"],
    ["stop", "\u0000junk"],
    ["stop", '{"cwd": "/no/such/folder"}'],
  ])("tells the person, when %s is given %j", async (name, input) => {
    expect(await runCli(["hook", name], { input })).toMatchObject(told);
  });

  test("tells the person when the service hangs up, or the token is dead", async () => {
    const { agent } = await createTeam();
    const server = createServer((request) => request.socket.destroy());
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    onTestFinished(() => void server.close());
    const PROOFHOUSE_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const checkout = Checkout.create(modelOf(TEST_GATE));
    for (const env of [{ PROOFHOUSE_URL }, { PROOFHOUSE_TOKEN: "dead" }]) {
      expect(await runHook({ ...agent.env, ...env }, checkout, "stop")).toMatchObject(told);
    }
  });

  test.each(["hook", "hook stpo", "hook stop --x", "hook post-tool-use x", "--x hook stop"])(
    "exits 1, and not 2, for `%s`",
    async (line) => {
      expect(await runCli(line.split(" "))).toMatchObject({ code: 1, stdout: "" });
    },
  );
});
