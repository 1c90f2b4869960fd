import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import type { Member } from "../support/team.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("Install Chromium, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A tab, with whatever it did that a page must not: errors, policy violations, outside requests. */
export async function openTab(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ baseURL: url, ...options });
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    // A page that refuses a request is an error to the console, and no fault.
    const isFault = message.type() === "error" && !/status of 4\d\d/.test(message.text());
    if (isFault) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (!request.url().startsWith(url)) faults.push(`Requested ${request.url()}`);
  });
  return { page, faults };
}

export async function signIn(page: Page, member: Member, path = ""): Promise<void> {
  const link = await member.client.createSignInLink();
  await page.goto(`${link.path}?${new URLSearchParams({ next: `/r/${member.repo}${path}` })}`);
}

/** Gives a file's tests a way to open a page as someone. A page must end with no faults. */
export function useBrowser(): (member: Member, path?: string) => Promise<Page> {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser.close());
  return async (member, path) => {
    const { page, faults } = await openTab(browser, member.url);
    page.setDefaultTimeout(30_000);
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await signIn(page, member, path);
    return page;
  };
}

/** Sends a form by its button, and waits for the page that answers. */
export async function press(page: Page, name: string, within = "#page"): Promise<void> {
  const button = page.locator(within).getByRole("button", { name, exact: true });
  await Promise.all([page.waitForEvent("load"), button.click()]);
}

/** What axe finds against WCAG 2.2 AA and its own good practice, with every fold opened. */
export async function violations(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  return page.evaluate(async () => {
    for (const fold of document.querySelectorAll("details")) fold.open = true;
    const rules = { "target-size": { enabled: true } };
    const found = await window.axe.run({ rules, preload: false, resultTypes: ["violations"] });
    const overflow = document.documentElement.scrollWidth - innerWidth;
    return [
      ...found.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      ...(overflow > 0 ? [`The page scrolls sideways by ${overflow}px`] : []),
    ];
  });
}
