import { expect, test } from "vitest";
import { gateIn, MODEL_PATH, project } from "../../support/gates.ts";
import { runHook } from "../../support/hooks.ts";
import { createTeam } from "../../support/team.ts";

const MODEL = `version: 1
gates:
  - { id: test, runs: 'exit \${EXIT:-0}', always: true }
`;
const FAILING = { EXIT: "1" };

async function setUp() {
  const team = await createTeam();
  const checkout = project({ [MODEL_PATH]: MODEL });
  await team.agent.cli(checkout, ["task", "start", "Work"]);
  checkout.commit({ "src/a.ts": "2" });
  await team.agent.cli(checkout, ["gates", "run"]);
  const check = async (member = team.agent, where = checkout) =>
    (await member.cli(where, ["gates", "check", "--json"])).json();
  return { team, checkout, check };
}

test("a teammate's failure is named, refuses them, and does not undo my pass", async () => {
  const { team, checkout, check } = await setUp();
  const [teammate, theirs] = [await team.maintainer.invite("agent", "kim"), checkout.clone()];
  await teammate.cli(theirs, ["gates", "run", "test"], { env: FAILING });

  expect(await check()).toMatchObject({ verified: true });
  expect((await check()).findings.join()).toMatch(/failed on the same inputs for kim/);
  expect(gateIn(await check(teammate, theirs), "test").status).toBe("fail");
  expect(gateIn(await check(team.agent, checkout.clone()), "test")).toMatchObject({
    status: "fail",
    reason: expect.stringContaining("for kim"),
  });
  const finish = ["task", "finish", "--outcome", "completed"];
  expect((await team.agent.cli(checkout, finish)).code).toBe(0);
});

test("my own later failure does undo it", async () => {
  const { team, checkout, check } = await setUp();
  await team.agent.cli(checkout, ["gates", "run", "test"], { env: FAILING });
  await team.agent.cli(checkout.clone(), ["gates", "run", "test"], { env: FAILING });
  expect(gateIn(await check(), "test").status).toBe("fail");
});

test("when CI fails what passes here, the remedy is its job, and the agent hears that once", async () => {
  const { team, checkout, check } = await setUp();
  const job = {
    GITHUB_ACTIONS: "true",
    GITHUB_SERVER_URL: "https://github.example",
    GITHUB_REPOSITORY: "acme/shop",
    GITHUB_RUN_ID: "7",
  };
  await team.ci.cli(checkout.clone(), ["gates", "run"], { env: { ...job, ...FAILING } });
  expect(gateIn(await check(), "test")).toMatchObject({
    status: "fail",
    remediation: expect.stringMatching(/^rerun .*github.example\/acme\/shop\/actions\/runs\/7/),
  });
  expect((await team.agent.cli(checkout, ["gates", "check"])).stdout).not.toContain("gates run");

  const stop = async (stop_hook_active) =>
    (await runHook(team.agent.env, checkout, "stop", { stop_hook_active })).reply;
  const first = await stop(false);
  expect(first.decision).toBe("block");
  expect(first.reason).not.toContain("gates run");
  expect(await stop(true)).toEqual({ systemMessage: expect.stringContaining("unverified") });
});
