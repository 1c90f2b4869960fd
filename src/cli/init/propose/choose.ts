import { isWithin } from "../../../core/git/paths.ts";
import type { Need } from "../ci/job.ts";
import { everythingIn, type Meaning, programsIn } from "../commands/meaning.ts";
import type { Check } from "./checks.ts";

const NEEDS: Record<Need, string> = {
  windows: "it runs on Windows",
  macos: "it runs on macOS",
  services: "it needs a service container",
  nightly: "it needs a nightly toolchain",
};

const FOR_OLD_VERSIONS = /(?<![a-z])(msrv|min(imum|imal)?|oldest|lowest|legacy)(?![a-z])/i;

export interface Choice {
  /** In the order that CI has them. */
  chosen: Check[];
  /** For each other check, the chosen one that does its work, or else why it is left out. */
  passedOver: Map<Check, Check | string>;
}

/**
 * CI runs one check in many forms: on each system, with each version, on a subset. This takes the
 * widest and plainest form of each. Steps of the job that it comes from all stay, since nobody runs
 * the same thing twice in one job.
 */
export function chooseChecks(checks: readonly Check[]): Choice {
  const chosen = new Set<Check>();
  const passedOver: Choice["passedOver"] = new Map();
  const hasLinux = checks.some((check) => !isOnOtherSystem(check));
  for (const check of checks.toSorted(bestFirst)) {
    const need = check.origin?.job.needs;
    const cover = [...chosen].find((other) => covers(other, check));
    const isDispensable = isOnOtherSystem(check)
      ? hasLinux
      : [...chosen].some((other) => !other.origin?.job.needs && roleOf(other) === roleOf(check));
    if (cover && !(isOnOtherSystem(check) && hasLinux)) passedOver.set(check, cover);
    else if (need && isDispensable) passedOver.set(check, NEEDS[need]);
    else chosen.add(check);
  }
  return { chosen: checks.filter((check) => chosen.has(check)), passedOver };
}

/** Whether a check runs tests, or else what it is called. */
export function roleOf({ meaning }: Check): string {
  const isTests = ({ name, kind }: Meaning): boolean =>
    kind === "check" && /(?<![a-z])(test|spec|e2e)/i.test(name);
  return everythingIn(meaning).some(isTests) ? "test" : meaning.name;
}

function isOnOtherSystem({ origin }: Check): boolean {
  return origin?.job.needs === "windows" || origin?.job.needs === "macos";
}

function bestFirst(one: Check, other: Check): number {
  const [a, b] = [one, other].map(faultsOf) as [number[], number[]];
  return a.map((fault, at) => fault - (b[at] ?? 0)).find(Boolean) ?? 0;
}

/** In order of weight; less is better. */
function faultsOf({ origin, meaning, runs, env }: Check): number[] {
  const checks = programsIn(meaning).filter(({ kind }) => kind === "check");
  const isNamesake = /^(tests?|build|lint|check|ci|main)$/.test(origin?.job.id ?? "");
  return [
    origin?.job.needs === "windows" ? 2 : Number(!!origin?.job.needs),
    meaning.scope.length,
    -Math.max(checks.length, 1),
    Number(!meaning.isTask),
    Number(!/(-D ?|--deny[ =])warnings/.test(runs + Object.values(env))),
    Number(!runs.includes("--all-features")),
    Number(FOR_OLD_VERSIONS.test(origin?.job.id ?? "")),
    origin?.job.leg ?? 0,
    Number(!isNamesake),
    runs.split(" ").length + Object.keys(env).length,
  ];
}

function covers(chosen: Check, check: Check): boolean {
  if (chosen.cwd !== check.cwd) return false;
  if (chosen.origin?.job === check.origin?.job) {
    return JSON.stringify([chosen.runs, chosen.env]) === JSON.stringify([check.runs, check.env]);
  }
  const isDone = (wanted: Meaning): boolean => doesTheWorkOf(chosen.meaning, wanted);
  // Two scripts that run one program may differ in a variable, so only a runner's targets add up.
  const programs = programsIn(check.meaning);
  const isTargets =
    programs.length > 0 && programs.every(({ family }) => family.startsWith("target "));
  return isDone(check.meaning) || (isTargets && programs.every(isDone));
}

/** Whether a command, or one that it always runs, is the same check over at least the same files. */
export function doesTheWorkOf(command: Meaning, wanted: Meaning): boolean {
  return everythingIn(command, { surely: true }).some(
    ({ family, scope }) => family === wanted.family && isAsWide(scope, wanted.scope),
  );
}

/** Each way in which the one is narrowed narrows the other as much, or more. */
function isAsWide(scope: readonly string[], other: readonly string[]): boolean {
  return scope.every((whole) => other.some((part) => isWithin(part, whole)));
}
