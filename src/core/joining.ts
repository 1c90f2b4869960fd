import { sha256Hex } from "./digest.ts";

export const MAX_LINK_SECONDS = 24 * 60 * 60;
export const INVITED_ROLES = ["maintainer", "agent", "reader"] as const;

/** What `proofhouse login` shows and the person types, so that a link alone grants nothing. */
export function loginCode(tokenHash: string): string {
  const digits = sha256Hex(`login code ${tokenHash}`).toUpperCase();
  return `${digits.slice(0, 4)}-${digits.slice(4, 8)}`;
}
