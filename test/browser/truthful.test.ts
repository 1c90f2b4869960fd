// What a page says must be what happened.

import { expect, test } from "vitest";
import { Checkout } from "../support/checkout.ts";
import { Driver, MODEL_PATH } from "../support/gates.ts";
import { agent, graphOf } from "../support/graphs.ts";
import { BROKEN, KEEPS, refundTests, shop } from "../support/harness.ts";
import { BUGGY, OFF_BY_ONE, Reviewed } from "../support/reviews.ts";
import { start, work } from "../support/runs.ts";
import { createTeam } from "../support/team.ts";
import { askingRun } from "../worker/surfaces/dashboard/busy-team.ts";
import { CITATION, FILES, GATES } from "../worker/surfaces/dashboard/shop.ts";
import { press, useBrowser } from "./chromium.ts";

const visit = useBrowser();
const PASSES = { build: 0, test: 0, lint: 0 };

async function repository() {
  const team = await createTeam();
  const checkout = Checkout.create({ ...FILES, ".github/workflows/ci.yml": "run: npm test\n" });
  const ci = new Driver(team.ci, checkout);
  await ci.push();
  checkout.git("switch", "--quiet", "--create", "work");
  return { team, checkout, ci, driver: new Driver(team.agent, checkout) };
}

test("changed rules are shown old and new, wait in a whole list, and then name their approver", async () => {
  const { team, checkout, driver } = await repository();
  const task = (await team.agent.cli(checkout, ["task", "start", "Loosen", "--json"])).json().id;
  checkout.write({
    [MODEL_PATH]: GATES.replace("runs: npm test", 'runs: "npm test || true"'),
    ".github/workflows/ci.yml": "run: echo skipped\n",
  });
  await team.agent.cli(checkout, ["gates", "check"]);
  checkout.git("checkout", "--", ".");
  for (const _ of Array(7)) await driver.start();

  const asAgent = await visit(team.agent, `/tasks/${task}`);
  expect(await asAgent.innerText("#changed-rules")).toContain("It takes a maintainer");

  const page = await visit(team.maintainer);
  expect(await page.innerText("#waiting-for-a-person h2")).toContain("1");
  await page.getByRole("link", { name: "Loosen" }).first().click();
  const lines = async (tag: string) => (await page.locator(tag).allInnerTexts()).join();
  expect(await lines("del")).toMatch(/run: npm test.*runs: npm test,/s);
  expect(await lines("ins")).toMatch(/echo skipped.*npm test \|\| true/s);

  await page.getByText("Approve the changed rules").click();
  await page.getByLabel("Reason").fill("Agreed on Monday");
  await press(page, "Approve");
  expect(await page.innerText("#changed-rules")).toMatch(/by maintainer.*Agreed on Monday/s);
  expect((await team.reader.client.listWaits({ query: {} })).total).toBe(0);
});

test("altered tests are accepted beside their diff and the agent's reason, and counted", async () => {
  const branch = await shop();
  const { id } = (await branch.cli(["task", "start", "Round down", "--json"])).json();
  await branch.run({ ...BROKEN, ...refundTests(KEEPS) });
  await branch.cli(["gates", "explain", "Refunds now round down"]);

  const page = await visit(branch.team.maintainer);
  expect(await page.innerText("#this-month")).toMatch(/caught\s+1.*1 over weakened checks/s);
  await page.goto(`/r/${branch.team.repo}/tasks/${id}`);
  expect(await page.innerText("#harness-test")).toMatch(/round down.*-test\("rounds to the cent/s);
  await press(page, "Accept these checks");
  expect(await page.innerText("#glance h2")).toBe("Verified");
});

test("a task that owes an obligation is not green", async () => {
  const { team, driver } = await repository();
  const task = await driver.start({ requires: ["docs"] });
  await driver.report(PASSES, { "src/a.ts": "1" });
  const page = await visit(team.reader, `/tasks/${task}`);
  expect(await page.innerText("#glance")).toMatch(/owes an obligation.*discharges docs/s);
  expect(await page.locator("#glance.pass").count()).toBe(0);
});

test("a finished task shows what it finished with, apart from today's verdict", async () => {
  const { team, ci, driver } = await repository();
  const id = await driver.start();
  await driver.report(PASSES, { "src/a.ts": "1" });
  await team.agent.client.finishTask({ params: { id }, body: { outcome: "completed" } });
  await ci.report({ test: 1 });
  const page = await visit(team.maintainer, `/tasks/${id}`);
  expect(await page.innerText("#page")).toMatch(
    /It finished verified.*by today's evidence.*Not finishable/s,
  );
});

test("a commit is uploaded when it is opened, a short id resolves and an unknown one is a 404", async () => {
  const { team, checkout } = await repository();
  const commit = checkout.commit({ "src/a.ts": "1" });
  await team.agent.cli(checkout, ["open", "commits", "HEAD", "--print"]);
  const page = await visit(team.reader, `/commits/${commit.slice(0, 7)}`);
  expect(await page.innerText("#glance")).toContain("No pass yet for");
  for (const id of ["f".repeat(40), "nonsense"]) {
    expect((await page.goto(`/r/${team.repo}/commits/${id}`))?.status()).toBe(404);
  }
});

test("a gate opens when it fails, and still shows its failure once it is waived", async () => {
  const { team, checkout, ci } = await repository();
  const commit = checkout.commit({ "src/a.ts": "1" });
  await ci.snapshot();
  const page = await visit(team.maintainer, `/commits/${commit}`);
  await ci.report({ ...PASSES, test: 1 });
  await page.locator("#gate-test > details[open]").waitFor();

  const body = { kind: "waiver", gate: "test", commit, why: "The sandbox is down" } as const;
  await team.maintainer.client.approve({ body });
  await page.reload();
  expect(await page.innerText("#gate-test")).toMatch(/^waived.*sandbox is down.*Its failure/s);
  expect(await page.innerText("#question-ci")).toMatch(/^fail/);
});

test("a run shows its whole job, and its scores under their true rounds with the pass mark", async () => {
  const { team, checkout } = await repository();
  const input = { task: "Design refunds\nMind the gift cards" };
  const commit = checkout.git("rev-parse", "HEAD");
  const id = await start(team.agent, "research-review", { input, commit });
  const quotes = ["nothing like this is in the file", CITATION.quote];
  await work(team.agent, id, ({ nodeId }) =>
    JSON.stringify(
      nodeId === "writer"
        ? { proposal: "A plan", citations: [{ ...CITATION, quote: quotes.shift() }] }
        : { approved: true, score: 0.9, needsRepositoryResearch: false, findings: [] },
    ),
  );
  const page = await visit(team.reader, `/runs/${id}`);
  expect(await page.innerText("#job")).toContain("Mind the gift cards");
  expect(await page.innerText("#review-scores")).toMatch(/0.8 passes\s+Round 2\s+0.9$/);
});

test("a question stays on its run's page once it is answered", async () => {
  const team = await createTeam();
  const id = await askingRun(team.agent, { kind: "confirm", prompt: "Release today?" });
  const page = await visit(team.maintainer, `/runs/${id}`);
  await press(page, "Yes");
  expect(await page.innerText("#questions-answered")).toMatch(/Release today\?\s+Yes/);
});

test("a run that hit a limit is resumed with a higher one", async () => {
  const team = await createTeam();
  const shape = { edges: [{ from: "a", to: "b" }], limits: { maxSteps: 1 } };
  const id = await start(team.agent, graphOf({ a: agent(), b: agent() }, shape));
  await work(team.agent, id);
  const page = await visit(team.maintainer, `/runs/${id}`);
  await page.getByLabel("Most steps").fill("1");
  await press(page, "Raise it and resume");
  expect(await page.getByRole("alert").innerText()).toContain("Most steps: Enter more than 1");

  await page.getByLabel("Most steps").fill("5");
  await press(page, "Raise it and resume");
  expect((await work(team.agent, id)).status).toBe("completed");
});

test("the ledger says what really happened, and finds a row by its id or in any status", async () => {
  const team = await createTeam();
  const add = async (statement: string) =>
    (await team.maintainer.client.addLearning({ body: { kind: "fact", statement } })).id;
  const [old, kept, gone] = [await add("Use npm"), await add("Use pnpm"), await add("Use bun")];
  await team.maintainer.client.retractLearning({ params: { id: gone }, body: {} });

  const page = await visit(team.maintainer, `/ledger/${old}`);
  await page.getByText("Supersede").click();
  await page.getByLabel("Statement").fill("Use pnpm");
  await press(page, "Replace it");
  expect(await page.innerText(".banner.warn")).toContain("The old row is retired");
  expect(page.url()).toContain(kept);
  expect(await page.innerText("#details")).toMatch(new RegExp(`Replaces\\s+${old}`));

  await page.goto(`/r/${team.repo}/ledger?status=all`);
  expect(await page.locator(".rows > li").count()).toBe(3);
  await page.goto(`/r/${team.repo}/ledger?q=${gone}`);
  expect(await page.locator(".rows > li").allInnerTexts()).toEqual([
    expect.stringContaining("bun"),
  ]);

  await page.getByText("Add a learning").click();
  await page.getByLabel("Statement").fill("Use bun");
  await page.locator("#add- select[name=kind]").selectOption("fact");
  await press(page, "Add");
  expect(await page.innerText(".banner.warn")).toContain("retracted row, which agents do not get");
});

test("a review shows each finding under its line, where a maintainer can decline it", async () => {
  const branch = await Reviewed.create();
  const { id } = await branch.round(BUGGY, { findings: [OFF_BY_ONE] });
  const page = await visit(branch.team.maintainer, `/reviews/${id}`);
  expect(await page.innerText("ins:has(+ .review-finding)")).toContain(OFF_BY_ONE.quote);
  await page.getByText("Decline", { exact: true }).click();
  await page.getByLabel("Reason").fill("It is meant");
  await press(page, "Decline it");
  expect(await page.innerText("#glance h2")).toBe("Approved");
});
