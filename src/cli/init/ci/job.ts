import { type Mapping, textOf } from "../sources.ts";

/** Stands in a command for a value that only a run in CI has. */
export const CI_VALUE = "$CI_VALUE";

/** A CI job as it runs on a pull request. One with a matrix is found once for each leg. */
export interface Job {
  file: string;
  id: string;
  /** Its leg's rank, from 0 for the one that is most like a developer's machine. */
  leg: number;
  /** How a gate names it, if its reports can be told from other jobs'. */
  link?: { job: string; workflow?: string };
  /** Why none of its steps can be a gate. */
  skipped?: string;
  /** What it has that a developer's machine may not. Its checks are taken only for want of others. */
  needs?: Need;
  /** Whether its workflow runs only when certain paths change. */
  isForSomePaths?: boolean;
  steps: Step[];
}

export type Need = "windows" | "macos" | "services" | "nightly";

export interface Step {
  /** What a person knows it by. */
  label: string;
  /** Its name in CI's reports, if every leg of the job reports it under one. */
  name?: string;
  /** What it runs or, for an action, the command that does the same. */
  script: string;
  cwd: string;
  env: Record<string, string>;
  /** Why it cannot be a gate, where that is known without reading its script. */
  skipped?: string;
}

export const SETS_UP = "it only sets up or reports";
export const FOR_OTHER_LEG = "it is for another leg of the job";
export const NOT_ON_PULL_REQUESTS = "it does not run on a pull request";
export const MAY_FAIL = "CI lets it fail";

/** Names of variables that change how a run looks, or tune CI's own machines. */
const INCIDENTAL =
  /^(CI|HUSKY|TERM|COLUMNS|PATH|CARGO|CARGO_(HOME|PROFILE_.*|NET_.*|HTTP_.*)|RUSTUP_.*|RUSTC_WRAPPER|(GRADLE|MAVEN)_OPTS|UV_(?!FROZEN|LOCKED).*|(PIP|POETRY|TURBO|NX_CLOUD|GIT)_.*)$|PROXY|REGISTRY|RETRY|COLOU?R|BACKTRACE|PROGRESS|TELEMETRY|VERSION|TOKEN|SECRET|CACHE|INCREMENTAL|DOWNLOAD|TARGET_DIR/i;

/** Those of a step's variables that a gate should carry, since they may decide its result. */
export function lastingVariables(env: Mapping): Record<string, string> {
  const entries = Object.entries(env).flatMap(([name, given]) => {
    const value = textOf(given);
    const isLasting = value && !/[$\0]/.test(value) && /^[A-Za-z_]\w*$/.test(name);
    return isLasting && !INCIDENTAL.test(name) ? [[name, value]] : [];
  });
  return Object.fromEntries(entries);
}

/** Writes in the variables that CI sets, so that a command stands on its own. */
export function withVariables(script: string, env: Mapping): string {
  return script.replace(/\$(?:(\w+)|\{(\w+)\})/g, (whole, bare, braced) => {
    const name = bare ?? braced;
    const value = Object.hasOwn(env, name) ? (textOf(env[name]) ?? "") : whole;
    return /^[\w\s.,:=@/+-]*$/.test(value) ? value : whole;
  });
}
