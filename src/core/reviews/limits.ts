import { KIB } from "../limits.ts";

export const MAX_CHANGED_FILES = 5000;
/** The diff that one call reads, and how many such parts one round takes. */
export const MAX_PART_BYTES = 96 * KIB;
/** Under a lower `maxPromptBytes`, the share of it that the diff may take. */
export const PART_SHARE_OF_PROMPT = 0.4;
export const MAX_PARTS = 24;
/** A reviewer that has failed on this many parts is not sent the rest. */
export const MAX_FAILED_PARTS = 3;

/** Of one reply. The most severe are kept. */
export const MAX_NEW_FINDINGS = 30;
export const MAX_NEW_MINOR_FINDINGS = 10;
/** The fixed, refuted and declined findings that go on to the next round. */
export const MAX_CLOSED_FINDINGS = 100;
export const MAX_FINDING_BYTES = 2 * KIB;
export const MAX_JOB_BYTES = 16 * KIB;

export const DEFAULT_ROUNDS = 3;
