import { expect } from "vitest";
import { Checkout, type Files } from "../../../support/checkout.ts";
import { Driver } from "../../../support/gates.ts";
import { work } from "../../../support/runs.ts";
import type { Member } from "../../../support/team.ts";
import { eventually, Hooked } from "../../../support/webhooks.ts";
import { askingGraph, CITATION, DRAFTS, FAILURE, FILES, GATES, ISSUE } from "./shop.ts";

/** Every text that an agent or a forge writes goes through this. */
type Say = (text: string) => string;

interface Options {
  url?: string;
  repo?: string;
  say?: Say;
}

/** A repository with something on every page, and the paths of those pages. */
export async function busyTeam({ say = (text) => text, ...where }: Options = {}) {
  const checkout = Checkout.create(FILES);
  const hooked = await Hooked.create({ checkout, ...where });
  const { team } = hooked;
  const agent = await team.root.invite("agent", say("laptop"));
  const ci = new Driver(team.ci, checkout);
  const main = await ci.push();

  async function begin(branch: string, task: string, fields = {}) {
    checkout.git("checkout", "--quiet", "--force", "-B", branch, "main");
    const driver = new Driver(agent, checkout);
    return { driver, id: await driver.start({ task: say(task), ...fields }) };
  }

  const done = await begin("round-totals", "Round checkout totals once, at the end");
  hooked.head = checkout.commit({ "src/checkout/total.ts": "export const total = sum;\n" });
  await done.driver.report({ build: 0, lint: 0, test: 0 });
  await ci.report({ build: 0, e2e: 1 });
  await hooked.deliver(
    hooked.job("test", "success"),
    hooked.job(say("Deploy"), "success"),
    hooked.run("success"),
  );
  await ci.report({ e2e: 0, lint: 0 });
  await hooked.verdict();
  await done.driver.judge();
  await agent.client.finishTask({ params: { id: done.id }, body: { outcome: "completed" } });

  const rules = await begin("drop-e2e", "Speed up CI for checkout changes");
  await rules.driver.judge({ ".proofhouse/gates.yaml": GATES.replace(", trust: ci", "") });

  const refunds = await begin("partial-refunds", "Allow refunds of part of an order", {
    issue: say("https://github.com/acme/shop/issues/412"),
    scope: ["src", "test"],
    requires: ["tests"],
  });
  await research(agent, team.maintainer, refunds.id, say);
  const run = await failTests(refunds.driver, say);

  const pages = {
    overview: "",
    waiting: "/waiting",
    reviews: "/reviews",
    review: `/reviews/${await reviewChange(refunds.driver, say)}`,
    tasks: "/tasks",
    task: `/tasks/${refunds.id}`,
    finishedTask: `/tasks/${done.id}`,
    ruleChange: `/tasks/${rules.id}`,
    commit: `/commits/${hooked.head}`,
    gates: "/gates",
    gate: "/gates/e2e",
    gateRun: `/gate-runs/${run}`,
    runs: "/runs",
    run: `/runs/${await review(agent, refunds.id, say)}`,
    askingRun: `/runs/${await askingRun(agent, { kind: "confirm", prompt: say("Release 2.4.0 today?") })}`,
    ledger: "/ledger",
    learning: `/ledger/${await learn(agent, team.maintainer, main, say)}`,
    settings: "/settings",
  };
  return { team, checkout, pages };
}

/** Leaves `test` failed and `migrations` stale. */
async function failTests(driver: Driver, say: Say) {
  const { client } = driver.member;
  const change: Files = {
    "src/refund-lines.ts": "1",
    "test/refunds.test.ts": "1",
    "db/002_refunds.sql": "1",
  };
  await driver.report({ build: 0, migrations: 0 }, change);
  await driver.report({ lint: 0 }, { "db/002_refunds.sql": "2" });
  const before = await driver.snapshot();
  const failure = { command: "npm test", exit: 1, output: say(FAILURE), duration_ms: 8400 };
  const body = { gate: "test", ...failure, before, after: before, task_id: driver.task };
  const { id } = await client.recordGateRun({ body });
  await driver.judge();
  return id;
}

/** Leaves one blocking finding open. */
async function reviewChange(driver: Driver, say: Say) {
  const { member, checkout } = driver;
  checkout.git("checkout", "--quiet", "--force", "-B", "refund-window", "main");
  const source = String(FILES[CITATION.file]).replace("<=", "<");
  const snapshot = await driver.snapshot({ [CITATION.file]: `${source}// ${say("Tidied.")}\n` });
  const { id, run_id } = await member.client.startReview({ body: { snapshot } });
  const finding = {
    file: CITATION.file,
    line: 4,
    quote: "now) < REFUND_WINDOW_DAYS",
    severity: "blocking",
    text: say("An order returned on its thirtieth day is now refused, though the issue allows it."),
    suggestion: say("Keep `<=`."),
  };
  await work(member, run_id as string, () => JSON.stringify({ findings: [finding], refuted: [] }));
  return id;
}

/** Closes two gaps, and spends every attempt on a quote that is not in the issue. */
async function research(agent: Member, maintainer: Member, id: string, say: Say) {
  const openQuestions = [
    "How long is the refund window?",
    "Which orders does the code exclude today?",
    "Is a restocking fee charged?",
  ];
  const state = { analysis: { openQuestions: openQuestions.map(say) } };
  const item = {
    key: "SHOP-412",
    title: say("Partial refunds"),
    text: say(ISSUE),
    url: say("https://github.com/acme/shop/issues/412"),
  };
  await maintainer.client.registerSources({ params: { id }, body: { state, context: { item } } });

  const quoting = (quote: string) => [{ label: "evidence" as const, ref: "SHOP-412", quote }];
  const findings = [
    {
      gap: "Q1",
      answer: say("30 days from delivery."),
      sources: quoting("return an order within 30 days of delivery"),
    },
    {
      gap: "Q2",
      answer: say("Orders paid with a gift card."),
      sources: [{ label: "repo" as const, ...CITATION }],
    },
    {
      gap: "Q3",
      answer: say("Yes, a tenth of the price."),
      sources: quoting(say("get back what they paid, less a restocking fee")),
    },
  ];
  for (const notes of ["first", "second", "third"]) {
    const body = {
      research: { version: 1 as const, kind: "open-questions" as const, findings, notes },
    };
    await agent.client.submitResearch({ params: { id }, body });
  }
}

/** The built-in graph, approved in its third round. */
async function review({ client }: Member, task_id: string, say: Say) {
  const input = { task: say("Propose a design for partial refunds") };
  const params = await client.startRun({ body: { graph: "research-review", input, task_id } });
  const [drafts, scores] = [[...DRAFTS], [0.55, 0.72, 0.91]];
  const reply = (node: string) => {
    if (node === "writer")
      return JSON.stringify({ proposal: say(drafts.shift() ?? ""), citations: [CITATION] });
    if (node !== "reviewer") return say("Refunds are decided in src/refunds.ts.");
    const score = scores.shift() ?? 0;
    return JSON.stringify({
      approved: score > 0.8,
      score,
      needsRepositoryResearch: false,
      findings: [],
    });
  };

  while (scores.length > 0) {
    const claim = await client.claimNode({ params, query: { wait: 60 } });
    if (!claim) throw new Error("The run offered no node.");
    const body = {
      output: reply(claim.nodeId),
      usage: { inputTokens: 41_000, outputTokens: 1800, costUsd: 0.17 },
    };
    await client.answerClaim({ params: { ...params, lease: claim.lease }, body });
  }
  await eventually(async () => expect((await client.getRun({ params })).status).toBe("completed"));
  return params.id;
}

/** A run that has stopped at a question. */
export async function askingRun({ client }: Member, question: object) {
  const body = {
    graph: askingGraph(question),
    input: { task: "Release 2.4.0" },
    interactive: true,
  };
  const params = await client.startRun({ body });
  await eventually(async () =>
    expect((await client.getRun({ params })).status).toBe("interrupted"),
  );
  return params.id;
}

async function learn(agent: Member, maintainer: Member, commit: string, say: Say) {
  const add = (
    { client }: Member,
    kind: "fact" | "convention" | "rejected-preference",
    statement: string,
    fields = {},
  ) => client.addLearning({ body: { kind, statement: say(statement), ...fields } });

  await add(maintainer, "convention", "Money is kept in integer cents, never as a float", {
    confidence: "high",
  });
  await add(maintainer, "convention", "A released migration never changes: add another", {
    scope: "db",
  });
  await add(agent, "fact", "`npm run e2e` needs the payment sandbox to be running", {
    scope: "src/checkout",
  });
  await add(agent, "rejected-preference", "Do not ask for doc comments on private functions");
  const { id } = await add(agent, "fact", "Orders paid by gift card cannot be refunded here", {
    scope: "src/refunds.ts",
    diagnosis: say("The card's issuer settles them, so a refund from us would pay twice."),
    citations: [CITATION],
    commit,
  });
  return id;
}
