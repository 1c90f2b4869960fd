import { Command } from "@commander-js/extra-typings";
import { refOf } from "../../core/research/context.ts";
import { researchPrompt } from "../../core/research/prompt.ts";
import { type Submission, submissionSchema } from "../../core/research/submission.ts";
import type { TaskResearch } from "../../core/research/task-research.ts";
import { hasUnavailable, type Verdict } from "../../core/research/verdict.ts";
import { plural } from "../../core/text.ts";
import { validate } from "../../core/validation.ts";
import { requireTask } from "../current-task.ts";
import { EXIT, exitUnless, usageError } from "../exit.ts";
import { readJson } from "../input.ts";
import { jsonOption } from "../options.ts";
import { indented, oneLine, show, table } from "../output.ts";
import { ruleWith } from "../research-judge.ts";
import {
  describeRegistration,
  readContext,
  readSources,
  readState,
  withSourceOptions,
} from "../research-sources.ts";
import { Session } from "../session.ts";

const TASK_OPTION = ["--task <id>", "a task other than the current one"] as const;
const PREVIEW_LENGTH = 70;

const HELP = `
Examples:
  $ proofhouse task start "Add refunds" --issue https://github.com/acme/shop/issues/7
  $ proofhouse research sources --item SHOP-7.json
  $ proofhouse research gaps
  $ proofhouse research prompt
  $ proofhouse research check research.json
  $ proofhouse research check research.json --exec "claude -p"
  $ proofhouse research check research.json --state state.json --context context.json
  $ proofhouse research answer Q1 "Refunds are allowed for 30 days."`;

const check = new Command("check")
  .summary(
    "judge research: exit 1 unless it may proceed, 3 if a source or the judge is out of reach",
  )
  .argument("<file>", "the findings as JSON, or - for stdin")
  .option("--state <file>", "check against these gaps and record nothing, instead of the task's")
  .option("--context <file>", "with --state: the texts that evidence may quote")
  .option("--commit <rev>", "with --state: the commit to check against (default: HEAD)")
  .option(
    "--exec <command>",
    "have this shell command judge each answer: a prompt in, a ruling out",
  )
  .option(...TASK_OPTION)
  .addOption(jsonOption)
  .action(async (file, options) => {
    const { state, context, commit, task, exec } = options;
    if (state === undefined && (context ?? commit) !== undefined) {
      throw usageError("--context and --commit need --state. A task's own are frozen.");
    }
    if (state !== undefined && task !== undefined) {
      throw usageError("Give --state or --task, not both.");
    }
    const research = validate(submissionSchema, readJson(file), file);
    const verdict = await (state === undefined
      ? submit(research, task, exec)
      : checkAtCommit(research, { state, context, commit, exec }));
    show(options, verdict, ({ feedback }) => feedback);
    if (verdict.gaps.some(hasUnavailable)) process.exitCode = EXIT.unjudged;
    else exitUnless(verdict.verdict === "proceed");
  });

const gaps = new Command("gaps")
  .summary("list the task's open gaps and the sources that research may quote")
  .option(...TASK_OPTION)
  .addOption(jsonOption)
  .action(async (options) => show(options, await getResearch(options.task), renderGaps));

const prompt = new Command("prompt")
  .summary("print the instructions for a research pass on the task")
  .option(...TASK_OPTION)
  .addOption(jsonOption)
  .action(async (options) => {
    const text = researchPrompt(await getResearch(options.task));
    show(options, { prompt: text }, () => text);
  });

const sources = withSourceOptions(new Command("sources"))
  .summary("register and freeze the task's gaps and sources")
  .option(...TASK_OPTION)
  .addOption(jsonOption)
  .action(async (options) => {
    const body = readSources(options);
    if (!body) throw usageError("Give --issue, --item or --state.");
    const { client, params } = await openTask(options.task);
    show(options, await client.registerSources({ params, body }), describeRegistration);
  });

const answer = new Command("answer")
  .summary("as a maintainer, answer a gap and renew the task's attempts")
  .argument("<gap>", "the gap's id")
  .argument("<text>", "the answer, which becomes a source that research can quote")
  .option(...TASK_OPTION)
  .addOption(jsonOption)
  .action(async (gap, text, options) => {
    const { client, params } = await openTask(options.task);
    const entry = await client.answerGap({ params, body: { gap, answer: text } });
    show(options, entry, ({ id }) => `Added as the source ${id}. The attempts are renewed.`);
  });

export default new Command("research")
  .summary("check that research answers a task's gaps with true quotes")
  .addCommand(check)
  .addCommand(gaps)
  .addCommand(prompt)
  .addCommand(sources)
  .addCommand(answer)
  .addHelpText("afterAll", HELP);

async function openTask(
  task?: string,
): Promise<{ client: Session["client"]; params: { id: string } }> {
  const session = await Session.open();
  return { client: session.client, params: { id: task ?? (await requireTask(session)) } };
}

async function getResearch(task?: string): Promise<TaskResearch> {
  const { client, params } = await openTask(task);
  return client.getResearch({ params });
}

async function submit(research: Submission, task?: string, exec?: string): Promise<Verdict> {
  const { client, params } = await openTask(task);
  const body = { research };
  const rulings = await ruleWith(exec, () => client.listCasesForTask({ params, body }));
  return client.submitResearch({ params, body: { ...body, rulings } });
}

async function checkAtCommit(
  research: Submission,
  options: { state: string; context?: string; commit?: string; exec?: string },
): Promise<Verdict> {
  const state = readState(options.state);
  const context = options.context === undefined ? undefined : readContext(options.context);
  const session = await Session.open();
  const commit = await session.commit(options.commit ?? "HEAD");
  const body = { research, state, context, commit };
  const rulings = await ruleWith(options.exec, () => session.client.listCasesAtCommit({ body }));
  return session.client.checkResearchAtCommit({ body: { ...body, rulings } });
}

function renderGaps({ gaps, entries, attempts_left }: TaskResearch): string[] {
  const open = gaps.filter(({ status }) => status === "open");
  const gapRows = open.map(({ id, severity, cue, text }) => [
    id,
    cue === null ? severity : `${severity}, strict`,
    text,
  ]);
  const sourceRows = entries.map((entry) => [
    refOf(entry),
    entry.kind,
    entry.origin,
    oneLine(entry.title ?? entry.text ?? "(no text)").slice(0, PREVIEW_LENGTH),
  ]);
  return [
    `${open.length} of ${plural(gaps.length, "gap")} open, ${plural(attempts_left, "attempt")} left.`,
    ...indented(table(gapRows)),
    `${plural(entries.length, "source")} besides the repository.`,
    ...indented(table(sourceRows)),
  ];
}
