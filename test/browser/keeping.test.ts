// Nothing that a person typed, or that another saved, may be lost.

import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { Checkout } from "../support/checkout.ts";
import { Driver, MODEL_PATH } from "../support/gates.ts";
import { createTeam } from "../support/team.ts";
import { FILES, GATES } from "../worker/surfaces/dashboard/shop.ts";
import { press, useBrowser } from "./chromium.ts";

const visit = useBrowser();
const alertOn = (page: Page) => page.getByRole("alert").innerText();

describe("saving the model's settings", () => {
  const MODEL = { provider: "openai-compatible", base_url: "https://one.example/v1", name: "one" };

  async function opened() {
    const team = await createTeam();
    const { client } = team.maintainer;
    await client.updateSettings({ body: { model: { ...MODEL, api_key: "first" } } });
    const page = await visit(team.maintainer, "/settings");
    const field = (name: string) => page.locator(`#model [name="${name}"]`);
    return { client, page, field, save: () => press(page, "Save", "#model") };
  }

  test("keeps what someone else has changed since, and their secret", async () => {
    const { client, page, field, save } = await opened();
    const theirs = { base_url: "https://two.example/v1", name: "two" };
    await client.updateSettings({ body: { model: { ...theirs, api_key: "second" } } });
    await field("model.name").fill("mine");
    await save();
    expect(await alertOn(page)).toContain('Model: It is now "two"');
    await save();
    expect(await client.getSettings()).toMatchObject({
      model: { ...theirs, name: "mine" },
      secrets: ["model.api_key"],
    });
  });

  test("asks before a new provider deletes the key", async () => {
    const { client, page, field, save } = await opened();
    await field("model.provider").selectOption("anthropic");
    await save();
    expect(await alertOn(page)).toContain("would delete a secret");
    expect((await client.getSettings()).secrets).toEqual(["model.api_key"]);
    await page.getByLabel("Delete the saved secret").check();
    await save();
    expect((await client.getSettings()).secrets).toEqual([]);
  });

  test("answers in plain words, and asks again for a key that was not saved", async () => {
    const { page, field, save } = await opened();
    await field("model.api_key").fill("second");
    await field("ceilings.maxCostUsd").fill("a lot");
    await save();
    expect(await alertOn(page)).toContain("Most that one run may cost, in USD: Enter a number");
    expect(await field("model.api_key").getAttribute("required")).not.toBeNull();
  });
});

test("answering one gap keeps the other's text, and the task goes on waiting", async () => {
  const team = await createTeam();
  const params = { id: await new Driver(team.agent, Checkout.create(FILES)).start() };
  const state = { analysis: { openQuestions: ["Which colour?", "Which size?"] } };
  await team.maintainer.client.registerSources({ params, body: { state } });
  for (const notes of ["first", "second", "third"]) {
    const research = { version: 1 as const, kind: "open-questions" as const, findings: [], notes };
    await team.agent.client.submitResearch({ params, body: { research } });
  }
  const page = await visit(team.maintainer, `/tasks/${params.id}`);
  for (const [gap, answer] of Object.entries({ Q1: "Blue", Q2: "Rather lar" })) {
    await page.locator(`#gap-${gap} summary`).click();
    await page.locator(`#gap-${gap} textarea`).fill(answer);
  }
  await press(page, "Add as a source", "#gap-Q1");
  expect(await page.locator("#gap-Q2 textarea").inputValue()).toBe("Rather lar");
  expect(await page.innerText("#glance h2")).toBe("It waits for a person's answer");
  expect((await team.reader.client.listWaits({ query: {} })).items).toMatchObject([
    { kind: "research", title: expect.stringContaining("Which size?") },
  ]);

  await team.agent.client.finishTask({ params, body: { outcome: "blocked" } });
  await page.locator("#unsent").getByText("Rather lar").waitFor();
});

test("an agent's edit leaves an open Approve form, and what it approves, as they were", async () => {
  const team = await createTeam();
  const driver = new Driver(team.agent, Checkout.create(FILES));
  await new Driver(team.ci, driver.checkout).push();
  const task = await driver.start();
  const { tree } = await driver.judge({ [MODEL_PATH]: `${GATES}# Harmless\n` });
  const page = await visit(team.maintainer, `/tasks/${task}`);
  await page.getByText("Approve the changed rules").click();
  await page.getByLabel("Reason").fill("Only a comment");

  await driver.judge({ [MODEL_PATH]: GATES.replace("npm run lint", '"true"') });
  await page.locator("ins", { hasText: '"true"' }).waitFor();
  await press(page, "Approve");
  const { items } = await team.reader.client.listApprovals({ query: {} });
  expect(items).toMatchObject([{ tree, why: "Only a comment" }]);
  expect((await driver.judge()).awaits_approval).toBe(true);
});

test("superseding an imported row keeps its lines and its task", async () => {
  const team = await createTeam();
  const { client } = team.maintainer;
  const row = { diagnosis: "One cause.\nAnother cause.", source_task: "T-12" };
  const { id } = await client.addLearning({ body: { kind: "fact", statement: "Old", ...row } });
  const page = await visit(team.maintainer, `/ledger/${id}`);
  await page.getByText("Supersede").click();
  await page.getByLabel("Statement").fill("New");
  await press(page, "Replace it");
  const { items } = await client.listLearnings({ query: {} });
  expect(items).toMatchObject([{ row: { statement: "New", ...row } }]);
});

test("a form that is sent twice makes one token", async () => {
  const team = await createTeam();
  const page = await visit(team.maintainer, "/settings");
  await page.getByText("New token").click();
  await page.getByLabel("Name", { exact: true }).fill("twice");
  await page.locator("#createToken-").evaluate(async (form: HTMLFormElement) => {
    const body = new URLSearchParams([...new FormData(form)] as string[][]);
    await fetch(location.href, { method: "POST", body });
  });
  await press(page, "Make it");
  const { items } = await team.maintainer.client.listTokens({ query: {} });
  expect(items.filter(({ name }) => name === "twice")).toHaveLength(1);
});
