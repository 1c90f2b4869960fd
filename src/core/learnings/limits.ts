import { KIB, MIB } from "../limits.ts";

export const MAX_STATEMENT_CHARS = 500;
export const MAX_DIAGNOSIS_CHARS = 1000;
export const MAX_TASK_ID_CHARS = 200;
export const MAX_CITATIONS = 10;
export const MAX_QUOTE_CHARS = 1000;

export const MAX_IMPORT_ROWS = 10_000;
export const MAX_IMPORT_BYTES = 16 * MIB;
/** The contract sets no length for a row, but a page of rows has to fit in memory. */
export const MAX_IMPORT_LINE_BYTES = 64 * KIB;
export const MAX_RULE_CHARS = 16_000;
export const MAX_RULE_FILES = 1000;

export const DEFAULT_BRIEF_ROWS = 20;
export const MAX_BRIEF_ROWS = 200;
export const DEFAULT_BRIEF_CHARS = 4000;
export const MAX_BRIEF_CHARS = 200_000;
export const MAX_BRIEF_PATHS = 5000;
export const MAX_BRIEF_GIVEN = 2000;
export const MAX_PATH_CHARS = 4096;
export const MAX_QUERY_CHARS = 100_000;
export const MAX_SEARCH_CHARS = 2000;

export const MAX_SCREENED_FINDINGS = 200;
export const MAX_FINDING_CHARS = 20_000;

export const MAX_AUDIT_FINDINGS = 200;
/** An audit looks for near-duplicates among the newest rows: by words, and by meaning among fewer. */
export const MAX_AUDITED_WORDINGS = 20_000;
export const MAX_AUDITED_MEANINGS = 3000;
export const MAX_HISTORY_ENTRIES = 200;
