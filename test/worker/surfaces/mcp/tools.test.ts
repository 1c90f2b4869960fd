import { expect, onTestFinished, test } from "vitest";
import { MAX_ANSWER_BYTES } from "../../../../src/api/mcp/answer.ts";
import { asking, finding, inFile, research } from "../../../core/research/support.ts";
import { Checkout } from "../../../support/checkout.ts";
import { LocalGithub } from "../../../support/github.ts";
import { agent, graphOf } from "../../../support/graphs.ts";
import { connect } from "../../../support/mcp.ts";
import { createTeam } from "../../../support/team.ts";

const FILES = {
  "src/refund.ts": "const REFUND_DAYS = 30;\n",
  ".proofhouse/gates.yaml": "version: 1\ngates: [{ id: test, runs: 'echo it broke; false' }]\n",
};
const state = asking("Where is the limit set?");
const citing = (quote: string) =>
  research(finding("Q1", "It is set in the refund module.", inFile("src/refund.ts", 1, quote)));

async function shop() {
  const team = await createTeam();
  const checkout = Checkout.create();
  return { team, checkout, commit: checkout.commit(FILES), ...(await connect(team.agent)) };
}

test("a learning that one agent adds is in another's brief, and in no other repository's", async () => {
  const { team, call } = await shop();
  const statement = "Refunds go through the ledger";
  const { answer } = await call("add_learning", { kind: "convention", statement, scope: "src" });
  expect(answer.status).toBe("added");

  const reader = await connect(team.reader);
  expect((await reader.call("get_brief", { paths: ["src/a.ts"] })).text).toContain(statement);
  const found = await reader.call("search_learnings", { q: "refund" });
  expect(found.answer.items).toMatchObject([{ id: answer.id, statement }]);
  expect((await (await shop()).call("get_brief")).text).not.toContain(statement);
});

test("a search loses no row between its pages, however long the rows are", async () => {
  const { team, call } = await shop();
  for (let n = 0; n < 9; n++) {
    const [statement, diagnosis] = [`${n} ${"長".repeat(490)}`, "い".repeat(1000)];
    await team.agent.client.addLearning({ body: { kind: "fact", statement, diagnosis } });
  }
  const statements: string[] = [];
  let cursor: string | undefined;
  do {
    const { answer } = await call("search_learnings", { cursor });
    statements.push(...answer.items.map(({ statement }) => statement?.[0]));
    cursor = answer.next_cursor;
  } while (cursor);
  expect(statements.join("")).toBe("876543210");
});

test("a long verdict keeps the one source that failed", async () => {
  const sources = [...Array(200).fill("REFUND_DAYS = 30"), "REFUND_DAYS = 14"];
  const cited = sources.map((quote) => inFile("src/refund.ts", 1, quote));
  const input = { research: research(finding("Q1", "There", ...cited)), state, files: FILES };
  const { answer } = await (await shop()).call("check_research", input);
  expect(answer.gaps[0].sources[0]).toMatchObject({ pointer: "/findings/0/sources/200" });
});

test("bad input is a tool's error that names each field", async () => {
  const { isError, answer } = await (await shop()).call("add_learning", { kind: "x", scop: "a" });
  expect(isError).toBe(true);
  const pointers = answer.errors.map(({ pointer }: { pointer: string }) => pointer);
  expect(pointers.sort()).toEqual(["/kind", "/scop", "/statement"]);
});

test("an artefact's rules can be read, and a long refusal keeps its start", async () => {
  const { call } = await shop();
  for (const { name } of (await call("get_artefact_rules")).answer.schemas) {
    const { rules } = (await call("get_artefact_rules", { schema: name })).answer;
    expect(rules).toMatch(/\w/);
    expect(rules).not.toContain("left out]");
  }
  const content = Array.from({ length: 300 }, (_, at) => `### SC-${at}: x\n`).join("\n");
  const { isError, text, answer } = await call("check_artefact", {
    schema: "verification",
    content,
  });
  expect([isError, answer.ok, answer.violations[0].line]).toEqual([false, false, 1]);
  expect(answer.violations.at(-1)).toMatch(/more left out/);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(MAX_ANSWER_BYTES);
});

test("a commit that was not pushed is unavailable, with the remedy, until it is", async () => {
  const { team, checkout, commit, call } = await shop();
  const check = (quote: string) =>
    call("check_research", { research: citing(quote), state, commit });
  const unchecked = await check("REFUND_DAYS = 30");
  const unjudged = await call("check_completion", { commit });
  for (const { text } of [unchecked, unjudged])
    expect(text).toMatch(/^\{"unavailable".*proofhouse push/);
  expect(unchecked.answer.verdict).not.toBe("proceed");
  expect(unjudged.answer.finishable).not.toBe(true);

  await team.agent.cli(checkout, ["push"]);
  expect((await check("REFUND_DAYS = 30")).answer.verdict).toBe("proceed");
  expect((await check("REFUND_DAYS = 14")).answer.verdict).toBe("revise");
  await team.agent.cli(checkout, ["gates", "run"]);
  expect((await call("check_completion", { commit })).answer).toMatchObject({
    finishable: false,
    gates: [{ id: "test", status: "fail", output: expect.stringContaining("it broke") }],
  });
});

test("check_completion, which hosts may call without asking, logs nothing", async () => {
  const { team, checkout, commit, call } = await shop();
  await team.agent.cli(checkout, ["push"]);
  const { log } = await team.agent.client.getRepo();
  expect((await call("check_completion", { commit })).answer.commit).toBe(commit);
  expect((await team.agent.client.getRepo()).log).toEqual(log);
});

test("with a forge token, a commit that only the forge has is enough", async () => {
  const { team, checkout, commit, call } = await shop();
  const github = await LocalGithub.start(checkout);
  onTestFinished(() => github.stop());
  const forge = { api_url: github.apiUrl, token: github.token };
  await team.maintainer.client.updateSettings({ body: { forge } });

  const check = (at: string) =>
    call("check_research", { research: citing("REFUND_DAYS = 30"), state, commit: at });
  expect((await check(commit)).answer.verdict).toBe("proceed");
  expect((await check("1".repeat(40))).answer.unavailable).toBeDefined();
});

test("the forge also supplies an HTTP caller who says that it lacks the objects", async () => {
  const { team, checkout, commit } = await shop();
  const github = await LocalGithub.start(checkout);
  onTestFinished(() => github.stop());
  const forge = { api_url: github.apiUrl, token: github.token };
  await team.maintainer.client.updateSettings({ body: { forge } });

  const check = (at: string, headers = {}) => {
    const body = { research: citing("REFUND_DAYS = 30"), state, commit: at };
    return team.agent.http("POST R/research/check", body, headers);
  };
  const lacks = { "Proofhouse-Lacks-Objects": "true" };
  expect((await check(commit)).body.code).toBe("objects-missing");
  expect((await check(commit, lacks)).body.verdict).toBe("proceed");
  expect((await check("1".repeat(40), lacks)).body.gaps[0].sources[0].code).toBe("unavailable");
});

test("a task's gaps can be read and closed", async () => {
  const { team, checkout, commit, call } = await shop();
  await team.agent.cli(checkout, ["push"]);
  const body = { task: "Refunds", head: commit, branch: "main" };
  const { id } = await team.agent.client.startTask({ body });
  expect((await call("get_task", { task_id: id })).answer).toEqual({
    task: expect.objectContaining({ task: "Refunds" }),
  });

  await team.maintainer.client.registerSources({ params: { id }, body: { state } });
  const input = { task_id: id, research: citing("REFUND_DAYS = 30") };
  expect((await call("submit_research", input)).answer.verdict).toBe("proceed");
  const { gaps } = (await call("get_task", { task_id: id })).answer.research;
  expect(gaps).toMatchObject([{ id: "Q1", status: "closed" }]);
});

test("a review node can be worked, and its long prompt comes whole, in parts", async () => {
  const { call } = await shop();
  const task = `Start "${"長い😀".repeat(5000)}" end`;
  const graph = graphOf({ review: agent({ purpose: "reviewer", prompt: "{{input.task}}" }) });
  const run_id = (await call("start_run", { graph, input: { task } })).answer.id;
  expect((await call("get_run")).answer.runs).toMatchObject([{ id: run_id }]);

  let page = { lease: null, next_offset: null, part: "" };
  while (!page.lease) page = (await call("claim_node", { run_id })).answer;
  const { lease } = page;
  const parts = [page.part];
  while (page.next_offset !== null) {
    page = (await call("read_claim", { run_id, lease, offset: page.next_offset })).answer;
    parts.push(page.part);
  }
  expect(parts.length).toBeGreaterThan(2);
  expect(JSON.parse(parts.join("")).prompt).toContain(task);

  const { answer } = await call("answer_node", { run_id, lease, output: "It is sound." });
  expect(answer).toEqual({ status: "accepted" });
  const shown = async () => (await call("get_run", { run_id })).text;
  await expect.poll(shown, { timeout: 60_000 }).toMatch(/"completed".*It is sound/);
});
