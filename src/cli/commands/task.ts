import { Command, Option } from "@commander-js/extra-typings";
import { hasNoChange } from "../../core/gates/essentials.ts";
import { FINISHED_OUTCOMES, OUTCOMES } from "../../core/gates/task.ts";
import { leaveTask, readTaskNote, requireTask, takeUpTask } from "../current-task.ts";
import { exitUnless, usageError } from "../exit.ts";
import { outcomeOf, renderTask, renderVerdict } from "../gates/render.ts";
import { startTask } from "../gates/start-task.ts";
import { cursorOption, jsonOption } from "../options.ts";
import { show, table } from "../output.ts";
import { moreLines } from "../paging.ts";
import { readSources, registerSources, withSourceOptions } from "../research-sources.ts";
import { Session } from "../session.ts";

const HELP = `
The current task is kept for each worktree and branch, and follows \`git checkout -b\`. Each of an
agent's conversations has its own.

Examples:
  $ proofhouse task start "Round refunds to the cent" --scope src/billing --requires tests commit
  $ proofhouse task status
  $ proofhouse task rename "Round refunds and fees to the cent"
  $ proofhouse task list --outcome active
  $ proofhouse task handover --note "The migration is still to write"
  $ proofhouse task resume task_5f3a9c01d2e4b876
  $ proofhouse task finish --outcome completed`;

const task = new Command("task")
  .summary("start, hand over and finish a task")
  .addHelpText("afterAll", HELP);

const start = task
  .command("start")
  .summary("start a task on this branch")
  .argument("<text>", "what is to be done")
  .option("--scope <paths...>", "globs or folders, from the root, that it should stay within")
  .option("--requires <obligations...>", "what it must discharge before it is completed")
  .option("--profile <name>", "a label for the way in which it is run")
  .addOption(jsonOption);

withSourceOptions(start).action(async (text, options) => {
  const { scope, profile, issue } = options;
  const requires = options.requires?.flatMap((ids) => ids.split(","));
  const sources = readSources(options);
  const session = await Session.open();
  const started = await startTask(session, { text, scope, requires, profile, issue });
  const registered = sources ? [await registerSources(session, started.id, sources)] : [];
  show(options, started, ({ id }) => [`Started ${id}.`, ...registered]);
});

task
  .command("status")
  .summary("show this branch's task, or the one named")
  .argument("[id]", "a task")
  .addOption(jsonOption)
  .action(async (named, options) => {
    const session = await Session.open();
    const id = named ?? readTaskNote(session, await session.git.branch())?.id;
    if (!id) throw usageError("This branch has no task. Run `proofhouse task start`.");
    show(options, await session.client.getTask({ params: { id } }), renderTask);
  });

task
  .command("list")
  .summary("list the latest tasks")
  .addOption(new Option("--outcome <outcome>", "only these").choices(OUTCOMES))
  .addOption(cursorOption)
  .addOption(jsonOption)
  .action(async ({ json, ...query }) => {
    const { client } = await Session.open();
    const page = await client.listTasks({ query });
    show({ json }, page, ({ items }) => [
      ...table(items.map((item) => [item.id, outcomeOf(item), item.branch ?? "", item.task])),
      ...(items.length === 0 ? ["There are no such tasks."] : []),
      ...moreLines(page),
    ]);
  });

task
  .command("rename")
  .summary("change what the current task is called")
  .argument("<text>", "what is to be done")
  .addOption(jsonOption)
  .action(async (text, options) => {
    const session = await Session.open();
    const params = { id: await requireTask(session) };
    show(options, await session.client.renameTask({ params, body: { task: text } }), renderTask);
  });

task
  .command("handover")
  .summary("leave the current task for someone else to resume")
  .option("--note <text>", "what the next one needs to know")
  .addOption(jsonOption)
  .action(async ({ note, json }) => {
    const session = await Session.open();
    const params = { id: await requireTask(session) };
    const snapshot = await session.snapshot();
    await session.client.sendSnapshot({ params, body: snapshot });
    const left = await session.client.handOverTask({ params, body: { note } });
    leaveTask(session, snapshot.branch, left.id);
    show({ json }, left, ({ id }) => `Handed over. To go on, run: proofhouse task resume ${id}`);
  });

task
  .command("resume")
  .summary("make an unfinished task this branch's current one")
  .argument("<id>", "the task")
  .addOption(jsonOption)
  .action(async (id, options) => {
    const session = await Session.open();
    const snapshot = await session.snapshot();
    await session.client.sendSnapshot({ params: { id }, body: snapshot });
    const { branch } = snapshot;
    const resumed = await session.client.resumeTask({ params: { id }, body: { branch } });
    takeUpTask(session, branch, id);
    show(options, resumed, renderTask);
  });

task
  .command("finish")
  .summary("finish the current task; exit 1 if `completed` is refused")
  .addOption(new Option("--outcome <outcome>").choices(FINISHED_OUTCOMES).makeOptionMandatory())
  .option("--note <text>", "what the record should say about it")
  .option("--verbose", "print the whole verdict")
  .addOption(jsonOption)
  .action(async ({ json, verbose, ...body }) => {
    const session = await Session.open();
    const id = await requireTask(session);
    const snapshot = await session.snapshot();
    const answer = await session.client.finishTask({ params: { id }, body: { ...body, snapshot } });
    if (answer.finished) leaveTask(session, snapshot.branch, id);
    show({ json }, answer, ({ finished, task, completion }) => [
      finished
        ? `Finished ${id}: ${hasNoChange(completion) ? `${task.outcome}, with no change` : outcomeOf(task)}.\nReceipt: proofhouse receipt show ${id}`
        : `Refused: ${id} is not completed. Settle what follows, or finish with another outcome.`,
      ...(verbose || (body.outcome === "completed" && !task.verified)
        ? ["", ...renderVerdict(completion, { verbose })]
        : []),
    ]);
    exitUnless(answer.finished);
  });

export default task;
