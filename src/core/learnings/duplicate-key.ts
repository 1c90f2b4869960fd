import { sha256Hex } from "../digest.ts";
import type { Row } from "./row.ts";
import { canonicalScope } from "./scope.ts";

const KEY_LENGTH = 32;

/** What two rows share when they say the same thing. Likeness is never enough: see `similar`. */
export function duplicateKey({ kind, scope, statement }: Row): string {
  const key = JSON.stringify([kind, canonicalScope(scope), plainWording(statement)]);
  return sha256Hex(key).slice(0, KEY_LENGTH);
}

/** A text without the differences of case, spacing and final full stop. */
export function plainWording(text: string): string {
  return text
    .normalize("NFC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .trim()
    .replace(/ ?[.。]$/, "");
}
