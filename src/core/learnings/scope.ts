import { isWithin } from "../git/paths.ts";
import { compileGlobs, globBase, globError, type PathMatcher } from "../glob.ts";
import { MAX_PATTERN_LENGTH } from "../limits.ts";

export const GLOBAL = "global";

/** Splits `a,b` or `{a,b}` into its globs, leaving the commas of `*.{ts,tsx}` alone. */
export function splitGlobs(list: string): string[] {
  const globs: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: mark, index } of list.matchAll(/\\.|[{},]/g)) {
    if (mark === "{") depth++;
    if (mark === "}") depth--;
    if (mark !== "," || depth !== 0) continue;
    globs.push(list.slice(start, index));
    start = index + 1;
  }
  globs.push(list.slice(start));
  return globs.map((glob) => glob.trim()).filter((glob) => glob !== "");
}

export function joinGlobs(globs: readonly string[]): string {
  return globs.length > 1 ? `{${globs.join(",")}}` : (globs[0] ?? GLOBAL);
}

function writtenGlobs(scope: string): string[] {
  const isOneGroup = /^\{(?:[^{}]|\{[^{}]*\})*\}$/.test(scope);
  return splitGlobs(isOneGroup ? scope.slice(1, -1) : scope);
}

/** Why a scope could never match, or nothing. */
export function scopeError(scope: string): string | undefined {
  if (scope.length > MAX_PATTERN_LENGTH) return globError(scope);
  const globs = writtenGlobs(scope);
  if (globs.length === 0) return `write "${GLOBAL}" for the whole repository`;
  if (/\p{Cc}/u.test(scope)) return "it holds a control character";
  if (/\\\w/.test(scope)) return "folders are separated by /";
  if (globs.some((glob) => glob.split("/").includes(".."))) return "it leaves the repository";
  return globs.map(globError).find((error) => error !== undefined);
}

/**
 * A scope's globs in one spelling, or none if it covers everything. `Auth`, `./Auth/`, `Auth/*`
 * and `Auth/**` all become `Auth`. An imported scope that could never match covers everything
 * too: advice that is shown too widely gets noticed, and advice that is never shown does not.
 */
export function scopeGlobs(scope: string): string[] {
  if (scope.trim().toLowerCase() === GLOBAL || scopeError(scope)) return [];
  const globs = writtenGlobs(scope).map((glob) => {
    const folders = glob.split("/").filter((folder) => folder !== "" && folder !== ".");
    while (folders.at(-1) === "*" || folders.at(-1) === "**") folders.pop();
    return folders.join("/");
  });
  return globs.includes("") ? [] : [...new Set(globs)].sort();
}

/** The one spelling of a scope. One that is unusable stays as it is, for an audit to name. */
export function canonicalScope(scope: string): string {
  if (scopeError(scope)) return scope;
  const globs = scopeGlobs(scope);
  // A folder that happens to be called "global" must not become the whole repository.
  return globs.length === 1 && globs[0]?.toLowerCase() === GLOBAL
    ? `${globs[0]}/`
    : joinGlobs(globs);
}

export function isPlainPath(glob: string): boolean {
  return !/[*?[{\\]/.test(glob);
}

/** The deepest path that holds everything the scope covers; empty for the root. */
export function scopeBase(scope: string): string {
  const [first = [], ...others] = scopeGlobs(scope).map((glob) => baseOf(glob).split("/"));
  const parting = first.findIndex((name, depth) => others.some((other) => other[depth] !== name));
  return (parting === -1 ? first : first.slice(0, parting)).join("/");
}

export function baseOf(glob: string): string {
  return globBase(`${glob}/**`);
}

/** Matches the files that a scope covers. */
export function compileScope(scope: string): PathMatcher {
  const globs = scopeGlobs(scope);
  if (globs.length === 0) return () => true;
  if (globs.every(isPlainPath)) return (path) => globs.some((glob) => isWithin(path, glob));
  return compileGlobs(globs.flatMap((glob) => [glob, `${glob}/**`]));
}

/** Whether one file could be in both scopes, judged by their fixed folders and their extensions. */
export function mayOverlap(a: string, b: string): boolean {
  const [endsA, endsB] = [a, b].map(extensionsOf);
  if (endsA && endsB && !endsA.some((end) => endsB.includes(end))) return false;
  const baseA = scopeBase(a);
  const baseB = scopeBase(b);
  return isWithin(baseA, baseB) || isWithin(baseB, baseA);
}

/** The extensions to which a scope is confined, if it is. */
function extensionsOf(scope: string): string[] | undefined {
  const ends = scopeGlobs(scope).map((glob) => /\*[\w.]*\.(?:(\w+)|\{([\w,]+)\})$/.exec(glob));
  if (ends.length === 0 || ends.includes(null)) return undefined;
  return ends.flatMap((end) => (end?.[1] ?? end?.[2] ?? "").split(","));
}
