import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { toBytes } from "./text.ts";

/** Synchronous, unlike Web Crypto, so that it can run inside a SQLite transaction. */
export function sha256Hex(content: string | Uint8Array): string {
  return bytesToHex(sha256(typeof content === "string" ? toBytes(content) : content));
}

export function randomHex(bytes: number): string {
  return bytesToHex(randomBytes(bytes));
}

/** An id such as `task_5f3a9c01d2e4b876`, whose prefix says what it names. */
export function newId(prefix: string): string {
  return `${prefix}_${randomHex(8)}`;
}

export function newToken(): string {
  return `ph_${randomHex(24)}`;
}
