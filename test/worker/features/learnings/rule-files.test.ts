import { expect, test } from "vitest";
import { createTeam } from "../../../support/team.ts";

async function setUp() {
  const team = await createTeam();
  const { client } = team.maintainer;
  async function load(texts: Record<string, string>, complete = false, dry_run = false) {
    const files = Object.entries(texts).map(([file, text]) => ({ file, text }));
    return (await client.importRuleFiles({ query: { dry_run }, body: { files, complete } })).files;
  }
  const active = async () => (await client.listLearnings()).items;
  const statements = async () => (await active()).map(({ row }) => row?.statement).sort();
  return { team, client, load, active, statements };
}

test("a changed file supersedes and retracts its earlier rows, and leaves the others", async () => {
  const { client, load, statements } = await setUp();
  await client.addLearning({ body: { kind: "convention", statement: "Typed by hand" } });
  const before = {
    "AGENTS.md": "- Use zod\n- Sessions expire after 30 minutes\n- Deploy on Fridays\n",
  };
  const after = { "AGENTS.md": "- Use zod\n- Sessions expire after 60 minutes\n" };
  await load(before);
  const counts = [{ added: 1, duplicates: 1, superseded: 1, retracted: 1 }];
  expect(await load(after, false, true)).toMatchObject(counts);
  expect(await load(after)).toMatchObject(counts);
  expect(await statements()).toEqual([
    "Sessions expire after 60 minutes",
    "Typed by hand",
    "Use zod",
  ]);
  expect(await load(after)).toMatchObject([{ added: 0, superseded: 0, retracted: 0 }]);

  await load(before);
  expect(await statements()).toEqual([
    "Deploy on Fridays",
    "Sessions expire after 30 minutes",
    "Typed by hand",
    "Use zod",
  ]);
});

test("a row stays while any file holds it, and one that a person retracted stays out", async () => {
  const { client, load, active, statements } = await setUp();
  await load({ "AGENTS.md": "- Use zod\n- Use tabs\n", "CLAUDE.md": "- Use zod\n" });
  const tabs = (await active()).find(({ row }) => row?.statement === "Use tabs");
  await client.retractLearning({ params: { id: tabs?.id ?? "" } });
  expect(await load({ "AGENTS.md": "- Use tabs\n" })).toMatchObject([
    { withdrawn: 1, retracted: 0 },
  ]);
  expect(await statements()).toEqual(["Use zod"]);
  await load({ "AGENTS.md": "" }, true);
  expect(await statements()).toEqual([]);
});

test("a rule that an agent recorded first still reaches the reviewer", async () => {
  const { team, client, load } = await setUp();
  await team.agent.client.addLearning({ body: { kind: "convention", statement: "Use zod" } });
  await load({ "AGENTS.md": "- Use zod\n" });
  expect((await client.briefLearnings({ body: { reviewer: true } })).rows).toHaveLength(1);
});
