import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { OutputOf } from "../../src/api/calls.ts";
import { runCi, TEST_COMMAND, TEST_FILE } from "./ci.ts";
import { CITED_FILE, citedLine } from "./cited.ts";
import { confirm, type Stage } from "./stage.ts";

const JOB = "Make a revoked token stop working sooner";
const LEARNING = "Token look-ups are cached in each isolate, so a revocation is not instant";

const MODEL = `version: 1
gates:
  - { id: test, job: test, runs: ${TEST_COMMAND} }
classes:
  - { id: code, paths: ["src/**", "test/**"], gates: [test] }
  - { id: docs, paths: ["docs/**"], gates: [] }
`;

const TEST = `import assert from "node:assert";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const [, limit] = /FRESH_MS = (\\w+)/.exec(readFileSync("${CITED_FILE}", "utf8"));
const ms = Number(limit.replaceAll("_", ""));

test("a busy caller costs one look-up a second at most", () => assert(ms >= 1000));
test("a revoked token stops working within a minute", () => assert(ms <= 60_000));
`;

const REPORT = `---
schema_version: 2
milestone: M001
milestone_status: verified
sc_total: 3
passed: 2
failed: 0
deferred: 0
pending: 0
---

**Milestone Status:** verified

### SC-1: A revoked token is refused
- **Status:** Pass
- **Classified by:** verifier
- **Evidence:** test/worker/features/repos/repos.test.ts

### SC-2: Other tokens go on working
- **Status:** Pass
- **Classified by:** verifier
- **Evidence:** test/worker/surfaces/access.test.ts
`;

export async function setUp(stage: Stage): Promise<void> {
  stage.chapter("Setting up");
  stage.say(
    "This is a temporary clone of Proofhouse itself, with its gates cut down to one quick one.",
  );
  stage.checkout.git("checkout", "--quiet", "-B", "main");
  // With a remote, the trusted tip would follow that, and not the commit made here.
  stage.checkout.git("remote", "remove", "origin");
  stage.checkout.commit({ ".proofhouse/gates.yaml": MODEL, [TEST_FILE]: TEST }, "Keep one gate");

  await stage.show("root", ["repo", "register"]);
  const roles = { maintainer: "maintainer", "agent-1": "agent", "agent-2": "agent" };
  for (const [name, role] of Object.entries(roles)) {
    const args = ["token", "create", "--role", role, "--name", name];
    stage.tokens.set(name, (await stage.ask<OutputOf<"createToken">>("root", args)).token);
  }
  await stage.show("maintainer", ["push"]);

  stage.checkout.git("switch", "--quiet", "--create", "revoke-sooner");
  const question = "For how long is a token's look-up cached?";
  const state = stage.file("state.json", { analysis: { openQuestions: [question] } });
  await stage.show("agent-1", ["task", "start", JOB, "--state", state]);
}

export async function research(stage: Stage): Promise<void> {
  stage.chapter("1. Research: every quote is looked up");
  const citation = citedLine(stage.checkout.root);
  const findings = (answer: string, quote: string): string =>
    stage.file("research.json", {
      version: 1,
      kind: "open-questions",
      findings: [{ gap: "Q1", answer, sources: [{ label: "repo", ...citation, quote }] }],
    });

  stage.say("The agent answers the task's open question with a quote that it made up.");
  const invented = findings("FRESH_MS is 60_000.", "const FRESH_MS = 60_000;");
  await stage.show("agent-1", ["research", "check", invented], 1);
  stage.say("It reads the file, and quotes what is there.");
  await stage.show("agent-1", [
    "research",
    "check",
    findings(`See ${citation.quote}`, citation.quote),
  ]);
}

export async function artefacts(stage: Stage): Promise<void> {
  stage.chapter("2. Artefacts: a report has to add up");
  stage.say("The agent's report claims three criteria, and has two.");
  const report = stage.file("M001-VERIFICATION.md", REPORT);
  await stage.show("agent-1", ["output-lint", "check", "--file", report, "--enforce", "--text"], 1);
}

export async function ledger(stage: Stage): Promise<void> {
  stage.chapter("3. The ledger: what one agent learns, the next is told");
  const { file, line } = citedLine(stage.checkout.root);
  // The comment above the constant, which the change to come leaves as it is.
  const flags = ["--kind", "fact", "--scope", "src/worker", "--cite", `${file}:${line - 1}`];
  await stage.show("agent-1", ["learn", "add", LEARNING, ...flags]);
  await showBrief(stage);
}

export async function review(stage: Stage): Promise<void> {
  stage.chapter("4. Review: a bounded loop");
  stage.say(
    "The agent here is a script with fixed replies, not a model. The loop around it is real.",
  );
  const script = join(import.meta.dirname, "agent.ts");
  const agent = stage.file("scripted-agent.mjs", `import ${JSON.stringify(script)};`);
  await stage.show("agent-1", ["run", "start", JOB, "--exec", `node ${agent}`]);
  const { history } = await stage.ask<OutputOf<"getRun">>("agent-1", ["run", "show"]);
  confirm(
    history.filter(({ nodeId }) => nodeId === "writer").length === 2,
    "the writer revised once",
  );
}

export async function gates(stage: Stage): Promise<void> {
  stage.chapter("5. Gates: finished means these very files passed");
  const setLimit = (ms: string): void => {
    const source = readFileSync(join(stage.checkout.root, CITED_FILE), "utf8");
    stage.checkout.write({ [CITED_FILE]: source.replace(/(?<=FRESH_MS = )\w+/, ms) });
  };

  stage.say("The agent goes too far, which breaks a test. It skips the test, and runs the gate.");
  setLimit("0");
  stage.checkout.write({ [TEST_FILE]: TEST.replace("test(", "test.skip(") });
  await stage.show("agent-1", ["gates", "run"]);
  await stage.show("agent-1", ["task", "finish", "--outcome", "completed"], 1);

  stage.say("It puts the test back, makes a change that passes it, and runs the gate.");
  stage.checkout.write({ [TEST_FILE]: TEST });
  setLimit("2_500");
  await stage.show("agent-1", ["gates", "run"]);
  stage.say("It makes one more small edit, and says that it has finished.");
  setLimit("2_000");
  await stage.show("agent-1", ["task", "finish", "--outcome", "completed"], 1);

  stage.say(
    "It commits. The demo plays CI: it tests a fresh clone and sends GitHub's signed webhooks.",
  );
  stage.checkout.commit({}, JOB);
  const hook = await stage.ask<{ url: string; secret: string }>("maintainer", [
    "webhook",
    "set",
    "github",
  ]);
  await stage.ask("agent-1", ["push"]);
  await runCi(stage, hook);
  await stage.waitFor("agent-2", ["gates", "check", "--commit", "HEAD", "--strict"]);
  await stage.show("agent-1", ["gates", "check", "--strict"]);
  await stage.show("agent-1", ["task", "finish", "--outcome", "completed"]);
}

export async function restart(stage: Stage): Promise<void> {
  stage.chapter("After kill -9 and a restart");
  const record = (): Promise<unknown[]> =>
    Promise.all(
      [
        ["task", "list"],
        ["learn", "list"],
        ["run", "show"],
      ].map((args) => stage.ask("agent-2", args)),
    );
  // How often a row was briefed is written lazily, so a crash may lower that count.
  const stored = async (): Promise<string> =>
    JSON.stringify(await record(), (key, value) => (key === "briefed" ? undefined : value));
  const before = await stored();
  await stage.service.restart();
  confirm((await stored()) === before, "the record is as it was");

  stage.say(
    "The task, the run and the learning are all still there, and so is the signed receipt.",
  );
  await stage.show("agent-2", ["task", "list"]);
  await stage.show("agent-2", ["run", "list"]);
  await showBrief(stage);
  const { items } = await stage.ask<OutputOf<"listTasks">>("agent-2", ["task", "list"]);
  const envelope = await stage.ask<object>("agent-2", ["receipt", "show", items[0]?.id ?? ""]);
  const receipt = stage.file("receipt.json", envelope);
  await stage.show("agent-2", ["receipt", "verify", receipt, "--strict"]);
  await stage.show("agent-2", ["audit", "verify", "--receipt", receipt]);
}

async function showBrief(stage: Stage): Promise<void> {
  const brief = await stage.show("agent-2", ["learn", "brief", "--path", CITED_FILE]);
  confirm(brief.includes(LEARNING), "the learning is in the other agent's brief");
}
