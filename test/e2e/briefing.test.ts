import { join } from "node:path";
import { expect, test } from "vitest";
import { Checkout } from "../support/checkout.ts";
import { runHook } from "../support/hooks.ts";
import { FAKE_GITHUB_TOKEN } from "../support/ledger.ts";
import { createTeam } from "../support/team.ts";

const FILES = {
  "src/billing/refund.ts": "",
  "src/billing/fee.ts": "",
  "src/my auth/session.ts": "",
  "README.md": "",
  "AGENTS.md": "- Write commit subjects in the imperative\n",
  ".claude/rules/billing.md": "---\npaths: src/billing/**\n---\n- Money is kept in integer cents\n",
  ".claude/rules/auth.md": "---\npaths: src/my auth/**\n---\n- Tokens go through the keychain\n",
};

async function setUp() {
  const [team, checkout] = [await createTeam(), Checkout.create(FILES)];
  const add = (statement: string, fields = {}) =>
    team.maintainer.client.addLearning({ body: { kind: "fact", statement, ...fields } });
  await add("Releases are cut on Fridays", { confidence: "high" });
  await team.maintainer.cli(checkout, ["learn", "import", "--rules"]);
  async function told(name: string, event: object = {}) {
    const { reply } = await runHook(team.agent.env, checkout, name, event);
    expect(reply?.systemMessage).toBeUndefined();
    return reply?.hookSpecificOutput.additionalContext ?? "";
  }
  const read = (path: string, event = {}) =>
    told("post-tool-use", {
      tool_name: "Read",
      tool_input: { file_path: join(checkout.root, path) },
      ...event,
    });
  return { team, add, told, read };
}

test("a conversation gets each row once, when it can help, and again after compaction", async () => {
  const { add, told, read } = await setUp();
  const opening = await told("session-start");
  expect(opening).toMatch(/imperative.*Fridays/s);
  expect(opening).not.toMatch(/cents|keychain/);

  const prompt = { prompt: "Move the tokens out of the keychain before the releases on Fridays" };
  const answer = await told("user-prompt-submit", prompt);
  expect(answer).toContain("Tokens go through the keychain");
  expect(answer).not.toMatch(/cents|Fridays/);
  expect(await told("user-prompt-submit", prompt)).toBe("");

  expect(await read("README.md")).toBe("");
  expect(await read("src/my auth/session.ts")).toBe("");
  expect(await read("src/billing/refund.ts")).toContain("integer cents");
  expect(await read("src/billing/fee.ts")).toBe("");
  expect(await read("src/billing/fee.ts", { agent_id: "helper" })).toContain("integer cents");

  await add("Deploys need the VPN");
  expect(await told("session-start", { source: "resume" })).toMatch(/^(?!.*cut on Fridays).*VPN/s);
  expect(await told("session-start", { source: "compact" })).toContain("cut on Fridays");
  expect(await read("src/billing/refund.ts")).toContain("integer cents");
});

test("files that are read side by side, or through a shell, bring their rows once", async () => {
  const { told, read } = await setUp();
  const both = await Promise.all([read("src/billing/refund.ts"), read("src/billing/fee.ts")]);
  expect(both.filter((text) => text.includes("integer cents"))).toHaveLength(1);

  const tool_input = { command: "sed -n 1,20p 'src/my auth/session.ts' | head" };
  expect(await told("post-tool-use", { tool_name: "Bash", tool_input })).toContain("keychain");
});

test("the first prompt's first line names the task, unless it looks like a credential", async () => {
  const { team, told } = await setUp();
  const names = async () => (await team.agent.client.listTasks()).items.map(({ task }) => task);
  await told("user-prompt-submit", { prompt: `Use ${FAKE_GITHUB_TOKEN} to push` });
  expect(await names()).toEqual(["Agent session"]);
  await told("user-prompt-submit", { prompt: "\r\nRound refunds\r\nto the cent" });
  await told("user-prompt-submit", { prompt: "Go on" });
  expect(await names()).toEqual(["Round refunds"]);
});
