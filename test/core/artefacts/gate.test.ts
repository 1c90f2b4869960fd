import { expect, test } from "vitest";
import { checkChangedArtefacts } from "../../../src/core/artefacts/gate.ts";
import { diffTrees } from "../../../src/core/git/files.ts";
import { Checkout, type Files } from "../../support/checkout.ts";
import { edit, verification } from "./reports.ts";

const TRUE = verification();
const FALSE = edit(TRUE, " Pass\n", " Fail\n");
const CITED = { "test/rule-1.test.ts": "", "test/rule-2.test.ts": "" };
const SCHEMA = ".proofhouse/schemas/note.yaml";
const LAX = "name: note\nfiles: [notes/*.md]\n";
const STRICT = `${LAX}frontmatter: {required: [owner]}\n`;

function judge(base: Files, change: Files, lacking: string[] = []) {
  const checkout = Checkout.create({ ...CITED, ...base });
  const baseTree = checkout.tree();
  checkout.commit(change);
  const tree = checkout.tree();
  const objects = checkout.reader({
    without: lacking.map((path) => checkout.git("rev-parse", `HEAD:${path}`)),
  });
  const changed = diffTrees(objects, baseTree, tree)?.map(({ path }) => path);
  return {
    ...checkChangedArtefacts(objects, { tree, baseTree, changed }),
    missing: objects.missing.size,
  };
}

test.each<[string, Files, Files, string, string]>([
  ["a true report", {}, { "M1-VERIFICATION.md": TRUE }, "pass", "1 changed artefact"],
  [
    "a false report",
    {},
    { "a/M1-VERIFICATION.md": FALSE },
    "fail",
    "a/M1-VERIFICATION.md has 3 violations",
  ],
  ["old drift elsewhere", { "M1-VERIFICATION.md": FALSE }, { "a.ts": "" }, "pass", "0 changed"],
  [
    "a deleted report",
    { "M1-VERIFICATION.md": FALSE },
    { "M1-VERIFICATION.md": null },
    "pass",
    "0 changed",
  ],
  ["a breach of a new schema", {}, { [SCHEMA]: STRICT, "notes/a.md": "a" }, "fail", '"note"'],
  [
    "a weakened schema",
    { [SCHEMA]: STRICT },
    { [SCHEMA]: LAX, "notes/a.md": "a" },
    "fail",
    "the base's",
  ],
  [
    "a deleted schema",
    { [SCHEMA]: STRICT },
    { [SCHEMA]: null, "notes/a.md": "a" },
    "fail",
    "the base's",
  ],
  [
    "a replaced built-in schema",
    {},
    { [SCHEMA]: "name: verification", "M1-VERIFICATION.md": FALSE },
    "fail",
    "the base's",
  ],
  ["a schema changed on its own", { [SCHEMA]: STRICT }, { [SCHEMA]: LAX }, "pass", "also alters"],
  ["a broken schema", {}, { [SCHEMA]: "name: [" }, "fail", SCHEMA],
  [
    "a mended schema",
    { [SCHEMA]: "name: [" },
    { [SCHEMA]: LAX, "notes/a.md": "a" },
    "pass",
    "1 changed",
  ],
  [
    "a report that is not text",
    {},
    { "M1-VERIFICATION.md": Buffer.from(TRUE, "utf16le") },
    "fail",
    "UTF-8",
  ],
])("%s", (_, base, change, status, reason) => {
  expect(judge(base, change)).toMatchObject({ status, reason: expect.stringContaining(reason) });
});

const citing = (evidence: string) => edit(TRUE, "test/rule-1.test.ts", evidence);

test("evidence may cite whatever is in the snapshot, or is ignored by it", () => {
  const files = {
    ".gitignore": "coverage/\r\n",
    "web/.gitignore": "*.log\n",
    "web/src/__tests__/cart.test.ts": "",
  };
  const evidence = "web/src/__tests__/cart.test.ts:4, cart.test.ts, coverage/a.html, web/run.log";
  expect(judge(files, { "M1-VERIFICATION.md": citing(evidence) }).status).toBe("pass");
});

test("evidence that cites a file which is not there fails, unless the report only moved", () => {
  const report = citing("`npm test -- test/ghost.test.ts` passes");
  expect(judge({}, { "M1-VERIFICATION.md": report })).toMatchObject({
    status: "fail",
    reason: expect.stringContaining('cites "test/ghost.test.ts"'),
  });
  const moved = { "M1-VERIFICATION.md": null, "archive/M1-VERIFICATION.md": report };
  expect(judge({ "M1-VERIFICATION.md": report }, moved).status).toBe("pass");
});

test("a path is not missing while .gitignore cannot be read", () => {
  const change = { "M1-VERIFICATION.md": citing("out/run.log") };
  expect(judge({ ".gitignore": "out" }, change, [".gitignore"]).status).toBe("unknown");
});

test("it asks for every artefact that it lacks, and for no other file", () => {
  const change = { "M1-VERIFICATION.md": TRUE, "M2-VERIFICATION.md": FALSE, "a.ts": "secret" };
  expect(judge({}, change, Object.keys(change))).toMatchObject({ status: "unknown", missing: 2 });
});

test("a schema that cannot be read is never a pass", () => {
  expect(judge({ [SCHEMA]: STRICT }, { "notes/a.md": "a" }, [SCHEMA]).status).toBe("unknown");
});

test("when the change is unknown, every artefact is checked", () => {
  const checkout = Checkout.create({ "old/M1-VERIFICATION.md": FALSE });
  expect(checkChangedArtefacts(checkout.reader(), { tree: checkout.tree() }).status).toBe("fail");
});
