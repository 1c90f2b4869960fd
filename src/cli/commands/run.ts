import { Command, Option } from "@commander-js/extra-typings";
import { DEFAULT_GRAPH } from "../../core/runs/built-in.ts";
import { runStatusSchema } from "../../core/runs/document.ts";
import { usageError } from "../exit.ts";
import { jsonOption, positiveInteger } from "../options.ts";
import { show, warn } from "../output.ts";
import { attend } from "../runs/attend.ts";
import { collectPair, EXEC_HELP, jobsOption, MUTATIONS_HELP } from "../runs/options.ts";
import { answerFrom } from "../runs/questions.ts";
import { renderRun, renderRuns } from "../runs/render.ts";
import { startRun } from "../runs/start.ts";
import { DEFAULT_JOBS } from "../runs/worker.ts";
import { Session } from "../session.ts";

const HELP = `
With --exec or --wait, and for watch, exit 0 means that the run completed and, if its result has a
status, that it is approved.

Examples:
  $ proofhouse run start "Add rate limits to the API" --exec "claude -p"
  $ proofhouse run start "Add rate limits" --hosted --input minimumScore=0.9 --wait
  $ proofhouse run list --status running
  $ proofhouse run show
  $ proofhouse run watch run_5f3a9c01d2e4b876
  $ proofhouse run answer run_5f3a9c01d2e4b876 yes
  $ proofhouse run cancel run_5f3a9c01d2e4b876
  $ proofhouse run resume run_5f3a9c01d2e4b876 --limit maxCostUsd=20 --wait`;

const run = new Command("run")
  .summary("start and follow graph runs, such as a review")
  .addHelpText("afterAll", HELP);

run
  .command("start")
  .summary("start a run")
  .argument("<text>", "the job, which the graph reads as input.task")
  .option(
    "--graph <name|file>",
    "a built-in graph, one in .proofhouse/graphs/, or a file",
    DEFAULT_GRAPH,
  )
  .option("--input <key=value>", "more input, as JSON or text; can be repeated", collectPair)
  .option("--commit <rev>", "the commit that tools and checks read (default: the working copy)")
  .option("--exec <command>", `${EXEC_HELP}; implies --wait`)
  .addOption(
    new Option("--hosted", "have the service call its model, and need no worker").conflicts("exec"),
  )
  .addOption(jobsOption)
  .option("--allow-mutations", MUTATIONS_HELP)
  .option("--interactive", "a person will answer, although this is no terminal")
  .option("-y, --yes", "confirm whatever the graph's policy asks; implies --interactive")
  .option("--wait", "follow the run to its end")
  .addOption(jsonOption)
  .action(async (text, options) => {
    const session = await Session.open();
    const id = await startRun(session, text, options);
    const needsWorker = !options.hosted && options.exec === undefined;
    const next = needsWorker
      ? `Work it: proofhouse work --run ${id} --exec CMD`
      : `Follow it: proofhouse run watch ${id}`;
    if (!options.wait && options.exec === undefined) {
      return show(options, { id }, () => [`Started ${id}.`, next]);
    }
    warn(`Started ${id}.${needsWorker ? ` ${next}` : ""}`);
    await attend(session, id, options);
  });

run
  .command("list")
  .summary("list runs, newest first")
  .addOption(new Option("--status <status>", "only these").choices(runStatusSchema.options))
  .option("--task <id>", "only this task's")
  .option("--limit <n>", "how many", positiveInteger)
  .addOption(jsonOption)
  .action(async ({ json, ...query }) => {
    const { client } = await Session.open();
    show({ json }, await client.listRuns({ query }), ({ items }) => renderRuns(items));
  });

run
  .command("show")
  .summary("show a run: its path, spend and result")
  .argument("[id]", "the run (default: the newest)")
  .addOption(jsonOption)
  .action(async (id, options) => {
    const session = await Session.open();
    const params = { id: id ?? (await newest(session)) };
    show(options, await session.client.getRun({ params }), renderRun);
  });

run
  .command("watch")
  .summary("follow a run's progress and spend to its end")
  .argument("[id]", "the run (default: the newest)")
  .addOption(jsonOption)
  .action(async (id, options) => {
    const session = await Session.open();
    await attend(session, id ?? (await newest(session)), { ...options, jobs: DEFAULT_JOBS });
  });

run
  .command("answer")
  .summary("answer the question that a run is waiting on")
  .argument("<id>", "the run")
  .argument("<answer>", "yes or no, one of the options, or text")
  .option("--interrupt <id>", "refuse unless this is still the open question")
  .addOption(jsonOption)
  .action(async (id, text, options) => {
    const { client } = await Session.open();
    const { interrupt, status } = await client.getRun({ params: { id } });
    if (!interrupt) throw usageError(`The run is ${status}, and has no open question.`);
    const body = {
      interrupt: options.interrupt ?? interrupt.id,
      value: answerFrom(interrupt, text),
    };
    show(options, await client.answerRun({ params: { id }, body }), () => `Answered ${id}.`);
  });

run
  .command("cancel")
  .summary("cancel a run, keeping what it has so far")
  .argument("<id>", "the run")
  .addOption(jsonOption)
  .action(async (id, options) => {
    const { client } = await Session.open();
    show(options, await client.cancelRun({ params: { id } }), () => `Cancelled ${id}.`);
  });

run
  .command("resume")
  .summary("go on with a failed or cancelled run")
  .argument("<id>", "the run")
  .option("--limit <name=value>", "change one of its limits; can be repeated", collectPair)
  .option("--exec <command>", `${EXEC_HELP}; implies --wait`)
  .addOption(jobsOption)
  .option("--allow-mutations", MUTATIONS_HELP)
  .option("--wait", "follow the run to its end")
  .addOption(jsonOption)
  .action(async (id, options) => {
    const session = await Session.open();
    const resumed = await session.client.resumeRun({
      params: { id },
      body: { limits: options.limit },
    });
    if (options.wait || options.exec !== undefined) await attend(session, id, options);
    else show(options, resumed, () => `Resumed ${id}.`);
  });

async function newest({ client }: Session): Promise<string> {
  const [latest] = (await client.listRuns({ query: { limit: 1 } })).items;
  if (latest) return latest.id;
  throw usageError('There are no runs. Start one: proofhouse run start "TEXT" --exec CMD');
}

export default run;
