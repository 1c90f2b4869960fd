// CI's commands, reworded so that they judge the whole of a working copy and change none of it.

import { mappingOf, type Sources } from "../sources.ts";
import { type Meaning, programsIn } from "./meaning.ts";
import { fileIn } from "./recipes.ts";
import { INTERPRETER } from "./task-runners.ts";

const LOCKFILES = {
  "pnpm-lock.yaml": "pnpm",
  "pnpm-workspace.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
};
const EXEC = { npm: "npx", pnpm: "pnpm exec", yarn: "yarn", bun: "bunx" };
export type Manager = keyof typeof EXEC;

const NEEDLESS = [
  // What happens to the output. Without `pipefail`, `| tee` would also hide a failure.
  / *\|&? *tee\b[^|]*$/,
  / +(\d?>>?|&>) *(&\d|[^\s&]+)/g,
  / *\|\| *(exit [1-9]\d*|false|[({].*\bexit [1-9].*)$/s,
  // A share of the tests, or only those that differ from some branch.
  / (--shard|--partition|--splits|--shard-id|--num-shards)[= ]\S+( --group[= ]\d+)?/g,
  / --affected\b| --since(=\S+)?| (--filter|-F)[= ]\S*\[\S+\]\S*/g,
  // CI's own machine.
  /(?<=^|\s)(PATH|\w*COLOU?R\w*)=\S* +/g,
  /(?<=^cargo) \+(stable|\d\S*)/,
  / --?[\w.-]+=\S*\$(CI_VALUE|GITHUB_|RUNNER_)\S*/g,
  / --fix(?![\w=-])/,
  / --$/,
];

const LOOKING: [RegExp, string][] = [
  [/^(prettier|oxfmt|black|isort|ruff format|cargo fmt|deno fmt|taplo fmt)\b/, "--check"],
  [/^dotnet format\b/, "--verify-no-changes"],
  [/^mix format\b/, "--check-formatted"],
  [/^(biome|eslint|oxlint|ruff check)\b/, ""],
];

export const GOFMT = 'test -z "$(gofmt -l .)"';

export function managerOf(sources: Sources): Manager {
  const { packageManager } = sources.value("package.json");
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(packageManager))?.[1];
  const locked = Object.entries(LOCKFILES).find(([file]) => sources.has(file))?.[1];
  return (declared ?? locked ?? "npm") as Manager;
}

export function scriptCall(manager: Manager, script: string): string {
  return script === "test" && manager === "npm" ? "npm test" : `${manager} run ${script}`;
}

export function programCall(manager: Manager, command: string): string {
  return `${EXEC[manager]} ${command}`;
}

/** Less what serves only CI. A tox environment that names a Python takes the one that is here. */
export function withoutCiParts(command: string): string {
  const isSpread = /^pnpm\b.* (--filter|-F)[= ]\S*\[/.test(command);
  const whole = isSpread ? command.replace(/^pnpm( -r| --recursive)?/, "pnpm -r") : command;
  return NEEDLESS.reduce((text, part) => text.replace(part, ""), whole)
    .replace(/(?<=\btox\b.* -e ?)\S+/, (name) => localEnvironment(name))
    .replace(/ {2,}(?=[^"']*$)/g, " ")
    .trim();
}

export function localEnvironment(name: string): string {
  return INTERPRETER.test(name.replace(/["']/g, "")) ? "py" : name;
}

/**
 * `nx affected` goes by git's history, so on the default branch it passes with nothing run. Nx's
 * cache spares the same work under `run-many`. richgo only colours the output of go.
 */
export function wholeForm(text: string, meaning: Meaning, sources: Sources, cwd: string): string {
  const [only, ...others] = programsIn(meaning);
  if (only && others.length === 0 && /^richgo test /.test(only.bare)) {
    return only.bare.replace(/^richgo/, "go");
  }
  const everyProject = (command: string): string =>
    command.replace(/\bnx affected\b/, "nx run-many").replace(/ --(base|head)[= ]\S+/g, "");
  if (/\bnx affected /.test(text)) return everyProject(text);

  const scripts = mappingOf(sources.value(fileIn(cwd, "package.json")).scripts);
  const body = meaning.isTask ? String(scripts[meaning.name]) : "";
  if (!/^nx affected [^&|;]*$/.test(body)) return text;
  const twin = Object.keys(scripts).find((name) => scripts[name] === everyProject(body));
  const manager = managerOf(sources);
  return twin ? scriptCall(manager, twin) : programCall(manager, everyProject(body));
}

/** To pre-commit, all files are those that git tracks, and an agent's new ones are not yet. */
export function withUntrackedFiles(runs: string): string {
  const allFiles = / (--all-files|-a)(?= |$)/;
  if (!/\b(pre-commit|prek) run /.test(runs) || !allFiles.test(runs) || /[&|;]|^\w+=/.test(runs))
    return runs;
  const untracked = "git ls-files -z --others --exclude-standard";
  return `${runs} && ${untracked} | xargs -0 -r ${runs.replace(allFiles, "")} --files`;
}

/** For a formatter that CI runs and then looks for changes: the same, asked only to look. */
export function lookingForm(text: string, meaning: Meaning, sources: Sources): string | undefined {
  const [only, ...others] = programsIn(meaning);
  if (!only || others.length > 0) return undefined;
  if (/^(go fmt|gofmt)\b/.test(only.bare)) return GOFMT;
  const flag = LOOKING.find(([formatter]) => formatter.test(only.bare))?.[1];
  const body = mappingOf(sources.value("package.json").scripts)[meaning.name];
  if (flag === undefined || (meaning.isTask && typeof body !== "string")) return undefined;
  if (meaning.isTask && !String(body).startsWith(only.bare.split(" ")[0] ?? "")) return undefined;
  const command = meaning.isTask ? programCall(managerOf(sources), String(body)) : text;
  return `${command.replace(/ (--write|-w|--fix|--list-different|-l)(?= |$)/g, "")} ${flag}`.trim();
}
