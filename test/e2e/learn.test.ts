import { existsSync, lstatSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { Checkout, tempFolder } from "../support/checkout.ts";
import { FAKE_GITHUB_TOKEN, jsonLines, parseLines, row } from "../support/ledger.ts";
import { createTeam } from "../support/team.ts";

const SESSION =
  "import { store } from './store.ts';\n\nconst token = KeychainStore.read('token');\n";
const FILES = { "src/auth/session.ts": SESSION, "docs/guide.md": "# Guide\n" };

async function setUp(files = {}) {
  const [team, checkout] = [await createTeam(), Checkout.create({ ...FILES, ...files })];
  const as =
    (member) =>
    (...args: string[]) =>
      member.cli(checkout, ["learn", ...args]);
  return {
    team,
    checkout,
    agent: as(team.agent),
    maintainer: as(team.maintainer),
    reader: as(team.reader),
  };
}

test("a cited learning is fresh, moved or stale, for each snapshot by itself", async () => {
  const { team, checkout, agent, maintainer } = await setUp();
  const args = [
    "learn",
    "add",
    "Tokens go through KeychainStore",
    "--kind",
    "fact",
    "--cite",
    "auth/session.ts:3",
  ];
  const added = await team.agent.cli(checkout, args, { cwd: join(checkout.root, "src") });
  expect(added).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Added lrn_/) });
  const brief = async (...flags: string[]) =>
    (await maintainer("brief", "--json", ...flags)).json();

  expect((await brief()).rows).toMatchObject([{ freshness: "fresh" }]);
  expect((await team.reader.client.briefLearnings()).rows).toMatchObject([
    { freshness: "unchecked" },
  ]);

  checkout.write({ "src/auth/session.ts": "// A note.\r\n".repeat(10) + SESSION });
  expect((await brief()).rows).toMatchObject([{ freshness: "moved", citations: [{ line: 13 }] }]);

  checkout.write({ "src/auth/session.ts": SESSION.replace("KeychainStore", "Cookies") });
  expect(await brief()).toMatchObject({ rows: [], omitted: 0, stale: [{ freshness: "stale" }] });
  expect((await brief("--commit", "HEAD")).rows).toMatchObject([{ freshness: "fresh" }]);

  checkout.write({ "src/auth/session.ts": null });
  expect((await agent("brief")).stderr).toContain("src/auth/session.ts:3. The file is gone.");
});

test("a citation that does not hold adds nothing", async () => {
  const { team, checkout, agent } = await setUp();
  const commit = checkout.git("rev-parse", "HEAD");
  const cite = (citation: object, headers = {}) =>
    team.agent.http(
      "POST R/learnings",
      {
        kind: "fact",
        statement: "x",
        commit,
        citations: [{ file: "src/auth/session.ts", line: 3, ...citation }],
      },
      headers,
    );
  const quote = "KeychainStore.read('token')";
  expect((await cite({ quote })).body.code).toBe("objects-missing");
  expect((await cite({ quote }, { "proofhouse-lacks-objects": "true" })).status).toBe(503);

  await team.agent.uploadAll(checkout);
  for (const [citation, code] of [
    [{ quote: "KeychainStore.write('token')" }, "quote_not_found"],
    [{ quote, line: 30 }, "wrong_line"],
    [{ quote, file: "../session.ts" }, "path_unsafe"],
  ]) {
    expect((await cite(citation)).body.errors).toMatchObject([
      { pointer: "/citations/0", detail: expect.stringContaining(code) },
    ]);
  }
  for (const place of ["src/auth/session.ts:2", "src/auth/session.ts:4", "nothing.ts:1", "docs"]) {
    expect((await agent("add", "x", "--kind", "fact", "--cite", place)).code).toBe(2);
  }
  expect((await team.reader.client.learningStats()).total).toBe(0);
});

test("stale rows do not crowd out those that hold", async () => {
  const { team, checkout } = await setUp();
  await team.agent.uploadAll(checkout);
  const citations = [{ file: "docs/guide.md", line: 1, quote: "# Guide" }];
  const add = (statement: string, fields = {}) =>
    team.agent.client.addLearning({ body: { kind: "fact", statement, ...fields } });
  await add("Still true");
  const tree = checkout.tree();
  await Promise.all(Array.from({ length: 60 }, (_, n) => add(`Guide ${n}`, { citations, tree })));

  const commit = checkout.commit({ "docs/guide.md": null });
  await team.agent.uploadAll(checkout);
  const brief = await team.reader.client.briefLearnings({
    body: { commit, task: "guide", limit: 1 },
  });
  expect([brief.rows[0]?.statement, brief.stale.length, brief.omitted]).toEqual([
    "Still true",
    60,
    0,
  ]);
});

test("the brief's paths are the branch's change unless given", async () => {
  const { checkout, agent, reader } = await setUp();
  await agent("add", "Auth rule", "--kind", "convention", "--scope", "src/auth");
  await agent("add", "Docs rule", "--kind", "convention", "--scope", "docs/*.md");
  const scopes = async (...flags: string[]) =>
    (await reader("brief", "--json", ...flags)).json().rows.map(({ scope }) => scope);

  expect(await scopes()).toHaveLength(2);
  checkout.git("switch", "--create", "work");
  checkout.commit({ "src/auth/new.ts": "" });
  expect(await scopes()).toEqual(["src/auth"]);
  expect(await scopes("--path", "docs")).toEqual(["docs/*.md"]);
  checkout.write({ "docs/new.md": "" });
  expect(await scopes()).toHaveLength(2);
});

test("the current task is a new row's source, and what the brief ranks by", async () => {
  const { team, checkout, agent } = await setUp();
  await agent("add", "Invoices are immutable", "--kind", "fact");
  await team.agent.cli(checkout, ["task", "start", "Export the invoices"]);
  await agent("add", "Use pnpm", "--kind", "convention");

  const [{ id }] = (await team.reader.client.listTasks()).items;
  const { items } = await team.reader.client.listLearnings();
  expect(items.map((item) => item.row?.source_task)).toEqual([id, null]);
  expect((await agent("brief", "--limit", "1")).stdout).toContain("Invoices are immutable");
});

test("a proposal is approved, screens a review, and is retracted", async () => {
  const { checkout, agent, maintainer } = await setUp();
  const propose = () =>
    agent("add", "Do not suggest barrel files", "--kind", "rejected-preference", "--json");
  const { id } = (await propose()).json();
  expect((await maintainer("approve", id)).stdout).toBe(`${id} is active.\n`);

  const findings = [
    { issue: "Add a barrel file" },
    { issue: "Add a barrel file", severity: "blocking" },
  ];
  checkout.write({ "review.json": JSON.stringify({ approved: false, findings }) });
  expect((await agent("screen", "review.json")).stdout).toBe(
    `rejected before (${id}): Add a barrel file\nopen: Add a barrel file\n1 of 2 findings marked.\n`,
  );

  await maintainer("retract", id, "--why", "we changed our minds");
  expect((await propose()).code).toBe(1);
  expect((await agent("search", "barrel", "--history")).stdout).toContain(`${id}  retracted`);
  expect((await agent("show", id)).stdout).toContain("we changed our minds");
  expect((await agent("add", `Use ${FAKE_GITHUB_TOKEN}`, "--kind", "fact")).code).toBe(2);
});

test("an audit names stale rows, empty scopes and contradictions", async () => {
  const { checkout, agent } = await setUp();
  await agent("add", "Use lodash", "--kind", "convention", "--cite", "docs/guide.md:1");
  expect(await agent("audit", "--strict")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Never in a brief:\n.*Use lodash\n$/),
  });
  await agent("brief");
  expect((await agent("audit")).stdout).toBe("Nothing found.\n");

  await agent("add", "Never use lodash", "--kind", "convention", "--scope", "src");
  expect((await agent("add", "Lost", "--kind", "fact", "--scope", "auth/*")).stderr).toContain(
    "covers no file",
  );
  checkout.write({ "docs/guide.md": "# Manual\n" });
  const audit = await agent("audit", "--strict", "--json");
  expect(audit.code).toBe(1);
  expect(audit.json()).toMatchObject({
    by_kind: { convention: 2, fact: 1 },
    audit: {
      stale: [{ statement: "Use lodash" }],
      unmatched_scopes: [{ scope: "auth", rows: 1 }],
      contradictions: [{ cue: "negation" }],
    },
  });
});

test("import finds the repository's ledger, takes its good lines and names the bad", async () => {
  const { team, checkout, reader } = await setUp();
  const home = new Checkout(tempFolder());
  const ledgerOf = (slug: string) => `.claude/memory/multi-agent/${slug}/learnings-ledger.jsonl`;
  const run = () =>
    team.maintainer.cli(checkout, ["learn", "import"], { env: { HOME: home.root } });
  home.write({ [ledgerOf("another")]: jsonLines([row("Not ours")]) });
  expect(await run()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("ledgers for: another"),
  });

  const rows = Array.from({ length: 2100 }, (_, n) => row(`Rule ${n}`, { source_task: null }));
  const saved = `\uFEFF\n${jsonLines(rows)}\n{"v":"1.0`.replaceAll("\n", "\r\n");
  home.write({ [ledgerOf(basename(checkout.root).toLowerCase())]: saved });
  const first = await run();
  expect(first.code).toBe(1);
  expect(first.stdout).toContain(
    "2100 added, 1 bad line.\n  line 2103: Not JSON: the row is cut short",
  );
  expect((await run()).stdout).toContain("0 added, 2100 already there");
  expect(parseLines((await reader("export")).stdout)).toEqual(rows);
});

test("rule files are imported and exported, with dry runs, and a round trip adds nothing", async () => {
  const { team, checkout, maintainer } = await setUp({
    "CLAUDE.md": "# Shop\n\n- Use pnpm\n",
    ".cursor/rules/auth.mdc": "\uFEFF---\r\nglobs: src/auth/**\r\n---\r\n- Never log tokens\r\n",
  });
  symlinkSync("CLAUDE.md", join(checkout.root, "AGENTS.md"));
  expect((await maintainer("import", "--rules", "--dry-run")).stdout).toContain(
    "line 4 [src/auth/**] Never log tokens",
  );
  expect((await team.reader.client.learningStats()).total).toBe(0);
  expect((await maintainer("import", "--rules", "--json")).json()).toMatchObject({ added: 2 });

  const nested = join(checkout.root, "src/auth/AGENTS.md");
  expect((await maintainer("export", "--format", "agents", "--dry-run")).stdout).toContain(
    "would create  src/auth/AGENTS.md",
  );
  expect(existsSync(nested)).toBe(false);
  for (const format of ["agents", "claude", "cursor", "copilot"])
    await maintainer("export", "--format", format);
  expect(readFileSync(nested, "utf8")).toContain("- Never log tokens");
  expect(lstatSync(join(checkout.root, "AGENTS.md")).isSymbolicLink()).toBe(true);
  expect((await maintainer("import", "--rules", "--json")).json()).toMatchObject({
    added: 0,
    errors: [],
  });

  const [{ id }] = (await team.reader.client.listLearnings({ query: { q: "tokens" } })).items;
  await maintainer("retract", id);
  await maintainer("export", "--format", "agents");
  expect(existsSync(nested)).toBe(false);
});

test("an export follows no link out of the checkout", async () => {
  const { checkout, maintainer } = await setUp();
  const outside = tempFolder();
  symlinkSync(outside, join(checkout.root, ".claude"));
  await maintainer("add", "Use pnpm", "--kind", "convention");
  expect(await maintainer("export", "--format", "claude")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("outside the checkout"),
  });
  expect(existsSync(join(outside, "rules"))).toBe(false);
});
