import { sha1 } from "@noble/hashes/legacy.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { Problem } from "../problem.ts";
import { toBytes } from "../text.ts";

export type ObjectType = "commit" | "tree" | "blob";

export interface GitObject {
  id: string;
  type: ObjectType;
  data: Uint8Array;
}

export const OBJECT_ID = /^[0-9a-f]{40}$/;
export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
export const SHA256_REFUSAL = "Repositories with SHA-256 object ids are not supported.";

export function objectId(type: ObjectType, data: Uint8Array): string {
  const header = toBytes(`${type} ${data.length}\0`);
  return bytesToHex(sha1.create().update(header).update(data).digest());
}

export function malformed(detail: string): Problem {
  return Problem.invalid("object-malformed", detail);
}

/** An id as people read it. */
export function short(id: string): string {
  return id.slice(0, 8);
}
