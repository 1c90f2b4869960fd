import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { startEmbedder } from "../../../support/embedder.ts";
import { createTeam } from "../../../support/team.ts";

const SOON = { timeout: 20_000 };
const TOPICS = [/money|prices|amounts/i, /barrel|re-export/i];

/** Texts on one topic point one way, and any other text a way of its own. */
function embed(text: string): number[] {
  const seed = String(TOPICS.find((topic) => topic.test(text)) ?? text);
  return [...createHash("shake256", { outputLength: 256 }).update(seed).digest()].map(
    (n) => n - 127.5,
  );
}

async function setUp(settings: object) {
  const team = await createTeam();
  const { client } = team.maintainer;
  const add = (statement: string, kind = "fact") =>
    client.addLearning({ body: { kind, statement } });
  const money = await add("Money is kept in integer cents");
  await add("The sidebar is lazy");
  await client.updateSettings({ body: { embedding: { ...settings, api_key: "sesame" } } });
  const about = async (task: string) =>
    (await client.briefLearnings({ body: { task, only: "relevant" } })).rows.map(({ id }) => id);
  await expect.poll(() => about("Fix how prices round"), SOON).toEqual([money.id]);
  return { client, add, about, money };
}

test("meaning finds near-duplicates and repeated findings that share no words", async () => {
  using provider = await startEmbedder(embed);
  const { client, add, about } = await setUp(provider.settings);
  expect(provider.key).toBe("Bearer sesame");
  expect(JSON.stringify(await client.getSettings())).not.toContain("sesame");

  await add("Amounts use whole minor units");
  const barrels = await add("Do not suggest barrel files", "rejected-preference");
  const body = { findings: ["Re-export these from one index", "Rename it"] };
  const marks = async () =>
    (await client.screenFindings({ body })).findings.map((f) => f.rejected_by);
  await expect.poll(marks, SOON).toEqual([barrels.id, null]);
  expect(await about("Fix how prices round")).toHaveLength(1);
  const { audit } = await client.learningStats({ query: { audit: true } });
  expect(audit?.near_duplicates.map((group) => group.length)).toEqual([2]);
});

test("while the provider fails or hangs, words rank, and its rows catch up afterwards", async () => {
  using provider = await startEmbedder(embed);
  const { add, about, money } = await setUp(provider.settings);
  provider.mode = "failing";
  const barrels = await add("Barrel files slow the bundler");
  expect(await about("Fix how prices round")).toEqual([]);
  expect(await about("Count the cents")).toEqual([money.id]);

  provider.mode = "up";
  await expect.poll(() => about("Re-export it"), SOON).toEqual([barrels.id]);
  provider.mode = "hanging";
  expect(await about("Count the cents")).toEqual([money.id]);
});
