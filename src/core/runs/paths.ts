import { checkedText } from "../checked-text.ts";
import { isObject } from "../json.ts";
import { MAX_NESTING } from "../limits.ts";

/** A run's state. It is never changed in place, so steps share whatever they leave alone. */
export type State = Record<string, unknown>;

const RESERVED_KEYS = new Set(["__proto__", "prototype", "constructor"]);

export function keysOf(path: string): string[] {
  return path.split(".").map((key) => key.trim());
}

/** Why a path cannot be used, or nothing. */
export function pathError(path: string): string | undefined {
  const keys = keysOf(path);
  const reserved = keys.find((key) => RESERVED_KEYS.has(key));
  if (reserved) return `"${reserved}" cannot be part of a path`;
  if (keys.includes("")) return `The path "${path}" has an empty key`;
  if (keys.length > MAX_NESTING) return `A path can have at most ${MAX_NESTING} keys`;
  return undefined;
}

export const pathSchema = checkedText(pathError);

/** The value at a path, through own properties of objects only. */
export function valueAt(root: unknown, path: string): unknown {
  return descend(root, keysOf(path));
}

export function descend(root: unknown, keys: readonly string[]): unknown {
  let value = root;
  for (const key of keys) {
    if (!isObject(value) || !Object.hasOwn(value, key)) return undefined;
    value = value[key];
  }
  return value;
}

/**
 * A copy with `value` at the path, or without the path if `value` is undefined. Gives nothing
 * when the path leads through something that is not an object.
 */
export function withValue(root: State, path: string, value: unknown): State | undefined {
  return replaceAt(root, keysOf(path), value);
}

function replaceAt(
  object: State,
  [key = "", ...rest]: string[],
  value: unknown,
): State | undefined {
  if (rest.length === 0) {
    const { [key]: _removed, ...others } = object;
    return value === undefined ? others : { ...object, [key]: value };
  }
  const child = descend(object, [key]);
  if (child === undefined && value === undefined) return object;
  if (child !== undefined && !isObject(child)) return undefined;
  const replaced = replaceAt(child ?? {}, rest, value);
  return replaced && { ...object, [key]: replaced };
}

/** Whether `path` is `ancestor` or lies under it. */
export function isWithin(path: string, ancestor: string): boolean {
  const keys = keysOf(path);
  return keysOf(ancestor).every((key, index) => key === keys[index]);
}

export function overlaps(a: string, b: string): boolean {
  return isWithin(a, b) || isWithin(b, a);
}
