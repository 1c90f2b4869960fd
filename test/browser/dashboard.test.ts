import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Checkout } from "../support/checkout.ts";
import { Driver } from "../support/gates.ts";
import { createTeam } from "../support/team.ts";
import { askingRun, busyTeam } from "../worker/surfaces/dashboard/busy-team.ts";
import { FILES } from "../worker/surfaces/dashboard/shop.ts";
import { launch, openTab, signIn, violations } from "./chromium.ts";

let browser: Browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser.close());

describe("every page is accessible, fits, and keeps to its policy", () => {
  let busy: Awaited<ReturnType<typeof busyTeam>>;
  beforeAll(async () => {
    const hostile = `<img src=x onerror=alert(1)>${"W".repeat(50)}`;
    busy = await busyTeam({ say: (text) => `${text} ${hostile}` });
  });

  test.each([
    ["light", 1280],
    ["dark", 320],
  ] as const)("%s, %i pixels wide", { timeout: 300_000 }, async (colorScheme, width) => {
    const { team, pages } = busy;
    const viewport = { width, height: 800 };
    const { page, faults } = await openTab(browser, team.url, { colorScheme, viewport });
    const empty = await createTeam();
    const paths = [
      ...[...Object.values(pages), "/nothing"].map((path) => `/r/${team.repo}${path}`),
      ...["/", "/sign-in", `/r/${empty.repo}`],
    ];
    await signIn(page, team.root);
    for (const path of paths) {
      await page.goto(path);
      faults.push(...(await violations(page)).map((violation) => `${path} ${violation}`));
    }
    expect(faults).toEqual([]);
    await page.close();
  });
});

test("a learning is added by keyboard alone, with no script", async () => {
  const team = await createTeam();
  const { page } = await openTab(browser, team.url, { javaScriptEnabled: false });
  async function press(...keys: string[]) {
    for (const key of keys) await page.keyboard.press(key);
  }

  await page.goto(`/r/${team.repo}/ledger`);
  await press("Tab", "Enter", "Tab");
  await page.keyboard.type(`${team.agent.token}\n`);
  await page.getByRole("heading", { name: "Ledger" }).waitFor();
  await press("Tab", "Enter", "Tab", "Enter", "Tab");
  await page.keyboard.type("Prices include tax\n");
  await page.getByRole("status").waitFor();
  expect(await page.locator("h1").textContent()).toBe("Prices include tax");
  await page.close();
});

test("a verdict follows the record, and keeps what was opened, typed and focused", async () => {
  const team = await createTeam();
  const ci = new Driver(team.ci, Checkout.create(FILES));
  await ci.push();
  const commit = ci.checkout.commit({ "src/a.ts": "1" });
  await ci.snapshot();
  const { page, faults } = await openTab(browser, team.url);
  await signIn(page, team.maintainer, `/commits/${commit}`);
  const gate = page.locator("#gate-test");
  await gate.getByText("No run has reported").click();
  await gate.getByText("Waive", { exact: true }).click();
  await page.keyboard.press("Tab");
  await page.keyboard.type("half a ");

  // The gates above it pass, and so move below it.
  await ci.report({ build: 0, lint: 0 });
  await page.getByText("No pass yet for test.").waitFor();
  await page.keyboard.type("reason");
  expect(await gate.getByLabel("Reason").inputValue()).toBe("half a reason");

  await ci.report({ test: 0 });
  await page.getByRole("heading", { name: "Verified", exact: true }).waitFor();
  expect(await page.title()).toMatch(/^verified/);
  expect(faults).toEqual([]);

  await page.context().setOffline(true);
  await page.getByRole("button", { name: "Offline" }).waitFor();
  await page.close();
});

test("a run's path lights up once its question is answered", async () => {
  const team = await createTeam();
  const id = await askingRun(team.agent, { kind: "select", prompt: "Go?", options: ["go", "no"] });
  const { page, faults } = await openTab(browser, team.url);
  await signIn(page, team.maintainer, `/runs/${id}`);
  const taken = page.locator(".graph path.taken");
  expect(await taken.count()).toBe(2);

  await page.getByRole("button", { name: "go", exact: true }).click();
  await page.getByText("answer: go").waitFor();
  expect([await taken.count(), faults]).toEqual([3, []]);
  await page.close();
});

test("a page that is left open goes to the sign-in page when its token is revoked", async () => {
  const team = await createTeam();
  const { page } = await openTab(browser, team.url);
  await signIn(page, team.reader);
  expect(await page.evaluate(() => document.cookie)).toBe("");
  await team.root.client.revokeToken({ params: await team.reader.client.whoAmI() });
  await page.getByRole("heading", { name: "Sign in" }).waitFor();
  await page.close();
});
