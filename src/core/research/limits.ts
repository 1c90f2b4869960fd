import { MIB } from "../limits.ts";

/** Failed submissions, after which a task's questions go to a person. */
export const MAX_ATTEMPTS = 3;

export const MAX_GAPS = 5_000;
export const MAX_CITATIONS = 10_000;
export const MAX_ANSWER_CHARACTERS = 20_000;

/** What one check puts to the hosted judge. The next check goes on with the rest. */
export const MAX_JUDGE_CALLS = 100;
export const MAX_CASE_CHARACTERS = 24_000;

/** What is read of one issue from the forge. */
export const MAX_ISSUE_COMMENTS = 5_000;
export const MAX_ISSUE_CHARACTERS = 5 * MIB;

/** How much of one commit's diff is searched. A quote beyond it is `unavailable`. */
export const MAX_DIFF_FILES = 1_000;
export const MAX_DIFF_BYTES = 8 * MIB;

/** How much prepared text one check keeps for the citations that follow. */
export const MAX_CACHED_CHARACTERS = 4 * MIB;
