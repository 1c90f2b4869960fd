import { execSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { MAX_ARTEFACT_BYTES } from "../../src/core/artefacts/limits.ts";
import { edit, exampleOf, verification } from "../core/artefacts/reports.ts";
import { Checkout, tempFolder } from "../support/checkout.ts";
import { runCli } from "../support/cli.ts";
import { createTeam, type Team } from "../support/team.ts";

const TRUE = verification();
const FALSE = edit(TRUE, "passed: 2", "passed: 3");
const NOTE = "name: note\nfiles: [notes/*.md]\nfrontmatter:\n  required: [owner]\n";

describe("over HTTP", () => {
  let team: Team;
  beforeAll(async () => {
    team = await createTeam();
  });
  const check = (body: object) => team.reader.http("POST /v1/artefacts/check", body);

  test("the schemas come in pages, and each can be read and sent back", async () => {
    const { client } = team.reader;
    const first = await client.listArtefactSchemas({ query: { limit: 5 } });
    const rest = await client.listArtefactSchemas({ query: { cursor: first.next_cursor ?? "" } });
    expect([first.items.length, rest.items.length, rest.next_cursor]).toEqual([5, 7, null]);

    for (const { name } of [...first.items, ...rest.items]) {
      const { body: schema } = await team.reader.http(`GET /v1/artefacts/schemas/${name}`);
      expect((await check({ content: exampleOf(name), schema })).body.ok).toBe(true);
    }
    expect((await team.reader.http("GET /v1/artefacts/schemas/constructor")).status).toBe(404);
  });

  test("the service and the offline CLI give the same prompt and verdict", async () => {
    const prompt = await team.reader.http("GET /v1/artefacts/schemas/plan/prompt");
    expect(prompt.headers.get("content-type")).toContain("text/markdown");
    expect((await runCli(["output-lint", "prompt", "-s", "plan"])).stdout).toBe(prompt.body);

    const verdict = await check({ content: FALSE, filename: "C:\\work\\M1-VERIFICATION.md" });
    const args = ["output-lint", "check", "-f", "-", "-s", "verification"];
    expect(verdict).toMatchObject({ status: 200, body: { ok: false } });
    expect((await runCli(args, { input: FALSE })).json()).toEqual(verdict.body);
  });

  test.each([
    [{}, ["/schema"]],
    [{ filename: "README.md" }, ["/schema"]],
    [{ schema: "nope" }, ["/schema"]],
    [{ schema: 5 }, ["/schema"]],
    [{ schema: { name: "a", bdy: {}, files: [""] } }, ["/schema/files/0", "/schema/bdy"]],
  ])("%j is invalid at %j", async (body, pointers) => {
    const answer = await check({ content: "", ...body });
    expect(answer).toMatchObject({
      status: 422,
      body: { errors: pointers.map((pointer) => ({ pointer })) },
    });
  });

  test("a file at the limit is checked, and a larger one refused", async () => {
    const content = `${TRUE}\n`.padEnd(MAX_ARTEFACT_BYTES, "a");
    expect((await check({ content, schema: "verification" })).body.ok).toBe(true);
    expect((await check({ content: `${content}a`, schema: "verification" })).status).toBe(413);
  });

  test("a costly pattern is stopped inside the Worker too", async () => {
    const schema = { name: "a", body: { patterns: [{ pattern: "(?:a|x{200})*b|a", max: 1e6 }] } };
    const answer = await check({ content: "a".repeat(100_000), schema });
    expect(answer).toMatchObject({ status: 413, body: { code: "pattern-too-costly" } });
  });
});

describe("output-lint", () => {
  const checkout = Checkout.create({
    ".proofhouse/schemas/note.yaml": NOTE,
    "M1-VERIFICATION.md": FALSE,
    "M2-VERIFICATION.md": TRUE,
    "notes/a.md": "# A",
  });
  const lint = (args: string, cwd = checkout.root) =>
    runCli(["output-lint", ...args.split(" ")], { cwd });

  test.each([
    ["check --file M1-VERIFICATION.md", 0, '"ok": false'],
    ["check --file M1-VERIFICATION.md --enforce --text", 1, "M1-VERIFICATION.md:6 [invariant]"],
    ["check -f M2-VERIFICATION.md --enforce --format text", 0, "OK [verification]"],
    ["check -f M3-VERIFICATION.md --enforce", 1, "file-missing"],
    ["check -f M2-VERIFICATION.md -s .proofhouse/schemas/note.yaml", 0, "frontmatter.owner"],
    ["check -f README.md", 2, "pass --schema"],
    ["check -f notes -s note", 2, "it is a folder"],
    ["prompt --schema nope", 2, "note, verification"],
    ["list --text", 0, "notes/*.md"],
  ])("%s exits %i", async (args, code, text) => {
    const run = await lint(args);
    expect(run.stdout + run.stderr).toContain(text);
    expect(run.code).toBe(code);
  });

  test("a repository's schemas apply from any of its folders", async () => {
    const cwd = join(checkout.root, "notes");
    expect((await lint("check -f a.md", cwd)).json()).toMatchObject({
      ok: false,
      schema_name: "note",
    });
    expect((await lint("list", cwd)).json()).toHaveLength(13);
  });

  test("a schema in JavaScript is refused with a command that converts it", async () => {
    const { root } = Checkout.create({
      ".proofhouse/schemas/old.cjs": "module.exports = { name: 'old' };",
    });
    const refused = await lint("list", root);
    expect(refused.code).toBe(2);
    execSync(refused.stderr.replace(/.*once: /, ""), { cwd: root });
    expect((await lint("list", root)).json()[0].name).toBe("old");
  });
});

describe("doctor", () => {
  const AWKWARD = "a, b: 100%/M1-VERIFICATION.md";
  const checkout = Checkout.create({
    ".gitignore": "ignored/",
    [AWKWARD]: FALSE,
    "good/M2-VERIFICATION.md": TRUE,
    "good/M3-VERIFICATION.md": FALSE,
  });
  checkout.write({
    "good/M3-VERIFICATION.md": null,
    "good/S001-PLAN.md": exampleOf("plan"),
    "ignored/M4-VERIFICATION.md": Buffer.from(`\uFEFF${TRUE}`, "utf16le"),
  });
  const doctor = (...args: string[]) =>
    runCli(["doctor", ...args], { cwd: join(checkout.root, "good") });

  test("checks the whole repository, less ignored and deleted files", async () => {
    const run = await doctor("--json");
    expect(run.code).toBe(1);
    expect(run.json()).toMatchObject({
      ok: false,
      checked: 3,
      drifted: 1,
      files: [
        { path: AWKWARD, ok: false },
        { path: "good/M2-VERIFICATION.md" },
        { schema_name: "plan" },
      ],
    });
  });

  test("checks the paths that it is given, once each", async () => {
    const run = await doctor(".", "S001-PLAN.md", "../.gitignore");
    expect(run).toMatchObject({ code: 0, stdout: "Checked 2 artefacts: none with violations.\n" });
    expect(await doctor("nowhere")).toMatchObject({ code: 2 });
  });

  test("a file that cannot be read is drift", async () => {
    const { files } = (await doctor("../ignored", "--json")).json();
    expect(files).toMatchObject([{ violations: [{ code: "file-unreadable" }] }]);
  });

  test("writes GitHub annotations", async () => {
    const [first] = (await doctor("--format", "github")).stdout.split("\n");
    const place = "file=a%2C b%3A 100%25/M1-VERIFICATION.md,line=6";
    expect(first).toMatch(
      new RegExp(`^::error ${place},title=verification%3A invariant::passed .*%0A`),
    );
  });

  test("writes SARIF", async () => {
    const physicalLocation = {
      artifactLocation: { uri: "a%2C%20b%3A%20100%25/M1-VERIFICATION.md" },
      region: { startLine: 6 },
    };
    const results = [{ ruleId: "invariant", level: "error", locations: [{ physicalLocation }] }];
    const tool = { driver: { name: "proofhouse", rules: [{ id: "invariant" }] } };
    expect((await doctor("--format", "sarif")).json()).toMatchObject({
      version: "2.1.0",
      runs: [{ tool, results }],
    });
  });

  test("works outside any repository", async () => {
    const folder = new Checkout(tempFolder());
    folder.write({ ".gsd/milestones/M1/M1-VALIDATION.md": exampleOf("gsd-validation") });
    const run = await runCli(["doctor", "--json"], {
      cwd: join(folder.root, ".gsd/milestones/M1"),
    });
    expect(run.json().files).toMatchObject([
      { path: "M1-VALIDATION.md", ok: true, schema_name: "gsd-validation" },
    ]);
  });

  test("a broken schema stops it, with the line", async () => {
    const { root: cwd } = Checkout.create({
      ".proofhouse/schemas/note.yaml": `${NOTE}  typo: 1\n`,
    });
    expect(await runCli(["doctor"], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("line 5"),
    });
  });
});
