import { once } from "node:events";
import { request } from "node:http";
import { beforeEach, describe, expect, test } from "vitest";
import {
  MAX_BRIEF_CHARS,
  MAX_BRIEF_PATHS,
  MAX_BRIEF_ROWS,
  MAX_IMPORT_BYTES,
  MAX_IMPORT_ROWS,
  MAX_QUERY_CHARS,
  MAX_SCREENED_FINDINGS,
} from "../../../../src/core/learnings/limits.ts";
import type { Row } from "../../../../src/core/learnings/row.ts";
import { jsonLines, parseLines, row } from "../../../support/ledger.ts";
import { createTeam, type Team } from "../../../support/team.ts";

let team: Team;
beforeEach(async () => {
  team = await createTeam();
});

const load = (rows: Row[]) => team.maintainer.http("POST R/learnings/import", jsonLines(rows));
const brief = (body = {}) => team.reader.client.briefLearnings({ body });
const briefed = async (body = {}) => (await brief(body)).rows.map(({ statement }) => statement);
const listed = async (query = {}) =>
  (await team.reader.client.listLearnings({ query })).items.map((item) => item.row?.statement);
const filler = (count: number, fields: Partial<Row> = {}) =>
  Array.from({ length: count }, (_, n) => row(`Filler note ${n}`, fields));

describe("the brief", () => {
  test("holds the rows whose scope concerns the paths, the narrowest first", async () => {
    const scopes = [
      "global",
      "src",
      "src/auth/*",
      "src/auth/keys/store.ts",
      "**/*.ts",
      "src/authors",
      "docs/**",
    ];
    await load(scopes.map((scope) => row("A note", { scope })));
    const scopesFor = async (...paths: string[]) =>
      (await brief({ paths })).rows.map(({ scope }) => scope);

    expect(await scopesFor("src/auth/keys/store.ts")).toEqual([
      "src/auth/keys/store.ts",
      "src/auth/*",
      "src",
      "**/*.ts",
      "global",
    ]);
    expect(await scopesFor("./README.md")).toEqual(["global"]);
    expect((await scopesFor("src/auth")).sort()).toEqual([
      "global",
      "src",
      "src/auth/*",
      "src/auth/keys/store.ts",
    ]);
    expect(await scopesFor()).toHaveLength(scopes.length);
    expect(await scopesFor(".")).toHaveLength(scopes.length);
  });

  test("gives six wordings of one fact one place, and the audit names them", async () => {
    const wordings = [
      "Money is stored as integer cents",
      "Store money in integer cents",
      "All money amounts are stored in integer cents",
      "We always store money as cents, in an integer",
      "Money values are integer cents",
      "Use integer cents to store money",
    ];
    await load([...wordings, "Money is shown with its currency"].map((each) => row(each)));
    expect(await brief({ task: "store money", limit: 5 })).toMatchObject({
      rows: { length: 2 },
      near_duplicates: 5,
    });
    const { audit } = await team.reader.client.learningStats({ query: { audit: true } });
    expect(audit?.near_duplicates.map((group) => group.length)).toEqual([6]);
  });

  test("marks the rows that contradict each other", async () => {
    await load([row("Use npm for installs"), row("Use pnpm for installs")]);
    const { rows, text } = await brief();
    expect(rows.map(({ contradicts }) => contradicts)).toEqual([[rows[1]?.id], [rows[0]?.id]]);
    expect(text).toContain(`contradicts ${rows[0]?.id}]`);
  });

  test("counts its rows, so that those never used can be listed", async () => {
    await load([row("For the web", { scope: "web" }), row("For the API", { scope: "api" })]);
    for (let time = 0; time < 3; time++) await brief({ paths: ["web/a.ts"] });
    expect(await listed({ never_briefed: true })).toEqual(["For the API"]);
    const { items } = await team.reader.client.listLearnings({ query: { q: "web" } });
    expect(
      await team.reader.client.getLearning({ params: { id: items[0]?.id ?? "" } }),
    ).toMatchObject({ briefed: 3 });
  });

  test("finds an old row by stems, parts of identifiers and words of any script", async () => {
    const ts = "2020-01-01T00:00:00Z";
    const wanted = {
      "retrying a payment": "Payments are retried three times",
      "move the keychain": "Tokens go through KeychainStore",
      数据库迁移失败: "修改数据库之前先备份",
      "обновить миграцию": "Миграции запускаются вручную",
      odeme: "Ödeme servisi ayrı çalışır",
    };
    await load([...Object.values(wanted).map((text) => row(text, { ts })), ...filler(300)]);
    for (const [task, statement] of Object.entries(wanted)) {
      expect(await briefed({ task, limit: 1 })).toEqual([statement]);
    }
  });

  test("finds a row in scope behind hundreds of better matches that are not", async () => {
    await load([
      row("Filler", { scope: "api", ts: "2020-01-01T00:00:00Z" }),
      ...filler(900, { scope: "web" }),
    ]);
    await load(Array.from({ length: 50 }, (_, n) => row(`Other ${n}`, { scope: "api" })));
    expect(await briefed({ task: "filler note", paths: ["api/a.ts"], limit: 1 })).toEqual([
      "Filler",
    ]);
  });

  test("with nothing else to go by, ranks by confidence, confirmations and recency", async () => {
    await load([
      row("low", { confidence: "low", ts: "2026-09-01T00:00:00Z" }),
      row("new", { ts: "2026-08-01T00:00:00Z" }),
      row("old", { ts: "2024-01-01T00:00:00Z" }),
      row("high", { confidence: "high", ts: "2020-01-01T00:00:00Z" }),
      ...["a", "b", "c"].map((source_task) => row("confirmed", { source_task })),
    ]);
    expect(await briefed()).toEqual(["high", "confirmed", "new", "old", "low"]);
  });

  test("keeps room for a high-confidence global rule, and counts what it left out", async () => {
    await load([
      row("Never force-push", { confidence: "high" }),
      ...filler(200, { scope: "src", confidence: "high" }),
    ]);
    const { text, rows, omitted } = await brief({ task: "filler note", paths: ["src/a.ts"] });
    expect(rows).toHaveLength(20);
    expect(rows.at(-1)?.statement).toBe("Never force-push");
    expect([omitted, text.split("\n").at(-1)]).toEqual([181, "(181 more rows left out)"]);
  });

  test("copes with megabytes of scopes, and of deep paths", async () => {
    const scopeOf = (n: number) => `src/${"é".repeat(900)}${n}`;
    await load(Array.from({ length: 1500 }, (_, n) => row("A note", { scope: scopeOf(n) })));
    expect((await brief({ paths: ["src/"], task: "note", limit: 1 })).omitted).toBe(1499);
    const deep = Array.from({ length: 1000 }, (_, n) => `${n}${"/a".repeat(2000)}`);
    expect((await brief({ paths: [...deep, scopeOf(7)] })).rows).toMatchObject([
      { scope: scopeOf(7) },
    ]);
  });

  test.each([
    ["limit", MAX_BRIEF_ROWS, (size: number) => size],
    ["max_chars", MAX_BRIEF_CHARS, (size: number) => size],
    ["task", MAX_QUERY_CHARS, (size: number) => "a b".padEnd(size, "x")],
    [
      "paths",
      MAX_BRIEF_PATHS,
      (size: number) => Array.from({ length: size }, (_, n) => `d${n}/f.ts`),
    ],
  ])("%s has a limit", async (key, limit, make) => {
    await load(filler(3));
    const ask = (size: number) => team.reader.http("POST R/learnings/brief", { [key]: make(size) });
    expect([(await ask(limit)).status, (await ask(limit + 1)).status]).toEqual([200, 422]);
  });
});

test("screening has a limit", async () => {
  const screen = (count: number) =>
    team.ci.http("POST R/learnings/screen", { findings: Array(count).fill("Rename it") });
  expect((await screen(MAX_SCREENED_FINDINGS)).body.findings).toHaveLength(MAX_SCREENED_FINDINGS);
  expect((await screen(MAX_SCREENED_FINDINGS + 1)).status).toBe(422);
});

describe("lists", () => {
  test("filter", async () => {
    await load([
      row("a", { kind: "fact", scope: "src/*", source_task: "T-1" }),
      row("b", { confidence: "high", scope: "docs" }),
    ]);
    const { id } = await team.agent.client.addLearning({ body: { kind: "fact", statement: "c" } });
    expect(await listed({ kind: "fact" })).toEqual(["c", "a"]);
    expect(await listed({ scope: "src" })).toEqual(["a"]);
    expect(await listed({ path: "docs/x.md" })).toEqual(["c", "b"]);
    expect(await listed({ author: "agent" })).toEqual(["c"]);
    expect(await listed({ confidence: "high" })).toEqual(["b"]);
    expect(await listed({ source_task: "T-1" })).toEqual(["a"]);
    await team.agent.client.retractLearning({ params: { id } });
    expect([await listed(), await listed({ history: true })]).toEqual([
      ["b", "a"],
      ["c", "b", "a"],
    ]);
    expect(await listed({ q: "c", status: "retracted" })).toEqual(["c"]);
  });

  test("search syntax is plain text", async () => {
    await load([row("Cache tokens near the edge"), row("Do NOT log tokens"), row("constructor")]);
    expect(await listed({ q: "tokens NOT cache" })).toEqual([
      "Cache tokens near the edge",
      "Do NOT log tokens",
    ]);
    expect(await listed({ q: "NOT" })).toEqual(["Do NOT log tokens"]);
    expect(await listed({ q: 'terms: "edge* NEAR(' })).toEqual(["Cache tokens near the edge"]);
    expect(await listed({ q: "constructor" })).toEqual(["constructor"]);
    for (const q of ['"', "*", "^", "'; --", "tok*", "__proto__", "%", "\0", "\u0301", "§"]) {
      expect(await listed({ q })).toEqual([]);
    }
  });

  test.each([undefined, "filler 7"])(
    "pages (q=%s) give each row once while rows arrive",
    async (q) => {
      await load(filler(25));
      const seen = [];
      let cursor: string | undefined;
      do {
        const page = await team.reader.client.listLearnings({ query: { q, cursor, limit: 10 } });
        seen.push(...page.items.map((item) => item.row?.statement));
        cursor = page.next_cursor ?? undefined;
        await load([row(`Filler 7 late ${seen.length}`)]);
      } while (cursor);
      expect(seen.sort()).toEqual(
        filler(25)
          .map(({ statement }) => statement)
          .sort(),
      );
      expect((await team.reader.http("GET R/learnings?q=filler&cursor=x")).status).toBe(422);
    },
  );
});

describe("import", () => {
  test("takes its limit of rows, can be repeated, and exports them in order", async () => {
    const rows = filler(MAX_IMPORT_ROWS);
    expect((await load([...rows, row("one more")])).status).toBe(413);
    expect((await load(rows)).body).toMatchObject({ added: MAX_IMPORT_ROWS, errors: [] });
    expect((await load(rows.slice(0, 5))).body).toMatchObject({ added: 0, duplicates: 5 });
    expect(parseLines((await team.reader.http("GET R/learnings/export")).body)).toEqual(rows);
  });

  test("has a limit of bytes", async () => {
    const { maintainer, url, repo } = team;
    const full = await maintainer.http("POST R/learnings/import", "\n".repeat(MAX_IMPORT_BYTES));
    expect(full.status).toBe(200);

    // The refusal comes before the body is read, so sending the body would race with it.
    const over = request(`${url}/v1/repos/${repo}/learnings/import`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${maintainer.token}`,
        "content-length": MAX_IMPORT_BYTES + 1,
      },
    });
    over.flushHeaders();
    const [{ statusCode }] = await once(over, "response");
    over.on("error", () => {}).destroy();
    expect(statusCode).toBe(413);
  });

  test("is a maintainer's, and a dry run stores nothing", async () => {
    const file = jsonLines([row("a"), row("A."), row("b")]);
    expect((await team.agent.http("POST R/learnings/import", file)).status).toBe(403);
    const { body } = await team.maintainer.http("POST R/learnings/import?dry_run", file);
    expect(body).toMatchObject({ added: 2, duplicates: 1, dry_run: true });
    expect(await listed()).toEqual([]);
  });
});
