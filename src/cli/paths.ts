import { lstatSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { usageError } from "./exit.ts";

/** A path as git spells it, from `root`. Nothing if it lies outside. */
export function pathWithin(root: string, path: string): string | undefined {
  const inside = relative(root, path);
  const names = inside.split(sep);
  return names[0] === ".." || isAbsolute(inside) ? undefined : names.join("/");
}

/** Follows links, so that they stay links, but never lets a checkout aim a write outside itself. */
export function resolveInside(root: string, path: string): string {
  const full = join(root, path);
  let existing = full;
  while (!lstatSync(existing, { throwIfNoEntry: false })) existing = dirname(existing);
  const target = realpathSync(existing) + full.slice(existing.length);
  if (pathWithin(realpathSync(root), target)) return target;
  throw usageError(`${path} links to a place outside the checkout.`);
}
