import { Command, Option } from "@commander-js/extra-typings";
import { listed } from "../../core/gates/wording.ts";
import { reportRuns, reportVerdict } from "../actions/report.ts";
import { currentTask, currentTaskOn } from "../current-task.ts";
import { EXIT, exitUnless } from "../exit.ts";
import { judgeRevision, judgeWorkingCopy } from "../gates/judge.ts";
import { renderApproval, renderPlan, renderRuns, renderVerdict } from "../gates/render.ts";
import { runGates } from "../gates/run.ts";
import { commitNamed } from "../gates/subject.ts";
import { jsonOption, positiveInteger } from "../options.ts";
import { show, table } from "../output.ts";
import { allPages } from "../paging.ts";
import { Session } from "../session.ts";

const HELP = `
Examples:
  $ proofhouse gates validate
  $ proofhouse gates plan --changed src/app.ts
  $ proofhouse gates run
  $ proofhouse gates check --strict
  $ proofhouse gates explain "Refunds now round down, as the issue asks"
  $ proofhouse gates history
  $ proofhouse gates approve --commit origin/new-model
  $ proofhouse gates waive e2e --commit 4f2a91c --why "A fork has no secrets"`;

const BASE = ["--base <rev>", "measure the change from this commit"] as const;
const CHANGED = ["--changed <paths...>", "take these, from the root, as the change"] as const;
const ON_DEMAND = ["--on-demand", "plan the on-demand gates too"] as const;

const gates = new Command("gates")
  .summary("run a change's gates, and judge whether it is finished")
  .addHelpText("afterAll", HELP);

gates
  .command("check")
  .summary("judge the working copy or a commit; exit 1 unless it is finishable")
  .option("--commit <rev>", "judge this commit, not the working copy")
  .option(...BASE)
  .option(...CHANGED)
  .option(...ON_DEMAND)
  .option("--strict", "exit 1 unless it is verified")
  .option("--verbose", "also print the plan, every gate and the questions")
  .addOption(new Option("--trust <trust>", "take only passes from CI").choices(["ci"] as const))
  .addOption(jsonOption)
  .action(async (options) => {
    const session = await Session.open();
    const completion = await (options.commit === undefined
      ? judgeWorkingCopy(session, options)
      : judgeRevision(session, options.commit, options));
    show(options, completion, () => renderVerdict(completion, options));
    reportVerdict(completion, options);
    exitUnless(options.strict ? completion.verified : completion.finishable);
    if (completion.model_status === "unavailable") process.exitCode = EXIT.unjudged;
  });

gates
  .command("run")
  .summary("run the planned gates that have no pass yet, and record each")
  .argument("[ids...]", "run these instead, even if they have passed")
  .option(...BASE)
  .option(...ON_DEMAND)
  .option("--prove", "also run the change's tests on the base's code, where one should fail")
  .option("--jobs <n>", "run this many gates at once (the model's jobs, or 1)", positiveInteger)
  .addOption(jsonOption)
  .action(async (ids, options) => {
    const { results, regression, offline } = await runGates(await Session.open(), ids, options);
    show(options, { gates: results, regression }, () => renderRuns(results, regression));
    reportRuns(results);
    exitUnless(results.every(({ status }) => status !== "fail"));
    const isUnrecorded = results.some(({ status }) => status === "unrecorded");
    if (offline || isUnrecorded) process.exitCode = EXIT.unjudged;
  });

gates
  .command("explain")
  .summary("say why the change alters what its tests or other checks expect")
  .argument("<why>", "what the project should now expect, and why")
  .addOption(jsonOption)
  .action(async (why, options) => {
    const session = await Session.open();
    const snapshot = await session.snapshot();
    const task_id = currentTaskOn(session, snapshot.branch);
    const explained = await session.client.explainHarness({ body: { why, snapshot, task_id } });
    show(options, explained, ({ items }) => {
      const ids = listed(items.map(({ gate }) => gate));
      return `Explained for ${ids}. The work is unverified until a person accepts that.`;
    });
  });

gates
  .command("plan")
  .summary("show which gates the change needs and why, offline")
  .option(...BASE)
  .option(...CHANGED)
  .option(...ON_DEMAND)
  .option("--json", "print the plan as JSON")
  .action(async (options) => {
    // Loaded late: the YAML and glob libraries would slow the start of every other command.
    const { explainPlan } = await import("../gates/offline.ts");
    show(options, await explainPlan(options), renderPlan);
  });

gates
  .command("validate")
  .summary("check the model, offline; exit 1 if it has errors")
  .argument("[file]", "a model other than the repository's")
  .option("--json", "print the result as JSON")
  .action(async (file, options) => {
    const { renderValidation, validateModel } = await import("../gates/offline.ts");
    const validation = await validateModel(file);
    show(options, validation, renderValidation);
    exitUnless(validation.ok);
  });

gates
  .command("history")
  .summary("show how often each gate ran, failed, flaked and was reused")
  .addOption(jsonOption)
  .action(async (options) => {
    const { client } = await Session.open();
    const totals = await allPages((cursor) => client.listGateTotals({ query: { cursor } }));
    const rows = totals.items.map(({ gate, runs, failures, flaky, reused }) =>
      [gate, runs, failures, flaky, reused].map(String),
    );
    show(options, totals, () =>
      rows.length > 0
        ? table([["gate", "runs", "failures", "flaky", "reused"], ...rows])
        : "No gate has run yet. Run: proofhouse gates run",
    );
  });

gates
  .command("approve")
  .summary("accept altered tests, and a changed model and CI definitions (maintainer)")
  .option("--commit <rev>", "those of this commit, not of the working copy")
  .option("--why <text>", "the reason, for the record")
  .addOption(jsonOption)
  .action(async ({ commit, why, json }) => {
    const session = await Session.open();
    const subject =
      commit === undefined
        ? { snapshot: await session.snapshot() }
        : { commit: await commitNamed(session, commit) };
    const task_id = commit === undefined ? await currentTask(session) : undefined;
    const body = { kind: "model", ...subject, task_id, why, harness: true } as const;
    const approval = await session.client.approve({ body });
    show({ json }, approval, renderApproval);
  });

gates
  .command("waive")
  .summary("excuse one gate at one commit (maintainer)")
  .argument("<id>", "the gate")
  .requiredOption("--commit <rev>", "the commit")
  .requiredOption("--why <text>", "the reason, for the record")
  .addOption(jsonOption)
  .action(async (gate, { why, json, ...options }) => {
    const session = await Session.open();
    const commit = await commitNamed(session, options.commit);
    const waiver = await session.client.approve({ body: { kind: "waiver", gate, commit, why } });
    show({ json }, waiver, renderApproval);
  });

export default gates;
