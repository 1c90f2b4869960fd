// One repository with something of every kind on its record, and the answers that it gives. A
// restore, and every later release that opens the stored fixture, must give the same answers.

import { Checkout } from "./checkout.ts";
import { start, until, work } from "./runs.ts";
import type { Member } from "./team.ts";
import { Hooked } from "./webhooks.ts";

const QUOTE = "Prices are whole cents, never floats.";

const MODEL = `version: 1
gates:
  - { id: test, job: test, runs: "true", trust: ci }
  - { id: lint, runs: "true" }
  - { id: types, runs: "false" }
  - { id: unit, runs: node --test lib/cents.test.js }
  - { id: researched, check: research, always: true }
classes:
  - { id: code, paths: ["src/**"], gates: [test, lint, types] }
  - { id: library, paths: ["lib/**"], gates: [unit] }
`;

const centsOf = (euros: string, cents: number) => ({
  "lib/cents.js": `exports.cents = (euros) => ${euros};\n`,
  "lib/cents.test.js": `Error.stackTraceLimit = 0; // A stored fixture is to hold no paths.
const { cents } = require("./cents.js");
require("node:test")("converts", () => require("node:assert").equal(cents(2), ${cents}));\n`,
});

const FINDING = {
  file: "lib/cents.js",
  line: 1,
  quote: "(euros) => euros * 1000",
  severity: "blocking",
  text: "A euro has 100 cents.",
};

const GRAPH = {
  schemaVersion: 2,
  name: "draft-and-ask",
  entry: "writer",
  nodes: {
    writer: { type: "agent", prompt: "{{input.task}}", readOnly: true, output: "result.draft" },
    accept: { type: "human", kind: "confirm", prompt: "Accept it?", output: "result.accepted" },
  },
  edges: [{ from: "writer", to: "accept" }],
};

export interface Subjects {
  commit: string;
  finishedTask: string;
  activeTask: string;
  /** It waits for a person's answer. */
  run: string;
  /** Its reply is too long for the record, and is in R2. */
  longRun: string;
  /** Since format 2: a task that altered a test and explained that, and the review of its change. */
  alteredTask?: string;
  review?: string;
}

export async function fillRecord(options: { url?: string; repo?: string } = {}) {
  const checkout = Checkout.create({
    ".proofhouse/gates.yaml": MODEL,
    "src/price.ts": `// ${QUOTE}\n`,
    ...centsOf("euros * 100", 200),
  });
  const hooked = await Hooked.create({ ...options, checkout });
  const { agent, maintainer, ci } = hooked.team;
  const cli = async (...args: string[]) => (await agent.cli(checkout, [...args, "--json"])).json();
  await ci.cli(checkout, ["push"]);
  await maintainer.client.updateSettings({ body: { review: { threshold: 0.9 } } });

  await cli("learn", "add", "Money is in cents", "--kind", "fact", "--cite", "src/price.ts:1");
  const wrong = await cli("learn", "add", "Prices are floats", "--kind", "fact");
  await maintainer.client.redactLearning({ params: { id: wrong.id } });
  await cli("learn", "add", "Do not ask for a money class", "--kind", "rejected-preference");

  const finishedTask = (await cli("task", "start", "Look around")).id;
  await cli("task", "finish", "--outcome", "no_match");

  checkout.git("switch", "--quiet", "--create", "mills");
  const alteredTask = (await cli("task", "start", "Count in mills")).id;
  checkout.commit(centsOf("euros * 1000", 2000));
  await cli("gates", "run");
  await cli("gates", "explain", "Prices are now in mills");
  const reply = JSON.stringify({ findings: [FINDING], refuted: [] });
  const review = (await cli("review", "--exec", `echo '${reply}'`)).id;

  checkout.git("switch", "--quiet", "--create", "discount", "main");
  const activeTask = (await cli("task", "start", "Add a discount")).id;
  const params = { id: activeTask };
  await ci.client.registerSources({
    params,
    body: { state: { analysis: { openQuestions: ["Which unit?"] } } },
  });
  const sources = [{ label: "repo" as const, file: "src/price.ts", line: 1, quote: QUOTE }];
  const findings = [{ gap: "Q1", answer: "Whole cents", sources }];
  await agent.client.submitResearch({
    params,
    body: { research: { version: 1, kind: "open-questions", findings } },
  });

  hooked.head = checkout.commit({ "src/discount.ts": "export {};\n" });
  await cli("gates", "run");
  await hooked.deliver(hooked.job("test", "success"), hooked.run("success"));
  await hooked.verdict();

  const run = await start(agent, GRAPH, { interactive: true, task_id: activeTask });
  await work(agent, run, () => "Take ten percent off.");
  const longRun = await start(agent, GRAPH, { interactive: true });
  await work(agent, longRun, () => "Take ten percent off. ".repeat(400));
  await finishRun(agent, longRun);
  const subjects = {
    commit: hooked.head,
    finishedTask,
    activeTask,
    run,
    longRun,
    alteredTask,
    review,
  };
  return { team: hooked.team, subjects };
}

export async function finishRun(member: Member, id: string) {
  const { interrupt } = await member.client.getRun({ params: { id } });
  await member.client.answerRun({
    params: { id },
    body: { interrupt: interrupt?.id ?? "", value: true },
  });
  return until(member, id, ({ status }) => status === "completed");
}

/** Asking leaves no trace on the record, but for how often a row was briefed, which is left out. */
export async function answersOf(
  { client }: Member,
  { commit, finishedTask, activeTask, run, longRun, alteredTask, review }: Subjects,
) {
  const answers = {
    tip: (await client.getRepo()).trusted_tip,
    tasks: await client.listTasks(),
    taskVerdict: await client.judgeCompletion({ query: { task: activeTask, peek: true } }),
    commitVerdict: await client.judgeCompletion({ query: { commit, peek: true } }),
    gateRuns: await client.listGateRuns(),
    deliveries: await client.listDeliveries(),
    research: await client.getResearch({ params: { id: activeTask } }),
    learnings: await client.listLearnings({ query: { history: true } }),
    brief: await client.briefLearnings({ body: { task: "round the cents", commit } }),
    receipt: await client.getReceipt({ params: { id: finishedTask } }),
    run: await client.getRun({ params: { id: run } }),
    longRun: await client.getRun({ params: { id: longRun } }),
    altered:
      alteredTask &&
      (await client.judgeCompletion({ query: { task: alteredTask, peek: true } })).gates.map(
        ({ harness, evidence }) => ({ harness, evidence }),
      ),
    review: review && (await client.getReview({ params: { id: review } })),
  };
  return JSON.parse(
    JSON.stringify(answers, (key, value) =>
      ["evaluated_at", "briefed"].includes(key) ? undefined : value,
    ),
  );
}
