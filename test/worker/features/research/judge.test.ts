import { describe, expect, test } from "vitest";
import { Checkout } from "../../../support/checkout.ts";
import { Driver, gateIn, MODEL_PATH } from "../../../support/gates.ts";
import { MockModel } from "../../../support/model.ts";
import { createTeam } from "../../../support/team.ts";

const RULE = "Only managers may waive the fee.";
const [TRUE, FALSE] = ["It takes a manager to waive the fee.", "Any clerk may waive the fee."];
const MODEL = "version: 1\ngates: [{ id: research, check: research, always: true }]\n";

const researchOf = (answer: string) => ({
  version: 1 as const,
  kind: "open-questions" as const,
  findings: [
    { gap: "Q1", answer, sources: [{ label: "evidence" as const, ref: "7", quote: RULE }] },
  ],
});

async function setUp(settings: object = {}) {
  const team = await createTeam();
  await team.maintainer.client.updateSettings({ body: { ...settings } });
  const driver = new Driver(team.agent, Checkout.create({ [MODEL_PATH]: MODEL }));
  const params = { id: await driver.start({ task: "A private plan" }) };
  const state = { analysis: { openQuestions: ["Who may waive the fee?"] } };
  const context = { item: { id: 7, text: `Some gossip. ${RULE}` } };
  await team.maintainer.client.registerSources({ params, body: { state, context } });
  const submit = (answer: string) =>
    team.agent.client.submitResearch({ params, body: { research: researchOf(answer) } });
  const gate = async () => gateIn(await driver.judge(), "research");
  return { team, driver, params, submit, gate };
}

test("with no judge, the gate is ci for the source's words and local for the agent's", async () => {
  const { submit, gate } = await setUp();
  await submit(RULE);
  expect(await gate()).toMatchObject({ status: "pass", trust: "ci" });
  await submit(FALSE);
  expect(await gate()).toMatchObject({ status: "pass", trust: "local" });
});

describe("a hosted judge", () => {
  const seen: string[] = [];
  const judging = () =>
    MockModel.start(({ messages }) => {
      const prompt = String(messages.at(-1)?.content);
      seen.push(prompt);
      const supported = !prompt.includes("clerk");
      return { content: JSON.stringify({ supported, reason: "It says only managers." }) };
    });

  test("sees only the case, refuses with its reason, and is asked once for each", async () => {
    await using model = await judging();
    const { submit, gate } = await setUp({ model: model.settings() });
    for (const _ of ["first", "again"]) {
      expect((await submit(FALSE)).gaps).toMatchObject([
        { reason: "unsupported_answer", hint: expect.stringContaining("It says only managers.") },
      ]);
    }
    expect(model.calls).toHaveLength(1);
    expect(seen.at(-1)).not.toMatch(/gossip|private plan/);

    expect((await submit(TRUE)).gaps).toMatchObject([{ status: "closed", support: "judged" }]);
    expect(await gate()).toMatchObject({ status: "pass", trust: "ci" });
  });

  test("that is past its cap is not called, and judges nothing", async () => {
    await using model = await judging();
    const { submit } = await setUp({ model: model.settings(), research: { judge_daily_usd: 0 } });
    expect((await submit(TRUE)).gaps).toMatchObject([{ status: "open", reason: "unavailable" }]);
    expect(model.calls).toEqual([]);
  });

  test("that cannot be reached gives unavailable, and costs no attempt", async () => {
    await using model = await MockModel.start(() => ({ error: { message: "No" }, status: 401 }));
    const { submit, gate } = await setUp({ model: model.settings() });
    expect(await submit(TRUE)).toMatchObject({
      attempts_left: 3,
      gaps: [{ reason: "unavailable", support: "unchecked" }],
    });
    expect((await gate()).status).toBe("unknown");
  });
});

test("--exec judges at its token's trust", async () => {
  const { team, driver, params, gate } = await setUp();
  const check = (answer: string, exec: string) => {
    const args = ["research", "check", "-", "--task", params.id, "--exec", exec, "--json"];
    return team.agent.cli(driver.checkout, args, { input: JSON.stringify(researchOf(answer)) });
  };
  const exec = `grep -q clerk && echo '{"supported":false}' || echo '{"supported":true}'`;
  expect((await check(FALSE, exec)).code).toBe(1);
  expect((await check(TRUE, "echo Perhaps")).code).toBe(3);
  expect((await check(TRUE, exec)).json().gaps).toMatchObject([{ support: "judged" }]);
  expect(await gate()).toMatchObject({ status: "pass", trust: "local" });
});
