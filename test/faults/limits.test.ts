// Each limit of the design, on both sides, in a service that dies if its heap passes a Worker's.

import { afterAll, beforeAll, expect, test } from "vitest";
import { MAX_ARTEFACT_BYTES } from "../../src/core/artefacts/limits.ts";
import { MAX_GATES, MAX_MODEL_PATTERNS } from "../../src/core/gates/model.ts";
import { objectId } from "../../src/core/git/object.ts";
import { MAX_IMPORT_ROWS } from "../../src/core/learnings/limits.ts";
import {
  MAX_BLOB_BYTES,
  MAX_JSON_BYTES,
  MAX_NESTING,
  MAX_SNAPSHOT_FILES,
} from "../../src/core/limits.ts";
import { MAX_GRAPH_NODES } from "../../src/core/runs/limits.ts";
import { Service } from "../support/service.ts";
import { createTeam, type Member } from "../support/team.ts";
import { Trees } from "../support/trees.ts";

const LEDGER_ROWS = 100_000;
const MODEL =
  "version: 1\ngates: [{ id: test, runs: 'true' }]\nclasses: [{ id: code, paths: ['**/*.ts'], gates: [test] }]\n";

let service: Service;
let member: Member;
beforeAll(async () => {
  service = await Service.start({ MINIFLARE_WORKERD_V8_FLAGS: "--max-old-space-size=128" });
  member = (await createTeam({ url: service.url })).maintainer;
});
afterAll(async () => {
  await service.kill();
  expect(service.output).not.toMatch(/out of memory|crash|"level":"error"/i);
});

const range = (length) => Array.from({ length }, (_, at) => at);

async function commitOf(trees, tree) {
  const data = Buffer.from(`tree ${tree}\n\nLimits`);
  const commit = { id: objectId("commit", data), type: "commit", data };
  await member.client.upload(
    [...trees.objects].map(([id, object]) => ({ id, ...object })).concat(commit),
  );
  return commit.id;
}

async function commitFiles(files) {
  const trees = new Trees();
  return commitOf(trees, trees.write(Object.entries(files)));
}

const verdictOn = (commit) => member.http(`POST R/completion?commit=${commit}`, {});

function research(source) {
  return {
    research: {
      version: 1,
      kind: "open-questions",
      findings: [{ gap: "Q1", answer: "The last line", sources: [source] }],
    },
    state: { analysis: { openQuestions: ["What ends it?"] } },
  };
}

const LAST = "this is the last line";
const endingInLast = (bytes) =>
  `${"word ".repeat(bytes)}`.slice(0, bytes - LAST.length - 1).concat(" ", LAST);

test("a JSON body", async () => {
  const base = { ...research({ label: "evidence", ref: "doc", quote: LAST }) };
  const bodyOf = (bytes) => {
    const overhead = JSON.stringify({
      ...base,
      context: { documents: [{ id: "doc", text: "" }] },
    }).length;
    return {
      ...base,
      context: { documents: [{ id: "doc", text: endingInLast(bytes - overhead) }] },
    };
  };
  expect((await member.http("POST /v1/research/check", bodyOf(MAX_JSON_BYTES))).body.verdict).toBe(
    "proceed",
  );
  expect((await member.http("POST /v1/research/check", bodyOf(MAX_JSON_BYTES + 1))).status).toBe(
    413,
  );
});

test("an artefact, and its nesting", async () => {
  const check = (content) =>
    member.http("POST /v1/artefacts/check", { content, schema: { name: "any" } });
  const prose = (bytes) =>
    "A line of a report, with **some** `marks` in it, and so on.\n\n"
      .repeat(bytes / 50)
      .slice(0, bytes);
  expect((await check(prose(MAX_ARTEFACT_BYTES))).body.ok).toBe(true);
  expect((await check(prose(MAX_ARTEFACT_BYTES + 1))).status).toBe(413);

  const schema = { name: "any", frontmatter: { required: ["a"] } };
  const nested = (depth) => `---\na: ${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}\n---\n`;
  const isOk = async (depth) =>
    (await member.http("POST /v1/artefacts/check", { content: nested(depth), schema })).body.ok;
  expect([await isOk(MAX_NESTING), await isOk(MAX_NESTING + 1)]).toEqual([true, false]);
});

test("a snapshot", async () => {
  async function verdictWith(files) {
    const trees = new Trees();
    const id = trees.add("blob", new Uint8Array());
    const folder = (at, size) =>
      trees.folder(range(size).map((n) => ({ name: `file-${at}-${n}.ts`, mode: "100644", id })));
    const folders = range(Math.ceil((files - 1) / 500)).map((at) => ({
      name: `folder-${at}`,
      mode: "40000",
      id: folder(at, Math.min(500, files - 1 - at * 500)),
    }));
    const model = { name: ".proofhouse", mode: "40000", id: trees.write([["gates.yaml", MODEL]]) };
    return verdictOn(await commitOf(trees, trees.folder([...folders, model])));
  }
  expect((await verdictWith(MAX_SNAPSHOT_FILES)).body.unverified).toEqual(["test"]);
  expect((await verdictWith(MAX_SNAPSHOT_FILES + 1)).body.code).toBe("snapshot-too-large");
});

test("a readable file", async () => {
  const commit = await commitFiles({
    fits: endingInLast(MAX_BLOB_BYTES),
    over: endingInLast(MAX_BLOB_BYTES + 1),
  });
  async function codeFor(file) {
    const { body } = await member.http("POST R/research/check", {
      ...research({ label: "repo", file, line: 1, quote: LAST }),
      commit,
    });
    return body.gaps[0].sources[0].code;
  }
  expect([await codeFor("fits"), await codeFor("over")]).toEqual(["verified", "unavailable"]);
});

test("a model", async () => {
  async function verdictWith(gateCount, patterns) {
    const gates = range(gateCount).map((at) => ({ id: `g${at}`, runs: "true" }));
    const classes = range(patterns / 10).map((at) => ({
      id: `c${at}`,
      paths: range(10).map((n) => `p${at}/**/*.x${n}`),
      gates: [`g${at % gateCount}`],
    }));
    if (patterns % 10) classes[0].paths.push("one-more");
    const files = Object.fromEntries(
      range(2000).map((at) => [`p${at % 500}/src/f${at}.x${at % 10}`, ""]),
    );
    const model = JSON.stringify({ version: 1, gates, classes });
    return (await verdictOn(await commitFiles({ ...files, ".proofhouse/gates.yaml": model }))).body;
  }
  expect((await verdictWith(MAX_GATES, MAX_MODEL_PATTERNS)).unverified).toHaveLength(MAX_GATES);
  for (const [gates, patterns, limit] of [
    [MAX_GATES + 1, MAX_MODEL_PATTERNS, MAX_GATES],
    [MAX_GATES, MAX_MODEL_PATTERNS + 1, MAX_MODEL_PATTERNS],
  ]) {
    const { finishable, findings } = await verdictWith(gates, patterns);
    expect([finishable, findings.join()]).toEqual([false, expect.stringContaining(String(limit))]);
  }
});

test("a graph", async () => {
  async function isOk(count) {
    const nodes = range(count).map((at) => [
      `n${at}`,
      { type: "set", assign: [{ path: `v${at}`, value: at }] },
    ]);
    const edges = range(count - 1).map((at) => ({ from: `n${at}`, to: `n${at + 1}` }));
    const limits = { maxSteps: count, maxNodeRuns: count };
    const graph = {
      schemaVersion: 2,
      name: "long",
      entry: "n0",
      nodes: Object.fromEntries(nodes),
      edges,
      limits,
    };
    return (await member.http("POST /v1/graphs/check", { graph })).body.ok;
  }
  expect([await isOk(MAX_GRAPH_NODES), await isOk(MAX_GRAPH_NODES + 1)]).toEqual([true, false]);
});

test("the ledger", { timeout: 600_000 }, async () => {
  const row = (n) => ({
    v: "1.0.0",
    ts: "2026-01-01T00:00:00Z",
    repo_slug: "r",
    kind: "fact",
    scope: `m${n % 300}/**`,
    statement: `Module m${n % 300} keeps rule r${n} in its cache`,
  });
  const load = (first, rows) =>
    member.http(
      "POST R/learnings/import",
      range(rows)
        .map((at) => JSON.stringify(row(first + at)))
        .join("\n"),
    );
  expect((await load(0, MAX_IMPORT_ROWS + 1)).status).toBe(413);
  for (let first = 0; first < LEDGER_ROWS; first += MAX_IMPORT_ROWS) {
    expect((await load(first, MAX_IMPORT_ROWS)).body.added).toBe(MAX_IMPORT_ROWS);
  }
  const { rows } = await member.client.briefLearnings({
    body: { task: "the cache and rule r99999" },
  });
  expect(rows[0].statement).toContain("r99999");
  expect((await member.http("GET R/learnings/export")).body.trimEnd().split("\n")).toHaveLength(
    LEDGER_ROWS,
  );
});
