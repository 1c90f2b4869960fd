import * as z from "zod";
import { isObject } from "../json.ts";
import { listOf } from "../lists.ts";
import type { CitationChecker, FileCitation } from "../research/file-citations.ts";
import { plural } from "../text.ts";
import { MAX_CITATIONS } from "./limits.ts";
import { citationsInProse } from "./prose-citations.ts";

const citationSchema = z.object({
  file: z.string(),
  line: z.int().positive(),
  quote: z.string(),
  mayBeNoFile: z.boolean().optional(),
});

const IF_NO_QUOTE = " If these words are no quote, do not put them straight after the place.";

export interface CitationVerdict {
  ok: boolean;
  feedback: string;
  checked: number;
  failed: (Partial<FileCitation> & { code: string; hint: string })[];
}

/**
 * Whatever a value offers as a citation, at any depth. An object that is one is searched too, or a
 * draft could pose as one true citation and hide its false ones.
 */
export function citationsIn(value: unknown): unknown[] {
  if (typeof value === "string") return citationsInProse(value);
  if (Array.isArray(value)) return value.flatMap(citationsIn);
  if (!isObject(value)) return [];
  // An artifact's preview is only the start of its text, so it is offered as nothing, and fails.
  if (value.kind === "artifact" && "preview" in value) return [null];

  const { quote, citations, ...rest } = value;
  return [
    ...(quote === undefined ? [] : [{ file: value.file, line: value.line, quote }]),
    ...listOf(citations).flatMap(listedCitations),
    ...Object.values(rest).flatMap(citationsIn),
  ];
}

/** An item under `citations` that holds none is offered as it is, and fails. */
function listedCitations(item: unknown): unknown[] {
  const found = citationsIn(item);
  return found.length > 0 ? found : [item];
}

/** Passes only if there are citations and all of them hold: citing nothing must not pay. */
export function judgeCitations(
  offered: readonly unknown[],
  check: CitationChecker,
): CitationVerdict {
  const judged = offered.length > MAX_CITATIONS ? [] : offered.flatMap((one) => judge(one, check));
  if (judged.length === 0) {
    const feedback = `Give 1 to ${MAX_CITATIONS} citations, each a file, a line and the words found there.`;
    return { ok: false, feedback, checked: 0, failed: [] };
  }
  const failed = judged.filter(({ code }) => code !== "verified");
  const lines = failed.map(
    ({ code, hint, ...citation }) => `- ${JSON.stringify(citation)}: ${code}. ${hint}`,
  );
  const summary = `${failed.length} of ${plural(judged.length, "citation")} failed.`;
  const ok = failed.length === 0;
  return {
    ok,
    feedback: ok ? "" : [summary, ...lines].join("\n"),
    checked: judged.length,
    failed,
  };
}

/** Nothing for words in a text that turn out to cite no file. */
function judge(candidate: unknown, check: CitationChecker): CitationVerdict["failed"] {
  const { data } = citationSchema.safeParse(candidate);
  if (!data) return [{ code: "malformed", hint: "A citation is {file, line, quote}." }];
  const { mayBeNoFile, ...citation } = data;
  const { code, hint, excerpt } = check(citation);
  if (mayBeNoFile && code === "file_missing") return [];
  const nearest = excerpt ? ` The nearest passage: ${JSON.stringify(excerpt)}` : "";
  const inProse = mayBeNoFile === undefined ? "" : IF_NO_QUOTE;
  return [{ ...citation, code, hint: `${hint}${inProse}${nearest}` }];
}
