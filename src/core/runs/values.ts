import { isObject } from "../json.ts";
import { byteLength, toBytes } from "../text.ts";
import { descend, type State } from "./paths.ts";

export function jsonEquals(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => jsonEquals(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) return a === b;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => jsonEquals(a[key], descend(b, [key])))
  );
}

export function deepMerge(base: State, overlay: State): State {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(overlay)) {
    const existing = merged.get(key);
    merged.set(key, isObject(existing) && isObject(value) ? deepMerge(existing, value) : value);
  }
  return Object.fromEntries(merged);
}

/**
 * The size of a value as compact JSON, counted no further than just past `limit`. One step can
 * copy a large value many times over, and spelling that out would exhaust the Worker's memory.
 */
export function jsonBytes(value: unknown, limit: number): number {
  let bytes = 0;
  const pending = [value];
  while (pending.length > 0 && bytes <= limit) {
    const next = pending.pop();
    if (typeof next !== "object" || next === null) {
      bytes += byteLength(JSON.stringify(next) ?? "");
      continue;
    }
    const children = Array.isArray(next) ? next : Object.entries(next).flat();
    // Two brackets, and a comma or a colon between each child and the next.
    bytes += 2 + Math.max(0, children.length - 1);
    for (const child of children) pending.push(child);
  }
  return bytes;
}

/** A value as a prompt shows it. */
export function asText(value: unknown): string {
  if (value === undefined) return "";
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

/** The longest start of `text` that fits in `maxBytes` without splitting a character. */
export function cutText(text: string, maxBytes: number): string {
  const bytes = toBytes(text.slice(0, maxBytes + 1));
  if (bytes.length <= maxBytes) return text;
  return new TextDecoder().decode(bytes.subarray(0, maxBytes), { stream: true });
}
