import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../core/json.ts";
import { type Mapping, mappingOf } from "../sources.ts";
import type { Scope } from "./expressions.ts";
import { CI_VALUE } from "./job.ts";

/** GitHub's own limit. */
const MAX_LEGS = 256;
const OTHER_SYSTEM = /windows|macos|\bwin|darwin|osx/i;
const UNUSUAL =
  /nightly|beta|alpha|canary|\bdev\b|\brc\b|\bea\b|\btip\b|head|experimental":true|pypy|jruby|truffle|graal|musl|arm|aarch|i686|wasm|\bmin|lowest|oldest|msrv|\d\.\d+t\b/i;
const CURRENT = /stable|\blts\b/i;

/** A job's legs, starting with the one that is most like a developer's machine. */
export function legsOf(job: Mapping, scope: Scope): Mapping[] {
  const written = mappingOf(job.strategy).matrix;
  if (written === undefined) return [{}];
  const given = scope.value(written);
  const { include, exclude, ...axes } = scope.values(mappingOf(given));
  if (!isObject(given) || typeof include === "string") return [unknownLeg(job)];

  let legs: Mapping[] = Object.keys(axes).length > 0 ? [{}] : [];
  for (const [key, values] of Object.entries(axes)) {
    const all = [values].flat().map((value) => scope.value(value));
    legs = legs.flatMap((leg) => all.map((value) => ({ ...leg, [key]: value }))).slice(0, MAX_LEGS);
  }
  legs = legs.filter((leg) => !mappingsIn(exclude).some((one) => agrees(leg, one, one)));

  // An included entry adds to every leg that it does not contradict, or else is a leg of its own.
  const own: Mapping[] = [];
  for (const entry of mappingsIn(include).slice(0, MAX_LEGS)) {
    const extended = legs.filter((leg) => agrees(leg, entry, axes));
    for (const leg of extended) Object.assign(leg, scope.values(entry));
    if (extended.length === 0) own.push(scope.values(entry));
  }
  const all = [...legs, ...own];
  return all.length > 0 ? all.sort(mostOrdinaryFirst) : [{}];
}

/** For a matrix that an earlier job computes. */
function unknownLeg(job: Mapping): Mapping {
  const keys = [...JSON.stringify(job).matchAll(/matrix\.([\w-]+)/g)];
  return Object.fromEntries(keys.map(([, key]) => [key, CI_VALUE]));
}

function mappingsIn(list: unknown): Mapping[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

function agrees(leg: Mapping, entry: Mapping, keys: Mapping): boolean {
  const shared = Object.keys(entry).filter((key) => key in keys);
  return shared.every((key) => isDeepStrictEqual(leg[key], entry[key]));
}

/** Linux, then a released toolchain, then the fewest special settings, then the newest version. */
function mostOrdinaryFirst(one: Mapping, other: Mapping): number {
  const [a, b] = [one, other].map((leg) => JSON.stringify(leg)) as [string, string];
  const by = (pattern: RegExp): number => Number(pattern.test(a)) - Number(pattern.test(b));
  const versions = (text: string): string => text.match(/\d+/g)?.join(".") ?? "";
  return (
    by(OTHER_SYSTEM) ||
    by(UNUSUAL) ||
    Object.keys(one).length - Object.keys(other).length ||
    -by(CURRENT) ||
    versions(b).localeCompare(versions(a), "en", { numeric: true })
  );
}
