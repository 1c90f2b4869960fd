import * as z from "zod";
import { MIB } from "../../limits.ts";
import { Problem } from "../../problem.ts";
import { credentialIn, credentialRefusal } from "../credentials.ts";
import { duplicateKey } from "../duplicate-key.ts";
import { type LineError, lineErrorSchema } from "../json-lines.ts";
import { importCountsSchema } from "../learning.ts";
import { MAX_IMPORT_ROWS, MAX_PATH_CHARS, MAX_RULE_CHARS } from "../limits.ts";
import type { Origin, Reach } from "../origin.ts";
import { newRow, type Row } from "../row.ts";
import { type Rule, readRuleFile } from "./read.ts";

export const ruleFileSchema = z.strictObject({
  file: z
    .string()
    .min(1)
    .max(MAX_PATH_CHARS)
    .describe("Its path from the repository's root, which decides its scope"),
  text: z.string().max(MIB),
});
export type RuleFile = z.infer<typeof ruleFileSchema>;

const ruleCountsSchema = importCountsSchema.extend({
  superseded: z.int().describe("Earlier rows that one of those added replaces"),
  retracted: z.int().describe("Earlier rows that no file holds any more"),
});
export type RuleCounts = z.infer<typeof ruleCountsSchema>;

export const ruleReportSchema = ruleCountsSchema.extend({
  file: z.string(),
  skipped: z.array(z.int()).describe("The lines where text that became no row starts"),
  errors: z.array(lineErrorSchema),
  rules: z
    .array(z.object({ line: z.int(), scope: z.string(), statement: z.string() }))
    .optional()
    .describe("In a dry run, what each rule would become"),
});
export type RuleReport = z.infer<typeof ruleReportSchema>;

export interface FileRules {
  file: string;
  reach: Reach;
  rules: Rule[];
}

/** Each file's good rules, and what is wrong with the others. Throws if a file's scope is unclear. */
export function readRuleFiles(
  files: readonly RuleFile[],
): (FileRules & { skipped: number[]; errors: LineError[] })[] {
  let count = 0;
  return files.map(({ file, text }) => {
    const { rules, reach, skipped } = readNamed(file, text);
    count += rules.length;
    if (count > MAX_IMPORT_ROWS) {
      const detail = `An import has a limit of ${MAX_IMPORT_ROWS} rules: name fewer files.`;
      throw Problem.tooLarge("too-many-rows", detail);
    }
    const faults = rules.map(faultIn);
    const errors = faults.filter((fault) => fault !== undefined);
    return { file, reach, rules: rules.filter((_, at) => !faults[at]), skipped, errors };
  });
}

/** A file from outside the checkout is read as if it lay at the root. */
function readNamed(file: string, text: string): ReturnType<typeof readRuleFile> {
  try {
    return readRuleFile(file.startsWith("../") ? file.replace(/.*\//, "") : file, text);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    throw Problem.invalid(error.document.code, `Cannot import ${file}. ${error.message}.`);
  }
}

function faultIn({ line, statement, diagnosis = "", scope }: Rule): LineError | undefined {
  const text = [statement, diagnosis, scope].join("\n");
  if (text.length > MAX_RULE_CHARS) {
    return {
      line,
      code: "line-too-long",
      detail: `Longer than the limit of ${MAX_RULE_CHARS} characters`,
    };
  }
  const credential = credentialIn(text);
  return credential
    ? { line, code: "credential", detail: credentialRefusal(credential) }
    : undefined;
}

/** A row that some file asks for. */
export interface Wanted extends Pick<Rule, "exported" | "bare"> {
  file: string;
  text: Reach & { row: Row; citations: []; origin?: Origin };
  repeatedIn: string[];
}

/** By duplicate key. A rule that several files hold reaches as far as they do together. */
export function wantedRows(slug: string, files: readonly FileRules[]): Map<string, Wanted> {
  const wanted = new Map<string, Wanted>();
  const all = files.flatMap(({ rules, ...source }) => rules.map((rule) => ({ rule, ...source })));
  // What an export wrote comes last, so that it never hides the file that a row came from.
  all.sort((a, b) => Number(a.rule.exported ?? false) - Number(b.rule.exported ?? false));
  for (const { rule, file, reach } of all) {
    const { exported, bare } = rule;
    const row = newRow(slug, rule);
    const key = duplicateKey(row);
    const first = wanted.get(key);
    if (!first) {
      const own = exported ? {} : { ...reach, origin: { type: "rule-file" as const, file } };
      wanted.set(key, {
        file,
        exported,
        bare,
        text: { row, citations: [], ...own },
        repeatedIn: [],
      });
      continue;
    }
    first.repeatedIn.push(file);
    if (exported) continue;
    const { text } = first;
    if (text.audience !== reach.audience) text.audience = undefined;
    if (text.loading === "on-request" || reach.loading === "always") text.loading = reach.loading;
  }
  return wanted;
}
