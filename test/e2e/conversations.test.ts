import { describe, expect, test } from "vitest";
import { Checkout } from "../support/checkout.ts";
import { runHook } from "../support/hooks.ts";
import { createTeam } from "../support/team.ts";

const MODEL = "version: 1\ngates: [{ id: test, runs: 'grep -q good a.txt' }]\n";

async function setUp(model = MODEL) {
  const team = await createTeam();
  const checkout = Checkout.create({ "a.txt": "good\n", ".proofhouse/gates.yaml": model });
  const cli = (args: string[], env = {}) => team.agent.cli(checkout, args, { env });
  const hook = async (name: string, session_id = "one", event = {}) =>
    (await runHook(team.agent.env, checkout, name, { session_id, ...event })).reply;
  const prompt = (text: string, id = "one") => hook("user-prompt-submit", id, { prompt: text });
  const current = async (env = {}) => (await cli(["task", "status", "--json"], env)).json();
  function tryText(text: string) {
    checkout.write({ "a.txt": text });
    return cli(["gates", "run"]);
  }
  return { team, checkout, cli, hook, prompt, current, tryText };
}

describe("a task", () => {
  test("follows a new branch with its refusal, and not a branch that was there before", async () => {
    const { checkout, cli, tryText } = await setUp();
    checkout.git("branch", "older");
    checkout.git("switch", "--quiet", "older");
    checkout.git("switch", "--quiet", "main");
    await cli(["task", "start", "Work"]);
    await tryText("good 2\n");
    checkout.write({ "a.txt": "good 3\n" });
    checkout.git("checkout", "--quiet", "-b", "first");
    checkout.git("checkout", "--quiet", "-b", "second");
    expect(await cli(["gates", "check"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("stale"),
    });
    expect((await cli(["task", "rename", "Better work", "--json"])).json()).toMatchObject({
      task: "Better work",
      branch: "second",
    });

    checkout.git("switch", "--quiet", "older");
    expect((await cli(["task", "rename", "Other work"])).code).toBe(2);
  });

  test("belongs to one conversation, which answers only for a checkout that it changed", async () => {
    const { checkout, hook, prompt, current } = await setUp();
    await prompt("Break it");
    checkout.write({ "a.txt": "bad\n" });
    await prompt("Explain it", "two");
    expect(await hook("stop", "two")).toBeUndefined();
    expect((await hook("stop")).decision).toBe("block");
    expect((await current({ CLAUDE_CODE_SESSION_ID: "one" })).task).toBe("Break it");
    expect((await current()).task).toBe("Explain it");

    // A new prompt excuses nothing that the conversation did before it.
    await prompt("Just stop");
    expect((await hook("stop")).decision).toBe("block");
    await prompt("Now change it", "two");
    checkout.write({ "b.txt": "new\n" });
    expect((await hook("stop", "two")).decision).toBe("block");
  });

  test("is started once by hooks that run side by side", async () => {
    const { team, hook, prompt } = await setUp();
    await Promise.all([hook("session-start"), prompt("Round refunds")]);
    expect((await team.agent.client.listTasks()).items).toMatchObject([{ task: "Round refunds" }]);
  });

  test("that a person started serves every conversation, and keeps its name", async () => {
    const { team, cli, prompt } = await setUp();
    await cli(["task", "start", "Round refunds"]);
    await prompt("Begin");
    await prompt("Go on", "two");
    expect((await team.agent.client.listTasks()).items).toMatchObject([{ task: "Round refunds" }]);
  });
});

describe("the question about a lesson", () => {
  test("comes once, after a failing gate passes, and the answer shows its origin", async () => {
    const { team, cli, hook, prompt, tryText } = await setUp();
    const answer = () => cli(["learn", "add", "Keep it good", "--kind", "fact", "--gate", "test"]);
    await prompt("Work");
    await tryText("good 2\n");
    expect(await hook("stop")).toBeUndefined();
    expect((await answer()).stderr).toContain("has not failed");

    await tryText("bad\n");
    expect((await hook("stop")).reason).not.toContain("lesson");
    await tryText("good 3\n");
    expect((await hook("stop")).reason).toMatch(/lasting lesson.*--gate test/s);
    expect(await hook("stop")).toBeUndefined();
    await answer();
    expect((await team.agent.client.listLearnings()).items).toMatchObject([
      { origin: { type: "gate", gate: "test" }, approved: false },
    ]);
  });

  test("can be switched off in the model", async () => {
    const { hook, prompt, tryText } = await setUp(`${MODEL}ask_for_lessons: false\n`);
    await prompt("Work");
    await tryText("bad\n");
    await tryText("good 2\n");
    expect(await hook("stop")).toBeUndefined();
  });
});
