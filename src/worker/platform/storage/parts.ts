import { concatBytes } from "@noble/hashes/utils.js";
import { MAX_ROW_BYTES } from "./database.ts";

/** Cuts a value into parts that each fit a row. There is always a first part. */
export function toParts(data: Uint8Array): Uint8Array[] {
  const count = Math.max(1, Math.ceil(data.length / MAX_ROW_BYTES));
  return Array.from({ length: count }, (_, index) =>
    data.subarray(index * MAX_ROW_BYTES, (index + 1) * MAX_ROW_BYTES),
  );
}

export function fromParts(rows: readonly { data: ArrayBuffer }[]): Uint8Array {
  return concatBytes(...rows.map(({ data }) => new Uint8Array(data)));
}
