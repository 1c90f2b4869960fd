import { KIB, MIB } from "../limits.ts";

export const MAX_ARTEFACT_BYTES = 2 * MIB;
/** The parsers keep state for each line and mark, so bytes alone do not bound their memory. */
export const MAX_ARTEFACT_LINES = 200_000;
/** Pieces of text, emphasis, links and tags, or opening brackets, in one paragraph; also tags in one file. */
export const MAX_MARKS = 200_000;
/** Lists and quotes inside one another. */
export const MAX_MARKDOWN_NESTING = 32;
export const MAX_FRONTMATTER_BYTES = 64 * KIB;

export const MAX_SCHEMA_BYTES = 64 * KIB;
export const MAX_BLOCK_FAMILIES = 16;
/** The length of any one list of rules in a schema. */
export const MAX_RULES = 100;
export const MAX_OPERAND_LENGTH = 1024;
/** Characters read by a schema's patterns in one check, each weighted by the pattern's size. */
export const MAX_PATTERN_WORK = 200_000_000;

export const MAX_VIOLATIONS = 1000;
