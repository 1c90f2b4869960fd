import * as z from "zod";
import { sha256Hex } from "./digest.ts";

export const GENESIS = "0".repeat(64);

const line = z.string().regex(/^[^\n]*$/);

/** An event as it is stored and hashed, with its erasable part if it still has one. */
export const storedEventSchema = z.strictObject({
  seq: z.int().positive(),
  at: line,
  type: line,
  actor: line.describe("JSON text, hashed as it stands"),
  data: line.describe("JSON text, hashed as it stands"),
  erasable_hash: line.nullable().describe("Stands in the chain for the erasable part"),
  hash: line,
  salt: line.nullable(),
  erasable: z.string().nullable(),
});
export type StoredEvent = z.output<typeof storedEventSchema>;

export const logHeadSchema = z.object({ seq: z.int().nonnegative(), hash: z.string() });
export type LogHead = z.output<typeof logHeadSchema>;

export const EMPTY_LOG: LogHead = { seq: 0, hash: GENESIS };

export function eventHash(
  previous: string,
  event: Omit<StoredEvent, "hash" | "salt" | "erasable">,
): string {
  const { seq, at, type, actor, data, erasable_hash } = event;
  // No field holds a line break, so they cannot run into each other.
  return sha256Hex([previous, seq, at, type, actor, data, erasable_hash ?? ""].join("\n"));
}

/** Salted, so that the hash of an erased text cannot confirm a guess at it. */
export function erasableHash(salt: string, content: string): string {
  return sha256Hex(`${salt}\n${content}`);
}

/** Why `event` cannot be the one that follows `head`, or nothing if it is. */
export function brokenLink(head: LogHead, event: StoredEvent): string | undefined {
  const { seq, salt, erasable } = event;
  if (seq !== head.seq + 1) {
    return `Event ${head.seq + 1} is missing: event ${seq} is in its place.`;
  }
  if (event.hash !== eventHash(head.hash, event)) {
    return `Event ${seq} does not have the hash that its content and its predecessor give.`;
  }
  if (erasable !== null && erasableHash(salt ?? "", erasable) !== event.erasable_hash) {
    return `The text of event ${seq} is not the one that was logged.`;
  }
  return undefined;
}
