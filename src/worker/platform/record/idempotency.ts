import { Problem } from "../../../core/problem.ts";
import { toBytes, toText } from "../../../core/text.ts";
import type { Idempotency } from "../durable-objects.ts";
import type { Database } from "../storage/database.ts";
import { fromParts, toParts } from "../storage/parts.ts";

const KEPT_MS = 24 * 60 * 60 * 1000;

/**
 * Does `write` unless this key already did, in which case it gives that result. It runs inside
 * the write's own transaction, so no crash can leave a write without its key.
 */
export function writeOnce(db: Database, request: Idempotency, write: () => unknown): unknown {
  const now = Date.now();
  db.run("DELETE FROM idempotent_results WHERE expires < ?", now);
  const earlier = db.all<{ fingerprint: string; data: ArrayBuffer }>(
    "SELECT fingerprint, data FROM idempotent_results WHERE key = ? ORDER BY part",
    request.key,
  );
  if (earlier[0]?.fingerprint === request.fingerprint) {
    return JSON.parse(toText(fromParts(earlier))).result;
  }
  if (earlier[0]) {
    const detail = "This Idempotency-Key came with a different request. Use a new key.";
    throw Problem.invalid("idempotency-key-reused", detail);
  }

  const result = write();
  if (result instanceof Promise) throw new TypeError("A write must be synchronous.");
  for (const [part, data] of toParts(toBytes(JSON.stringify({ result }))).entries()) {
    const values = [
      request.key,
      part,
      request.fingerprint,
      data,
      now + (request.keptMs ?? KEPT_MS),
    ];
    db.run(
      `INSERT INTO idempotent_results (key, part, fingerprint, data, expires)
       VALUES (?, ?, ?, ?, ?)`,
      ...values,
    );
  }
  return result;
}

/** Idempotency for a write that lands outside the record. */
export class RequestStore {
  static readonly calls = {
    name: "requests",
    writes: ["settle"],
  } as const;

  /** As a `write`, gives the values that the first request with this key proposed. */
  settle(proposed: { id: string; sealed: string }): { id: string; sealed: string } {
    return proposed;
  }
}
