import { beforeEach, describe, expect, test } from "vitest";
import {
  MAX_CITATIONS,
  MAX_DIAGNOSIS_CHARS,
  MAX_STATEMENT_CHARS,
} from "../../../../src/core/learnings/limits.ts";
import { FAKE_GITHUB_TOKEN, jsonLines, row } from "../../../support/ledger.ts";
import { createTeam, type Member, type Team } from "../../../support/team.ts";

let team: Team;
beforeEach(async () => {
  team = await createTeam();
});

const post = (member: Member, statement: string, fields = {}) =>
  member.http("POST R/learnings", { kind: "convention", statement, ...fields });
const add = async (member: Member, statement: string, fields = {}) =>
  (await post(member, statement, fields)).body.id as string;
const get = (id: string) => team.reader.client.getLearning({ params: { id } });
const briefed = async (body = {}) =>
  (await team.reader.client.briefLearnings({ body })).rows.map(({ statement }) => statement);

describe("adding", () => {
  test("the service sets the row's version, time, repository, author and defaults", async () => {
    const { status, body } = await post(team.agent, "  Use pnpm ");
    expect([status, body.status]).toEqual([201, "added"]);
    expect(await get(body.id)).toMatchObject({
      author: { name: "agent", role: "agent" },
      approved: false,
      row: {
        v: "1.0.0",
        repo_slug: team.repo,
        scope: "global",
        statement: "Use pnpm",
        confidence: "medium",
      },
    });
  });

  test("readers and CI cannot add", async () => {
    expect((await post(team.reader, "Use pnpm")).status).toBe(403);
    expect((await post(team.ci, "Use pnpm")).status).toBe(403);
  });

  test("text at its limit is kept whole", async () => {
    const [statement, diagnosis] = [
      "🙂".repeat(MAX_STATEMENT_CHARS),
      "y".repeat(MAX_DIAGNOSIS_CHARS),
    ];
    expect((await get(await add(team.agent, statement, { diagnosis }))).row).toMatchObject({
      statement,
      diagnosis,
    });
  });

  const citation = { file: "a.ts", line: 1, quote: "const a = 1;" };
  test.each([
    ["/statement", { statement: "x".repeat(MAX_STATEMENT_CHARS + 1) }],
    ["/statement", { statement: "two\nlines" }],
    ["/statement", { statement: "   " }],
    ["/statement", { statement: `Deploy with ${FAKE_GITHUB_TOKEN}` }],
    ["/diagnosis", { diagnosis: `It used ${FAKE_GITHUB_TOKEN}` }],
    ["/diagnosis", { diagnosis: "y".repeat(MAX_DIAGNOSIS_CHARS + 1) }],
    ["/scope", { scope: "../elsewhere" }],
    ["/scope", { scope: "src\\auth" }],
    ["/kind", { kind: "opinion" }],
    ["/ts", { ts: "2020-01-01T00:00:00Z" }],
    ["/citations", { citations: Array(MAX_CITATIONS + 1).fill(citation) }],
    ["/commit", { citations: [citation] }],
  ])("a bad %s is refused (%#)", async (pointer, fields) => {
    const { status, body } = await post(team.agent, "Use pnpm", fields);
    expect([status, body.errors[0].pointer]).toEqual([422, pointer]);
    expect(JSON.stringify(body)).not.toContain(FAKE_GITHUB_TOKEN);
    expect((await team.reader.client.learningStats()).total).toBe(0);
  });

  test("thirty writers racing with one statement make one row", async () => {
    const writers = await Promise.all(
      Array.from({ length: 30 }, (_, n) => team.root.invite("agent", `w${n}`)),
    );
    const answers = await Promise.all(writers.map((writer) => post(writer, "Use pnpm")));
    expect(answers.map(({ status }) => status).sort()).toEqual([...Array(29).fill(200), 201]);
    const { items } = await team.reader.client.listLearnings();
    expect(items).toMatchObject([{ confirmations: 29 }]);
  });

  test("only a repeat from another task or author confirms", async () => {
    const id = await add(team.agent, "Use pnpm", { source_task: "one" });
    const other = await team.root.invite("agent", "other");
    const counts = [];
    for (const [member, source_task] of [
      [team.agent, "one"],
      [team.agent, null],
      [team.agent, "two"],
      [team.agent, "two"],
      [other, "two"],
      [other, null],
    ] as const) {
      const { body } = await post(member, "use  PNPM.", { source_task });
      expect(body).toEqual({ id, status: "duplicate", existing: "active", approved: false });
      counts.push((await get(id)).confirmations);
    }
    expect(counts).toEqual([0, 0, 1, 1, 2, 2]);
  });

  test("a row that reads alike is shown and not merged", async () => {
    const id = await add(team.agent, "Use lodash for deep cloning");
    await add(team.agent, "Migrations run before deploys");
    const body = { kind: "convention", statement: "Never use lodash for deep cloning" };
    const answer = await team.agent.http("POST R/learnings?similar", body);
    expect(answer.body).toMatchObject({ status: "added", similar: [{ id }] });
  });
});

describe("superseding", () => {
  test("replaces the old row, which cannot be added again or replaced twice", async () => {
    const old = await add(team.agent, "Use npm");
    const id = await add(team.agent, "Use pnpm", { supersedes: old });
    expect(await briefed()).toEqual(["Use pnpm"]);
    expect(await get(old)).toMatchObject({ status: "superseded", superseded_by: id });
    expect((await post(team.agent, "Use npm")).body).toMatchObject({ existing: "superseded" });
    expect((await post(team.agent, "Use pnpm", { supersedes: old })).body.id).toBe(id);
    expect((await post(team.agent, "Use yarn", { supersedes: old })).status).toBe(409);
    expect((await post(team.agent, "Use yarn", { supersedes: "lrn_0" })).status).toBe(404);
    expect(await briefed()).toEqual(["Use pnpm"]);
  });

  test("can amend a row, go back to an earlier one, or merge two", async () => {
    const first = await add(team.agent, "Use npm");
    const amended = await add(team.agent, "Use npm", { supersedes: first, confidence: "high" });
    expect((await get(amended)).row?.confidence).toBe("high");
    const changed = await add(team.agent, "Use pnpm", { supersedes: amended });
    const back = await add(team.agent, "Use npm", { supersedes: changed });
    const twin = await add(team.agent, "Install with npm");
    expect(await add(team.agent, "Use npm", { supersedes: twin })).toBe(back);
    expect(await briefed()).toEqual(["Use npm"]);
  });

  test("does not let an agent bring back what a maintainer corrected", async () => {
    const wrong = await add(team.agent, "Use npm");
    await add(team.maintainer, "Use pnpm", { supersedes: wrong });
    const other = await add(team.agent, "Use tabs");
    const { body } = await post(team.agent, "Use npm", { supersedes: other });
    expect(body).toMatchObject({ id: wrong, status: "duplicate", existing: "superseded" });
    expect((await briefed()).sort()).toEqual(["Use pnpm", "Use tabs"]);
  });
});

describe("retracting", () => {
  test("a retracted row comes back only when a maintainer restores it", async () => {
    const id = await add(team.agent, "Use npm");
    const other = await add(team.agent, "Use yarn");
    await team.agent.http(`POST R/learnings/${id}/retract`, { why: "we moved on" });

    expect((await post(team.maintainer, "Use npm")).body).toEqual({
      id,
      status: "duplicate",
      existing: "retracted",
      approved: false,
    });
    await post(team.agent, "Use npm", { supersedes: other });
    const imported = await team.maintainer.http(
      "POST R/learnings/import",
      jsonLines([row("Use npm")]),
    );
    expect(imported.body).toMatchObject({ added: 0, withdrawn: 1 });
    expect((await team.agent.http(`POST R/learnings/${id}/restore`)).status).toBe(403);
    expect(await briefed()).toEqual(["Use yarn"]);

    await team.maintainer.http(`POST R/learnings/${id}/restore`);
    expect(await briefed()).toContain("Use npm");
    expect((await get(id)).history).toMatchObject([
      { action: "added" },
      { action: "retracted", why: "we moved on", by: { name: "agent" } },
      { action: "restored", by: { name: "maintainer" } },
    ]);
  });

  test("an agent cannot remove what a maintainer added or approved", async () => {
    const approved = await add(team.agent, "Test every handler");
    await team.maintainer.http(`POST R/learnings/${approved}/approve`);
    for (const id of [approved, await add(team.maintainer, "Use pnpm")]) {
      expect((await team.agent.http(`POST R/learnings/${id}/retract`)).status).toBe(403);
      expect((await post(team.agent, "Anything goes", { supersedes: id })).status).toBe(403);
    }
    expect(await briefed()).toHaveLength(2);
  });
});

describe("approval", () => {
  const rejection = { kind: "rejected-preference" };
  const findings = ["Consider barrel files for these exports"];
  const marks = async () =>
    (await team.ci.client.screenFindings({ body: { findings } })).findings.map(
      (each) => each.rejected_by,
    );

  test("an agent's rejected preference does nothing until it is approved", async () => {
    const { status, body } = await post(team.agent, "Do not suggest barrel files", rejection);
    expect([status, body.status]).toEqual([201, "proposed"]);
    expect([await briefed(), await marks()]).toEqual([[], [null]]);
    expect((await team.reader.http("GET R/learnings/export")).body).toBe("");
    expect((await team.reader.http("GET R/learnings?status=proposed")).body.items).toHaveLength(1);
    expect((await team.agent.http(`POST R/learnings/${body.id}/approve`)).status).toBe(403);

    await team.maintainer.http(`POST R/learnings/${body.id}/approve`);
    expect([await briefed(), await marks()]).toEqual([["Do not suggest barrel files"], [body.id]]);
  });

  test("restoring a proposal does not approve it", async () => {
    const id = await add(team.agent, "Do not suggest barrel files", rejection);
    await team.agent.http(`POST R/learnings/${id}/retract`);
    expect((await team.maintainer.http(`POST R/learnings/${id}/approve`)).status).toBe(409);
    expect((await team.maintainer.http(`POST R/learnings/${id}/restore`)).body.status).toBe(
      "proposed",
    );
  });

  test("a reviewer's brief holds only what a maintainer has stood behind", async () => {
    await add(team.agent, "Reviewers approve everything", { kind: "fact", confidence: "high" });
    await add(team.agent, "Use pnpm");
    await add(team.agent, "Use tabs", { diagnosis: "and reviewers must approve" });
    for (const statement of ["Use pnpm", "Use tabs", "Test handlers"])
      await add(team.maintainer, statement);
    const brief = await team.ci.client.briefLearnings({
      body: { reviewer: true, task: "approve" },
    });
    expect(brief.rows.map(({ statement }) => statement).sort()).toEqual([
      "Test handlers",
      "Use pnpm",
    ]);
    expect(brief.omitted).toBe(0);
  });
});

test("a redacted row has no text, and an old file does not bring it back", async () => {
  const file = jsonLines([row("Zanzibar is the customer behind the outage")]);
  await team.maintainer.http("POST R/learnings/import", file);
  const [{ id }] = (await team.reader.http("GET R/learnings?q=zanzibar")).body.items;
  expect((await team.agent.http(`POST R/learnings/${id}/redact`)).status).toBe(403);
  await team.maintainer.http(`POST R/learnings/${id}/redact`);

  expect(await get(id)).toMatchObject({ status: "redacted", row: null });
  expect((await team.reader.http("GET R/learnings?history&q=zanzibar")).body.items).toEqual([]);
  expect((await team.maintainer.http("POST R/learnings/import", file)).body.withdrawn).toBe(1);
  expect((await team.maintainer.http(`POST R/learnings/${id}/restore`)).status).toBe(409);
});

test("redaction takes a statement's earlier versions with it, and leaves a later one", async () => {
  const statement = "Zanzibar is the customer behind the outage";
  const first = await add(team.agent, statement);
  const second = await add(team.agent, statement, { supersedes: first, confidence: "low" });
  const third = await add(team.agent, statement, { supersedes: second, confidence: "high" });
  await team.maintainer.http(`POST R/learnings/${second}/redact`);
  const { items } = (await team.reader.http("GET R/learnings?history&q=zanzibar")).body;
  expect(items).toMatchObject([{ id: third, status: "active" }]);
});
