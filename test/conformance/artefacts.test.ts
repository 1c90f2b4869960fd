import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { Ajv2020 } from "ajv/dist/2020.js";
import { beforeAll, describe, expect, test } from "vitest";
import * as z from "zod";
import { artefactVerdict } from "../../src/api/artefacts.ts";
import { Checkout } from "../support/checkout.ts";
import { runCli } from "../support/cli.ts";
import { sharedJson, sharedPath } from "../support/contracts.ts";
import { createTeam, type Team } from "../support/team.ts";

const cases: { file: string; schema: string; ok: boolean; why: string }[] = sharedJson(
  "cases/artefacts/cases.json",
);
const contentOf = (file: string) => readFileSync(sharedPath(`cases/artefacts/${file}`), "utf8");
const isVerdict = new Ajv2020().compile(z.toJSONSchema(artefactVerdict));

let team: Team;
beforeAll(async () => {
  team = await createTeam();
});

async function check(body: object) {
  const answer = await team.agent.http("POST /v1/artefacts/check", body);
  expect(answer.status).toBe(200);
  expect(isVerdict(answer.body)).toBe(true);
  return answer.body;
}

describe("the model-labelled cases", () => {
  test.each(cases)("$file: $why", async ({ file, schema, ok }) => {
    const verdict = await check({ content: contentOf(file), filename: file });
    expect(verdict).toMatchObject({ ok, schema_name: schema });
  });
});

const planning: { name: string; path: string; right: string; content: string }[] = sharedJson(
  "cases/planning/cases.json",
);

test("doctor gives the same verdicts on those cases, and the right ones on other tools' files", async () => {
  const files = [
    ...cases.map(({ file, ok }) => {
      return { path: file.replace(/^(\d+).*-/, "M$1-"), content: contentOf(file), ok };
    }),
    ...planning.map(({ path, content, right }, at) => {
      return { path: `${at}/${path}`, content, ok: { ok: true, refused: false }[right] };
    }),
  ];
  const { root: cwd } = Checkout.create(
    Object.fromEntries(files.map((it) => [it.path, it.content])),
  );
  const run = await runCli(["doctor", "--json"], { cwd });
  const verdicts = new Map(run.json().files.map(({ path, ok }) => [path, ok]));
  expect(files.map(({ path }) => [path, verdicts.get(path)])).toEqual(
    files.map(({ path, ok }) => [path, ok]),
  );
  expect(run.code).toBe(1);
});

describe("the schema that the contract prints", () => {
  const contract = readFileSync(sharedPath("contracts/output-schemas.txt"), "utf8");
  const schema = runInNewContext(`(${/^\{$.*?^\}$/ms.exec(contract)?.[0]})`);

  test.each([
    ["01-clean-VERIFICATION.md", []],
    ["40-object-object-heading-VERIFICATION.md", ["block-heading-forbidden"]],
    ["43-sum-mismatch-VERIFICATION.md", ["invariant"]],
    ["44-unknown-status-VERIFICATION.md", ["block-field-enum"]],
    ["45-missing-evidence-VERIFICATION.md", ["block-field-missing"]],
    ["39-unclosed-frontmatter-VERIFICATION.md", ["frontmatter-parse-error"]],
  ])("works unchanged on %s", async (file, codes) => {
    const { violations } = await check({ content: contentOf(file), schema });
    expect(violations.map(({ code }: { code: string }) => code)).toEqual(codes);
  });
});

test("a real GSD project's files pass", async () => {
  const { files } = (
    await runCli(["doctor", "--json", "."], { cwd: sharedPath("data/gsd") })
  ).json();
  expect(files).toHaveLength(31);
  for (const file of files) {
    expect(file).toMatchObject({ ok: true, schema_name: expect.stringMatching(/^gsd-/) });
  }
});
