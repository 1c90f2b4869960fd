import { resolvePath } from "../../../core/git/paths.ts";
import { type Job, lastingVariables, MAY_FAIL, SETS_UP, type Step } from "../ci/job.ts";
import type { Describer } from "../commands/describe.ts";
import {
  GOFMT,
  localEnvironment,
  lookingForm,
  wholeForm,
  withoutCiParts,
} from "../commands/local-form.ts";
import { type Kind, type Meaning, meaningOf, programsIn } from "../commands/meaning.ts";
import {
  FOLLOWER,
  NAMES_A_CHECK,
  NAMES_MEASURING,
  SELF_CONTAINED_BUILD,
  TITLE_OF_PREPARING,
  TITLE_OF_PRINTING,
} from "../commands/programs.ts";
import { linesOf, wordsOf } from "../commands/shell.ts";
import type { Sources } from "../sources.ts";

/** A command that judges the files and leaves them as they are. */
export interface Check {
  runs: string;
  cwd: string;
  env: Record<string, string>;
  meaning: Meaning;
  /** Where CI runs it. */
  origin?: { job: Job; steps: Step[] };
  /** CI's step mends what this only looks for, so only the whole job speaks for it. */
  isMendedInCi?: boolean;
  /** The checks of its job whose output it may read. */
  after: Check[];
  /** A check of CI that this widens, so that CI's reports do not speak for it. */
  replaces?: Check;
  /** It is run in each package of the workspace. */
  isPerPackage?: boolean;
}

export interface JobReading {
  /** Why the job as a whole gives no check. */
  skipped?: string;
  checks: Check[];
  reasons: Map<Step, string>;
}

export interface Reading {
  sources: Sources;
  describer: Describer;
}

const REASONS: Record<Exclude<Kind, "check">, string> = {
  "sets-up": SETS_UP,
  unknown: "it is not known to be a check",
  ships: "it publishes or deploys",
  rewrites: "it rewrites files",
  "never-ends": "it watches for changes, and never ends",
  compares: "it compares with the last commit, so it fails on any uncommitted work",
  "asks-network": "its result depends on the network, not on the files",
  measures: "it measures or fuzzes",
};
const COMPARES = /\bgit (diff|status)\b/;
const NEEDS_CI = "it needs a value that only CI has";
/** Any shell has the first of these. With a default, as in `${X:-y}`, none is needed. */
const NEEDED_VARIABLE = /\$\{?(?!(?:HOME|PWD|PATH|USER|TMPDIR)\b|\w+:)[A-Za-z_]/;
const ABOUT_THE_REQUEST =
  /(?<![a-z])(title|label(s|er)?|commit ?(lint|message)|semantic|cla|dco|changelog)(?![a-z])/i;

/** A job's checks in order, and why each step gives none, or leaves a part out. */
export function checksOfJob(job: Job, reading: Reading): JobReading {
  const skipped = job.skipped ?? (NAMES_MEASURING.test(job.id) ? REASONS.measures : undefined);
  const read: JobReading = { skipped, checks: [], reasons: new Map() };
  if (skipped) return read;

  let hasShipped = false;
  for (const [at, step] of job.steps.entries()) {
    const found = step.skipped ? undefined : readStep(step, job.steps[at + 1], job, reading);
    const obstacle = hasShipped && found?.checks.length && "it follows a step that publishes";
    for (const check of obstacle ? [] : (found?.checks ?? [])) {
      append(read.checks, { ...check, origin: { job, steps: [step] } });
    }
    const reason = step.skipped ?? (obstacle || found?.reason);
    if (reason) read.reasons.set(step, reason);
    hasShipped ||= found?.reason === REASONS.ships;
  }
  return read;
}

/** One program run several times over, as with each set of features, is one check to a person. */
function append(checks: Check[], check: Check): void {
  const previous = checks.at(-1);
  const setting = ({ meaning, cwd, env }: Check): string =>
    JSON.stringify([meaning.family, cwd, env]);
  const isOneProgram = !check.meaning.isTask && previous && setting(previous) === setting(check);
  if (!isOneProgram || !previous.origin) {
    checks.push({ ...check, after: prerequisites(check, checks) });
    return;
  }
  if (previous.runs !== check.runs) previous.runs += ` && ${check.runs}`;
  if (check.meaning.scope.length < previous.meaning.scope.length) previous.meaning = check.meaning;
  previous.origin.steps = [...new Set([...previous.origin.steps, ...(check.origin?.steps ?? [])])];
}

/** Compilers build what they need. Scripts and targets may count on a build that came before. */
function prerequisites({ meaning }: Check, earlier: readonly Check[]): Check[] {
  if (FOLLOWER.test(meaning.bare) || meaning.name === "coverage") return earlier.slice(-1);
  const isCountedOn = ({ meaning: build }: Check): boolean =>
    /^(build|compile|configure)/.test(build.name) &&
    !programsIn(build).every(({ bare }) => SELF_CONTAINED_BUILD.test(bare));
  return earlier.filter(isCountedOn);
}

interface Command {
  text: string;
  cwd: string;
  env: Record<string, string>;
  meaning: Meaning;
  /** Why it cannot be a gate though it may be a check. */
  obstacle?: string;
  isMendedInCi: boolean;
}

function readStep(
  step: Step,
  next: Step | undefined,
  job: Job,
  reading: Reading,
): { checks: Check[]; reason?: string } {
  if (TITLE_OF_PRINTING.test(step.label)) return { checks: [], reason: SETS_UP };
  if (/\bgofmt( -s)? -[ld]\b/.test(step.script)) {
    const meaning = meaningOf("gofmt -l .", "check", { name: "format" });
    return { checks: [{ runs: GOFMT, cwd: step.cwd, env: {}, meaning, after: [] }] };
  }
  const isCompared = COMPARES.test(`${step.script}\n${next?.script}`);
  const commands = commandsOf(step, job, reading, isCompared).filter(
    ({ meaning }) => meaning.kind !== "sets-up",
  );
  if (!commands.some(({ meaning }) => meaning.kind === "check")) {
    if (ABOUT_THE_REQUEST.test(step.label)) {
      return { checks: [], reason: "it is about the pull request, not its files" };
    }
    const isPreparing = commands.every(({ meaning }) => meaning.kind === "unknown");
    if (isPreparing && TITLE_OF_PREPARING.test(step.label)) return { checks: [], reason: SETS_UP };
    // Its name is all that says that a program we do not know is a check.
    const last = commands.at(-1);
    const isVouched = NAMES_A_CHECK.test(step.label) && !step.script.includes(step.label);
    if (last?.meaning.kind === "unknown" && isVouched)
      last.meaning = { ...last.meaning, kind: "check" };
  }

  const checks: Check[] = [];
  const reasons: string[] = [];
  let preparing: Command[] = [];
  for (const command of commands) {
    const { text, cwd, env, meaning, obstacle, isMendedInCi } = command;
    if (meaning.kind === "unknown" && !obstacle) {
      preparing.push(command);
    } else if (meaning.kind !== "check") {
      const isAnswered = meaning.kind === "compares" && checks.length > 0;
      if (!isAnswered) reasons.push(REASONS[meaning.kind]);
    } else if (obstacle) {
      reasons.unshift(obstacle);
    } else {
      const before = preparing.filter((one) => one.cwd === cwd).map((one) => one.text);
      checks.push({
        runs: [...before, text].join(" && "),
        cwd,
        env,
        meaning,
        after: [],
        isMendedInCi,
      });
      preparing = [];
    }
  }
  if (preparing.length > 0) reasons.push(REASONS.unknown);
  const [reason] = reasons;
  if (checks.length === 0) return { checks, reason: reason ?? SETS_UP };
  return { checks, reason: reason && `part of it: ${reason}` };
}

/** A step's commands in their local forms, each with the folder and variables that it runs under. */
function commandsOf(step: Step, job: Job, reading: Reading, isCompared: boolean): Command[] {
  const { sources, describer } = reading;
  const commands: Command[] = [];
  let [cwd, env] = [step.cwd, localVariables(step.env)];
  let isTolerant = false;
  for (const line of linesOf(step.script)) {
    const [program, argument = ""] = wordsOf(line.text).words;
    if (program === "cd" || program === "pushd") cwd = resolvePath(cwd, argument) ?? argument;
    if (program === "popd" || line.text === "cd -") cwd = step.cwd;
    if (program === "set" && /^[+-]\w*e/.test(argument)) isTolerant = argument.startsWith("+");
    const [, name, value] = (program === "export" && /^(\w+)=(.*)/.exec(argument)) || [];
    if (name) env = { ...env, ...lastingVariables({ [name]: value }) };

    let text = withoutCiParts(line.text);
    if (job.needs === "nightly") text = text.replace(/^cargo (?!\+)/, "cargo +nightly ");
    const given = describer.describe(text, cwd, env);
    const looking = given.kind === "rewrites" && isCompared && lookingForm(text, given, sources);
    text = looking || wholeForm(text, given, sources, cwd);
    const meaning =
      text === GOFMT
        ? { ...given, kind: "check" as const, name: "format" }
        : describer.describe(text, cwd, env);

    const obstacles: [unknown, string][] = [
      [line.isNested, "it is inside an if or a loop; put that in a script of the repository"],
      [isTolerant || /\|\| *(true|:|echo\b.*)$/.test(text), MAY_FAIL],
      [NEEDED_VARIABLE.test(text.replace(/'[^']*'/g, "")) || cwd.includes("$"), NEEDS_CI],
      [wordsOf(text).operator && text !== GOFMT, "its result depends on a pipe or a redirection"],
      [/^(docker|podman|cross)(?![\w-])/.test(meaning.bare), "it needs Docker"],
      [
        !sources.hasFolder(cwd) && !FOLLOWER.test(meaning.bare),
        "it runs in a folder that CI makes",
      ],
    ];
    const obstacle = obstacles.find(([is]) => is)?.[1];
    const isMendedInCi = (!!looking || / --fix\b/.test(line.text)) && !COMPARES.test(step.script);
    commands.push({ text, cwd, env, meaning, obstacle, isMendedInCi });
  }
  return commands;
}

function localVariables(env: Record<string, string>): Record<string, string> {
  const entries = Object.entries(env);
  return Object.fromEntries(
    entries.map(([name, value]) => [
      name,
      /^TOX_?ENV$/.test(name) ? localEnvironment(value) : value,
    ]),
  );
}
