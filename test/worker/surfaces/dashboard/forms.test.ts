import { describe, expect, test } from "vitest";
import { MAX_FORM_BYTES } from "../../../../src/worker/surfaces/dashboard/fields.ts";
import { GROUPS } from "../../../../src/worker/surfaces/dashboard/settings/groups.ts";
import { Checkout } from "../../../support/checkout.ts";
import { Driver } from "../../../support/gates.ts";
import { createTeam, Member } from "../../../support/team.ts";
import { eventually } from "../../../support/webhooks.ts";
import { askingRun } from "./busy-team.ts";
import { FILES, GATES } from "./shop.ts";
import { Visitor } from "./visitor.ts";

const ADD = { action: "add", kind: "fact", statement: "Prices include tax" };

async function signedIn(role: "maintainer" | "agent" | "reader" = "maintainer") {
  const team = await createTeam();
  return { team, api: team.maintainer.client, visitor: await Visitor.signedIn(team[role]) };
}

describe("any form", () => {
  test.each([
    [{}],
    [{ origin: "null" }],
    [{ origin: "https://example.com", "sec-fetch-site": "cross-site" }],
    [{ origin: "http://127.0.0.1:1", "sec-fetch-site": "same-site" }],
  ])("is refused when it comes with %j", async (from) => {
    const { team, api, visitor } = await signedIn();
    const answers = [
      await visitor.post("R/ledger", ADD, from),
      await visitor.post("/sign-out", {}, from),
      await visitor.post("/sign-in", { token: team.reader.token }, from),
    ];
    expect(answers.map(({ status }) => status)).toEqual([403, 403, 403]);
    expect((await api.learningStats()).total).toBe(0);
    expect((await visitor.get("R/settings")).status).toBe(200);
  });

  test("that is invalid comes back with the cause and all that was typed", async () => {
    const { visitor } = await signedIn();
    const typed = { ...ADD, statement: "x".repeat(501), diagnosis: 'a "reason"' };
    const { status, text, html } = await visitor.post("R/ledger", typed);
    expect(status).toBe(422);
    expect(text).toContain("Statement: Longer than the limit of 500 characters");
    expect(html).toContain(`value="${typed.statement}"`);
    expect(html).toContain('value="a &quot;reason&quot;"');
  });

  test("is read up to its limit", async () => {
    const { visitor } = await signedIn();
    const room = MAX_FORM_BYTES - `${new URLSearchParams({ ...ADD, pad: "" })}`.length;
    const send = async (size: number) =>
      (await visitor.post("R/ledger", { ...ADD, pad: "x".repeat(size) })).status;
    expect([await send(room), await send(room + 1)]).toEqual([303, 413]);
  });

  test.each(["constructor", "__proto__", ""])("cannot name the action %j", async (action) => {
    const { visitor } = await signedIn();
    expect((await visitor.post("R/ledger", { action })).status).toBe(422);
  });

  test("is confirmed once", async () => {
    const { visitor } = await signedIn();
    expect((await visitor.submit("R/ledger", ADD)).text).toContain("Added to the ledger");
    expect((await visitor.get("R/ledger")).text).not.toContain("Added to the ledger");
  });
});

describe("roles", () => {
  test("a reader is offered no form, and is refused one that it makes up", async () => {
    const { api, visitor } = await signedIn("reader");
    const { id } = await api.addLearning({ body: { kind: "fact", statement: "Kept" } });
    for (const path of ["R/ledger", `R/ledger/${id}`]) {
      expect((await visitor.get(path)).html).not.toContain('name="action"');
    }
    expect((await visitor.post("R/ledger", ADD)).status).toBe(403);
    expect((await visitor.post("R/ledger", { action: "retract", subject: id })).status).toBe(403);
    expect((await api.learningStats()).by_status.active).toBe(1);
  });

  test("an agent can neither approve its own proposal nor reach the settings", async () => {
    const { team, api, visitor } = await signedIn("agent");
    const page = await visitor.submit("R/ledger", { ...ADD, kind: "rejected-preference" });
    expect(page.html).not.toMatch(/value="approve"|\/settings"/);
    const [{ id }] = (await api.listLearnings()).items;
    expect((await visitor.post("R/ledger", { action: "approve", subject: id })).status).toBe(403);

    const tokens = (await api.listTokens()).items.length;
    const token = { action: "createToken", name: "mine", role: "maintainer" };
    expect((await visitor.get("R/settings")).status).toBe(403);
    expect((await visitor.post("R/settings", token)).status).toBe(403);
    expect((await team.root.client.listTokens()).items).toHaveLength(tokens);
  });
});

test("a learning is approved, superseded, retracted, restored and redacted", async () => {
  const { team, api, visitor } = await signedIn();
  const body = { kind: "rejected-preference", statement: "No doc comments" } as const;
  const { id: first } = await team.agent.client.addLearning({ body });
  const statusOf = async (id: string) => (await api.getLearning({ params: { id } })).status;

  await visitor.submit("R/ledger", { action: "approve", subject: first });
  expect(await statusOf(first)).toBe("active");
  const { location } = await visitor.post(`R/ledger/${first}`, { ...ADD, subject: first });
  expect(await statusOf(first)).toBe("superseded");

  const subject = location.split("/").at(-1) as string;
  const retracted = await visitor.submit(location, {
    action: "retract",
    subject,
    why: "Not in the US",
  });
  expect(retracted.text).toMatch(/maintainer retracted it Not in the US/);
  await visitor.submit(location, { action: "restore", subject });
  expect(await statusOf(subject)).toBe("active");
  expect((await visitor.submit(location, { action: "redact", subject })).html).not.toContain(
    ADD.statement,
  );
});

describe("settings", () => {
  test("a token is shown once, works, and is revoked", async () => {
    const { team, visitor } = await signedIn();
    const made = await visitor.post("R/settings", {
      action: "createToken",
      name: "bot",
      role: "ci",
    });
    const token = /ph_\w+/.exec(made.text)?.[0] as string;
    const member = new Member(team.url, team.repo, token);
    const { id, role } = await member.client.whoAmI();
    expect(role).toBe("ci");
    expect(
      (await visitor.submit("R/settings", { action: "revokeToken", subject: id })).html,
    ).not.toContain(token);
    expect((await member.http("GET R")).status).toBe(401);
  });

  test("a blank field resets its setting but keeps a secret, which no page shows", async () => {
    const { api, visitor } = await signedIn();
    const form = { action: "save", subject: "Model", "model.provider": "anthropic" };
    const secret = { "model.api_key": "a-secret-key" };
    const refused = await visitor.post("R/settings", {
      ...form,
      ...secret,
      "ceilings.maxCostUsd": "lots",
    });
    const saved = await visitor.submit("R/settings", {
      ...form,
      ...secret,
      "ceilings.maxCostUsd": "2.5",
    });
    expect(refused.status).toBe(422);
    expect(refused.html + saved.html).not.toContain("a-secret-key");
    expect((await api.getSettings()).ceilings.maxCostUsd).toBe(2.5);

    await visitor.submit("R/settings", form);
    const { ceilings, secrets } = await api.getSettings();
    expect([ceilings.maxCostUsd, secrets]).toEqual([undefined, ["model.api_key"]]);
  });

  test("every group can be saved, and lists are read line by line", async () => {
    const { api, visitor } = await signedIn();
    const fields = { action: "save", "webhooks.senders": "one \r\n\r\n two\r\n" };
    for (const { title } of GROUPS)
      await visitor.submit("R/settings", { ...fields, subject: title });
    await visitor.submit("R/settings", { action: "setWebhook", subject: "gitlab", secret: "s" });
    const { webhooks, secrets } = await api.getSettings();
    expect([webhooks.senders, secrets]).toEqual([["one", "two"], ["webhooks.gitlab"]]);
  });
});

test("approving accepts the rules that were on the screen, and not a later edit", async () => {
  const { team, visitor } = await signedIn();
  const checkout = Checkout.create(FILES);
  await new Driver(team.ci, checkout).push();
  const agent = new Driver(team.agent, checkout);
  const path = `R/tasks/${await agent.start()}`;
  const seen = { ".proofhouse/gates.yaml": GATES.replace("npm run lint", "npm run style") };
  await agent.judge(seen);
  const subject = /value="approveModel".*?value="(\w+)"/.exec(
    (await visitor.get(path)).html,
  )?.[1] as string;

  await agent.judge({ ".proofhouse/gates.yaml": GATES.replace("npm test", '"true"') });
  expect((await visitor.submit(path, { action: "approveModel", subject })).html).toContain(
    'value="approveModel"',
  );
  expect((await agent.judge(seen)).awaits_approval).toBe(false);
});

test("a commit that changes the rules waits on the overview until it is approved", async () => {
  const { team, visitor } = await signedIn();
  const ci = new Driver(team.ci, Checkout.create(FILES));
  await ci.push();
  const commit = ci.checkout.commit({ ".github/workflows/ci.yml": "on: push\n" });
  const { tree } = await ci.snapshot();
  await team.ci.client.judgeCompletion({ query: { commit } });
  expect((await visitor.get("R")).text).toContain(`approve Commit ${commit.slice(0, 8)}`);
  await visitor.submit(`R/commits/${commit}`, { action: "approveModel", subject: tree });
  expect((await visitor.get("R")).text).not.toContain("Waiting for a person");
});

test("a person's answer to a gap becomes a source", async () => {
  const { team, api, visitor } = await signedIn();
  const params = { id: await new Driver(team.agent, Checkout.create(FILES)).start() };
  const state = { analysis: { openQuestions: ["Is there a fee?"] } };
  await api.registerSources({ params, body: { state } });
  const form = { action: "answer", subject: "Q1", answer: "There is no fee." };
  expect((await visitor.submit(`R/tasks/${params.id}`, form)).text).toContain(form.answer);
  const { entries } = await api.getResearch({ params });
  expect(entries).toMatchObject([{ gap: "Q1", origin: "trusted", text: form.answer }]);
});

test("a gate is waived at a commit", async () => {
  const { team, visitor } = await signedIn();
  const commit = await new Driver(team.ci, Checkout.create(FILES)).push();
  const form = { action: "waive", subject: `${commit} lint`, why: "The linter is down" };
  expect((await visitor.get(`R/commits/${commit}`)).html).toContain(`value="${form.subject}"`);
  const { text } = await visitor.submit(`R/commits/${commit}`, form);
  expect(text).toContain("waived gate lint for these inputs: The linter is down");
});

describe("a run", () => {
  test.each([
    [{ kind: "confirm" }, { confirm: "No" }, false],
    [{ kind: "confirm" }, { confirm: "Yes" }, true],
    [{ kind: "select", options: ["ship ", "wait"] }, { value: "ship " }, "ship "],
    [{ kind: "input" }, { value: "one\r\ntwo" }, "one\ntwo"],
  ])("takes the answer to %j", async (question, fields, answer) => {
    const { team, api, visitor } = await signedIn();
    const id = await askingRun(team.agent, { prompt: "Well?", ...question });
    const subject = (await api.getRun({ params: { id } })).interrupt?.id as string;
    expect((await visitor.post(`R/runs/${id}`, { action: "answer", subject })).status).toBe(422);
    await visitor.submit(`R/runs/${id}`, { action: "answer", subject, ...fields });
    await eventually(async () => {
      expect((await api.getRun({ params: { id } })).result).toEqual({ result: { answer } });
    });
  });

  test("is cancelled and resumed", async () => {
    const { team, visitor } = await signedIn();
    const path = `R/runs/${await askingRun(team.agent, { kind: "input", prompt: "Well?" })}`;
    expect((await visitor.submit(path, { action: "cancel" })).html).toContain('value="resume"');
    await visitor.submit(path, { action: "resume" });
    await eventually(async () =>
      expect((await visitor.get(path)).text).toContain("waits for an answer"),
    );
  });
});
