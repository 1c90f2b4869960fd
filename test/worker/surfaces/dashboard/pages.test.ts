import { beforeAll, describe, expect, test } from "vitest";
import { Checkout } from "../../../support/checkout.ts";
import { Driver } from "../../../support/gates.ts";
import { jsonLines, row } from "../../../support/ledger.ts";
import { start, work } from "../../../support/runs.ts";
import { createTeam } from "../../../support/team.ts";
import { busyTeam } from "./busy-team.ts";
import { CITATION, FILES } from "./shop.ts";
import { Visitor } from "./visitor.ts";

describe("a busy repository", () => {
  let busy: Awaited<ReturnType<typeof busyTeam>>;
  let visitor: Visitor;
  const page = (name: keyof typeof busy.pages, query = "") =>
    visitor.get(`R${busy.pages[name]}${query}`);

  beforeAll(async () => {
    busy = await busyTeam();
    visitor = await Visitor.signedIn(busy.team.maintainer);
  });

  test("the overview says what blocks a task and what waits for a person", async () => {
    const { text } = await page("overview");
    expect(text).toMatch(/refused Allow refunds of part of an order Blocked by migrations, test/);
    for (const wait of [
      "A run has stopped to ask",
      "restocking fee",
      "This learning is proposed",
      "changes the gate model",
    ]) {
      expect(text).toContain(wait);
    }
  });

  test("a task shows each gate's reason, output and stale files", async () => {
    const { text, html } = await page("task");
    expect(text).toContain("Not finishable");
    expect(text).toContain("Changed since db/002_refunds.sql");
    expect(text).toContain("FAIL test/refunds.test.ts");
    expect(html).not.toContain("\x1b");
  });

  test("only a quote that was found is highlighted", async () => {
    const { html, text } = await page("task");
    expect(html.match(/(?<=<mark>).*?(?=<\/mark>)/g)).toEqual([
      "return an order within 30 days of delivery",
      "if (order.paidWith === &quot;gift-card&quot;) return false;",
    ]);
    expect(text).toContain("quote not found");
  });

  test("the gates page marks the flaky gate, and logs deliveries", async () => {
    const { text } = await page("gates");
    expect(text.match(/\w+(?= flaky )/g)).toEqual(["e2e"]);
    expect(text).toContain("matches no gate");
  });

  test("a run shows its path, scores, spend and revisions", async () => {
    const { text, html } = await page("run");
    expect(text).toContain("Round 1 0.55 Round 2 0.72 Round 3 0.91");
    expect(text).toMatch(/Cost \$1\.36 of \$\d+\.\d\d /);
    expect(text).toContain("writer: agent node, completed, in 3 steps");
    expect(text).toContain("best_effort: set node, not reached");
    expect(html).toMatch(/<ins>[^<]*remainder/);
    expect((await page("run", "?draft=2")).html).toMatch(/<ins>[^<]*never/);
  });

  test("looking writes nothing, and a reader may look at all but the settings", async () => {
    const head = async () => (await busy.team.reader.client.getRepo()).log;
    const reader = await Visitor.signedIn(busy.team.reader);
    const before = await head();
    for (const [name, path] of Object.entries(busy.pages)) {
      expect((await visitor.get(`R${path}`)).status, name).toBe(200);
      expect((await reader.get(`R${path}`)).status, name).toBe(name === "settings" ? 403 : 200);
    }
    expect(await head()).toEqual(before);
  });

  test.each([
    ["/tasks/nothing", 404],
    ["/runs/nothing", 404],
    ["/ledger/nothing", 404],
    ["/gate-runs/nothing", 404],
    ["/nothing", 404],
    ["/commits/nothing", 404],
    ["/ledger?cursor=x", 422],
    ["/tasks?outcome=constructor", 422],
    ["/gates/constructor", 200],
    ["/gates/", 200],
    [`/commits/${"a".repeat(40)}`, 404],
  ])("%s gives a page with the status %i", async (path, status) => {
    const answer = await visitor.get(`R${path}`);
    expect([answer.status, answer.headers.get("content-type")]).toEqual([
      status,
      "text/html; charset=UTF-8",
    ]);
    expect(answer.text).not.toContain("Verified");
  });

  test.each(["R", "/sign-in", "R/nothing"])(
    "%s is under the policy and is never cached",
    async (path) => {
      const { headers } = await visitor.get(path);
      expect(headers.get("content-security-policy")).toBe(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
      );
      expect(headers.get("cache-control")).toBe("no-store");
    },
  );
});

test("whatever an agent writes stays text", async () => {
  const markup = `</textarea></title>"'><script>alert(1)</script><img src=x style=y>$&`;
  const say = (text: string) => (text.startsWith("https:") ? "javascript:alert(1)" : text + markup);
  const { team, pages } = await busyTeam({ say });
  const visitor = await Visitor.signedIn(team.maintainer);
  for (const [name, path] of Object.entries(pages)) {
    const { status, html } = await visitor.get(`R${path}?${new URLSearchParams({ q: markup })}`);
    expect(status, name).toBe(200);
    const tags = html.match(/<[^>]*>/g)?.map((tag) => tag.replace(/"[^"]*"/g, '""')) ?? [];
    expect(
      tags.filter((tag) => /^<(script|img|style)| (style|on\w+)=/.test(tag)),
      name,
    ).toEqual(['<script type="" src="">']);
    expect(html, name).not.toMatch(/href="(?![/#])/);
  }
  expect((await visitor.get(`R${pages.task}`)).text).toContain(markup);
});

test("a gap whose id is not even Unicode leaves its task's page standing", async () => {
  const { agent, maintainer } = await createTeam();
  const id = await new Driver(agent, Checkout.create(FILES)).start();
  const state = { analysis: { openQuestions: [{ id: "\ud800", question: "Why so?" }] } };
  await agent.client.registerSources({ params: { id }, body: { state } });
  const visitor = await Visitor.signedIn(maintainer);
  expect((await visitor.get(`R/tasks/${id}`)).text).toContain("Why so?");
});

test("a list that is cut short says so, and one that just fits does not", async () => {
  const { agent, reader } = await createTeam();
  const driver = new Driver(agent, Checkout.create(FILES));
  const visitor = await Visitor.signedIn(reader);
  const files = Array.from({ length: 12 }, (_, at) => [`src/${at}.ts`, "1"]);
  for (let at = 0; at < 5; at++) await agent.client.startTask({ body: { task: "Other" } });
  const task = `R/tasks/${await driver.start()}`;
  await driver.judge(Object.fromEntries(files));
  expect((await visitor.get(task)).html).not.toContain('<li class="muted">');
  expect((await visitor.get("R")).text).not.toContain("The newest are shown");

  await driver.judge({ "src/12.ts": "1" });
  await agent.client.startTask({ body: { task: "Other" } });
  expect((await visitor.get(task)).html).toContain('<li class="muted">and 1 more');
  expect((await visitor.get("R")).text).toContain("The newest are shown");
});

test("a check that refuses a draft is not drawn as a pass", async () => {
  const { agent, reader, ci } = await createTeam();
  await new Driver(ci, Checkout.create(FILES)).push();
  const id = await start(agent, "research-review");
  const citations = [{ ...CITATION, quote: "words that are in no file" }];
  await work(agent, id, () => JSON.stringify({ proposal: "A plan", citations }));
  const { text, html } = await (await Visitor.signedIn(reader)).get(`R/runs/${id}`);
  expect(text).toContain("check_citations: verify node, refused, in 3 steps");
  expect(/class="status (\w+)"/.exec(html)?.[1]).toBe("warn");
});

test("a local pass is never shown as the commit status's pass", async () => {
  const team = await createTeam();
  const checkout = Checkout.create(FILES);
  await new Driver(team.ci, checkout).push();
  const commit = checkout.commit({ "src/a.ts": "1" });
  await new Driver(team.agent, checkout).report({ lint: 0, build: 0, test: 0, migrations: 0 });
  const visitor = await Visitor.signedIn(team.reader);
  expect((await visitor.get(`R/commits/${commit}`)).text).toContain("Finishable, but not verified");
  expect((await visitor.get(`R/commits/${commit}?runs=all`)).text).toMatch(
    /Verified .* on a local report/,
  );
});

test("a verdict that rests on a waiver says so at the top", async () => {
  const team = await createTeam();
  const ci = new Driver(team.ci, Checkout.create(FILES));
  await ci.push();
  const commit = ci.checkout.commit({ "src/a.ts": "1" });
  await ci.report({ lint: 1, build: 0, test: 0, migrations: 0 });
  const body = { kind: "waiver", gate: "lint", commit, why: "The linter is down" } as const;
  await team.maintainer.client.approve({ body });
  const { text } = await (await Visitor.signedIn(team.reader)).get(`R/commits/${commit}`);
  expect(text).toMatch(/Verified On exactly these inputs: .*1 gate waived\./);
});

test.each([
  ["R", "proofhouse task start"],
  ["R/tasks", "proofhouse task start"],
  ["R/gates", "proofhouse gates run"],
  ["R/runs", "proofhouse run start"],
  ["R/ledger", "proofhouse learn add"],
])("%s, when empty, shows `%s`", async (path, command) => {
  const visitor = await Visitor.signedIn((await createTeam()).reader);
  expect((await visitor.get(path)).text).toContain(command);
});

test("the ledger is searched, filtered and paged", async () => {
  const team = await createTeam();
  const rows = Array.from({ length: 60 }, (_, at) =>
    row(`Invoice rule ${at}`, { scope: "billing" }),
  );
  await team.maintainer.http(
    "POST R/learnings/import",
    jsonLines([...rows, row("Logs are JSON", { kind: "fact" })]),
  );
  const visitor = await Visitor.signedIn(team.reader);
  const found = async (path: string) =>
    (await visitor.get(path)).text.match(/Invoice rule|Logs are/g) ?? [];

  expect(await found("R/ledger?q=&kind=fact&status=")).toEqual(["Logs are"]);
  expect(await found("R/ledger?path=src/a.ts")).toEqual(["Logs are"]);
  const next = /href="([^"]*)" rel="next"/.exec(
    (await visitor.get("R/ledger?q=invoices")).html,
  )?.[1];
  expect(await found(next?.replaceAll("&amp;", "&") as string)).toHaveLength(10);
});
