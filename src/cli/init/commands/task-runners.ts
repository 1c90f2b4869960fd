// Programs whose arguments say what they do: Nx, Turborepo, tox, nox, Maven and Gradle.

import { type Meaning, meaningOf } from "./meaning.ts";
import { NAMES_A_CHECK, NAMES_MEASURING, NAMES_SETTING_UP, NAMES_SHIPPING } from "./programs.ts";
import { operandsOf, valuesOf } from "./shell.ts";

/** An environment of tox that only picks an interpreter, such as `py312` or `3.12`. */
export const INTERPRETER = /^(py|pypy|python)?[\d.]*t?$/;

const TARGETS = /^(-t|--targets?)$/;
const FILTERS = /^(-F|--filter|--scope|-p|--projects?)$/;
const MAVEN_VALUES =
  /^(-pl|--projects|-P|--activate-profiles|-f|--file|-s|--settings|-T|--threads|-D)$/;
const GRADLE_VALUES = /^(-x|--exclude-task|-p|--project-dir|--tests|--console|--warning-mode)$/;

type Reader = (words: string[], env: Record<string, string>) => Meaning;

export const TASK_RUNNERS = new Map<string, Reader>(
  Object.entries({ nx, turbo, lerna: turbo, tox, nox, mvn, mvnw: mvn, gradle, gradlew: gradle }),
);

/** A task that nothing but its name tells about. */
export function kindOfName(name: string): Meaning["kind"] {
  if (NAMES_MEASURING.test(name)) return "measures";
  if (NAMES_SHIPPING.test(name) && !/^(test|check|lint|build)/.test(name)) return "ships";
  if (NAMES_SETTING_UP.test(name) && !/^(test|check|lint|e2e)/.test(name)) return "sets-up";
  return NAMES_A_CHECK.test(name) ? "check" : "unknown";
}

/** One command that runs several named targets, each of which another command may run too. */
function ofTargets(words: string[], targets: string[], scope: string[] = []): Meaning {
  const [program = ""] = words;
  const parts = targets.map((name) =>
    meaningOf(`${program} ${name}`, kindOfName(name), { name, family: `target ${name}`, scope }),
  );
  const isAny = (kind: Meaning["kind"]): boolean => parts.some((part) => part.kind === kind);
  const kind = isAny("ships") ? "ships" : isAny("check") ? "check" : (parts[0]?.kind ?? "unknown");
  const name = targets.length > 2 ? "check" : targets.join("-");
  return meaningOf(words.join(" "), kind, { name, family: `target ${targets}`, scope, parts });
}

function nx(words: string[]): Meaning {
  const first = words.findIndex((word) => TARGETS.test(word));
  const rest = first === -1 ? [] : words.slice(first + 1);
  const end = rest.findIndex((word) => word.startsWith("-"));
  const spaced = rest.slice(0, end === -1 ? undefined : end);
  const targets = [...new Set([...valuesOf(words, TARGETS), ...spaced].flatMap(splitList))];
  if (targets.length > 0) return ofTargets(words, targets, valuesOf(words, FILTERS));
  const [, verb = "", project] = words;
  if (verb !== "run") return ofTargets(words, [verb], project ? [project] : []);
  const [name = "", ...target] = project?.split(":") ?? [];
  return ofTargets(words, [target.join(":")], [name]);
}

function turbo(words: string[]): Meaning {
  const own = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const valued = /^(-F|--filter|--scope|--concurrency|--cache-dir|--log-order|--output-logs)$/;
  const targets = operandsOf(own.slice(1), valued).filter((word) => word !== "run");
  return ofTargets(words, targets, valuesOf(own, FILTERS));
}

function tox(words: string[], env: Record<string, string>): Meaning {
  const named = valuesOf(words, /^-[efm]$/).join(",") || env.TOXENV || env.TOX_ENV || "py";
  return ofSessions(words, splitList(named));
}

function nox(words: string[], env: Record<string, string>): Meaning {
  const named = valuesOf(words, /^(-[set]|--sessions?)$/).join(",") || env.NOXSESSION || "py";
  return ofSessions(words, splitList(named));
}

/** Whatever CI has tox or nox run is a check, unless its name says otherwise. */
function ofSessions(words: string[], sessions: string[]): Meaning {
  const isTests = (session: string): boolean =>
    session.split("-").some((factor) => INTERPRETER.test(factor) || /^tests?$/.test(factor));
  const names = [...new Set(sessions.map((session) => (isTests(session) ? "test" : session)))];
  const found = ofTargets(words, names);
  if (words.includes("--notest")) return { ...found, kind: "sets-up" };
  return found.kind === "unknown" ? { ...found, kind: "check" } : found;
}

function mvn(words: string[]): Meaning {
  const bare = words.join(" ");
  const goals = operandsOf(words.slice(1), MAVEN_VALUES).filter((goal) => goal !== "clean");
  const scope = valuesOf(words, /^(-pl|--projects|-f|--file)$/);
  const skipsTests = /-D ?(skipTests|maven\.test\.skip)(?!=false)/.test(bare);
  const has = (phases: RegExp): boolean => goals.some((goal) => phases.test(goal));
  if (has(/deploy|^release:/)) return meaningOf(bare, "ships");

  // `verify` runs all that `test` does, and that all that `compile` does.
  const ofPhase = (name: string, lesser: string[]): Meaning =>
    meaningOf(bare, "check", { name, family: "mvn", scope: [...scope, ...lesser] });
  if (!skipsTests && has(/^(verify|install)$/)) return ofPhase("test", []);
  if (!skipsTests && has(/^(test|package)$/)) return ofPhase("test", ["test"]);
  const plugin = goals.find((goal) => /:.*(check|lint|validate|enforce)/.test(goal));
  if (plugin) {
    const [own = "", goal = ""] = plugin.split(":").slice(-2);
    const name = goal.split("@")[1] ?? (goal === "check" ? own : goal);
    return meaningOf(bare, "check", { name, family: `mvn ${plugin}`, scope });
  }
  if (has(/^((test-)?compile|package|verify)$/)) return ofPhase("build", ["test", "compile"]);
  return meaningOf(bare, has(/^(install|dependency:)/) ? "sets-up" : "unknown");
}

function gradle(words: string[]): Meaning {
  const paths = operandsOf(words.slice(1), GRADLE_VALUES).filter((task) => task !== "clean");
  const tasks = paths.map((path) => path.split(":").at(-1) ?? "");
  const scope = paths.flatMap((path) => path.match(/\w.*(?=:)/) ?? []);
  const skipsTests = valuesOf(words, /^(-x|--exclude-task)$/).some((task) => /test/i.test(task));
  const isTests = (task: string): boolean => /^(build|check|test|allTests)$/.test(task);
  const names = tasks.map((task) => (isTests(task) && !skipsTests ? "test" : task));
  const found = ofTargets(words, [...new Set(names)], scope);
  const isLesser = names.includes("test") && !tasks.some((task) => /^(build|check)$/.test(task));
  const parts = found.parts.map((part) => ({
    ...part,
    scope: [...scope, ...(isLesser ? ["test"] : [])],
  }));
  return { ...found, scope: parts[0]?.scope ?? scope, parts };
}

function splitList(list: string): string[] {
  return list.split(",").filter(Boolean);
}
