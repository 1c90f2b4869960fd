import * as z from "zod";
import { checkedText } from "../checked-text.ts";
import { globError } from "../glob.ts";
import { compileRegex } from "../regex.ts";
import { MAX_BLOCK_FAMILIES, MAX_RULES } from "./limits.ts";
import { parseOperand } from "./operand.ts";

// Loading zod costs more than checking a file, so the rules import only this module's types.

function errorIn(result: object): string | undefined {
  return "error" in result ? String(result.error) : undefined;
}

function rules<T extends z.ZodType>(rule: T): z.ZodOptional<z.ZodArray<T>> {
  return z.array(rule).max(MAX_RULES).optional();
}

const text = z.string().min(1);
const count = z.int().min(0);
const regex = checkedText((pattern) => errorIn(compileRegex(pattern)));
const glob = checkedText(globError);
const tag = z.string().regex(/^[a-z][a-z0-9_-]*$/, "Expected a lower-case tag name");
const identifier = z.string().regex(/^[\w.-]+$/, "Expected letters, digits, - _ or .");

const operand = z.union([
  z.number(),
  z.boolean(),
  checkedText((source) => errorIn(parseOperand(source))),
]);

const comparison = z.strictObject({
  lhs: operand,
  op: z.enum(["=", "==", "===", "!=", "!==", "<", "<=", ">", ">="]),
  rhs: operand,
});

/** Holds when every comparison does. */
const condition = z.union([comparison, z.array(comparison).min(1).max(MAX_RULES)]);
const toggle = z.union([z.boolean(), condition]);

const invariant = comparison.extend({
  when: condition.optional(),
  message: text.optional(),
  path: text.optional(),
});

const contentRules = {
  description: z.string().optional(),
  forbid_placeholder: toggle.optional(),
  forbid_todo: toggle.optional(),
  forbid_none: toggle.optional(),
  is_evidence: toggle.optional(),
};

const textRules = {
  ...contentRules,
  pattern: regex.optional(),
  format: z.enum(["date", "timestamp"]).optional(),
  /** For values that writers spell in many ways: what comparisons see, by the pattern that gives it. */
  meanings: z.record(identifier, regex).optional(),
};

const property = z.strictObject({
  type: z.enum(["string", "number", "integer", "boolean", "array", "object", "null"]).optional(),
  enum: z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])).optional(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  example: z.unknown().optional(),
  ...textRules,
});

const field = z.strictObject({
  name: text,
  enum: z.array(z.string()).optional(),
  allow_remark: z.boolean().optional(),
  forbidden_values: z.array(z.string()).optional(),
  forbidden_substring: z.string().optional(),
  ...textRules,
});

const bodyPattern = z.strictObject({
  pattern: regex,
  flags: checkedText((flags) => errorIn(compileRegex("", flags))).optional(),
  min: count.optional(),
  max: count.optional(),
  forbidden: z.boolean().optional(),
  prose_only: z.boolean().optional(),
  when: condition.optional(),
  message: text.optional(),
  path: text.optional(),
});

const section = z.strictObject({
  heading: text.optional(),
  tag: tag.optional(),
  ...contentRules,
});

const family = z.strictObject({
  name: identifier.optional(),
  description: z.string().optional(),
  heading_pattern: regex.optional(),
  near_pattern: regex.optional(),
  tag: tag.optional(),
  id_pattern: regex.optional(),
  table_pattern: regex.optional(),
  /** How a block opens, for prompts and hints. */
  example: text.optional(),
  section: text.optional(),
  only_blocks: z.boolean().optional(),
  min_count: count.optional(),
  unique_ids: z.boolean().optional(),
  heading_forbidden_substring: z.string().optional(),
  forbid_placeholder: z.boolean().optional(),
  required_fields: rules(field),
});

/** The shape of a schema. `parseSchema` also checks that its rules refer to things it declares. */
export const artefactSchema = z.strictObject({
  name: text.max(100),
  artifact: z.string().optional(),
  description: z.string().optional(),
  files: rules(glob),
  exclude: rules(glob),
  /** How the name of such a file ends, for a file that a user names and no schema claims. */
  ending: text.optional(),
  frontmatter: z
    .strictObject({
      dialect: z.enum(["yaml", "lines"]).optional(),
      /** A file may have none. One that has it needs the required keys. */
      optional: z.boolean().optional(),
      required: rules(text),
      properties: z.record(z.string(), property).optional(),
      invariants: rules(invariant),
    })
    .optional(),
  body: z
    .strictObject({
      patterns: rules(bodyPattern),
      fields: rules(field),
      sections: rules(section),
      blocks: z.union([family, z.array(family).max(MAX_BLOCK_FAMILIES)]).optional(),
      invariants: rules(invariant),
    })
    .optional(),
  /** A whole file that passes, as one text or as its lines. */
  example: z.union([text, z.array(z.string())]).optional(),
});

export type ArtefactSchema = z.infer<typeof artefactSchema>;
export type BodyPattern = z.infer<typeof bodyPattern>;
export type Comparison = z.infer<typeof comparison>;
export type Family = z.infer<typeof family>;
export type FieldRule = z.infer<typeof field>;
export type Invariant = z.infer<typeof invariant>;
export type PropertyRule = z.infer<typeof property>;
export type SectionRule = z.infer<typeof section>;
export type Toggle = z.infer<typeof toggle>;
export type TextRules = z.infer<z.ZodObject<typeof textRules>>;
