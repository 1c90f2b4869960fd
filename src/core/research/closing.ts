import { answerWith } from "./feedback.ts";
import { HIDDEN_OPENING } from "./match/sentence.ts";
import { unsupportedNumbers } from "./numbers.ts";
import type { Gap } from "./state.ts";
import { strictnessOf } from "./strictness.ts";
import type { Finding } from "./submission.ts";
import { isQuoted, objectionTo, type Reading } from "./support/compare.ts";
import { type GapVerdict, isFailure, type SourceVerdict } from "./verdict.ts";
import { isNonAnswer, sharesContentWord } from "./wording.ts";

export interface CheckedSource {
  verdict: SourceVerdict;
  /** Whether it can say what is wanted: `evidence`, or a file under the requirement paths. */
  isRequirement: boolean;
}

export interface CheckedFinding extends Omit<Finding, "sources"> {
  sources: CheckedSource[];
}

type Reason = Exclude<GapVerdict["reason"], "unavailable" | null>;

const MAX_NAMED_NUMBERS = 10;

const HINTS = {
  no_finding: "Add a finding for this gap.",
  source_failed: "Mend or drop each failed source: one is enough to keep the gap open.",
  inference_only: "Reasoning cannot close a gap. Quote a source.",
  non_answer: "Say what the source says, or leave the gap for a person.",
  needs_evidence:
    "Code shows what happens, not what is wanted. Quote `evidence` or a requirements file.",
  unrelated_answer: "The answer shares no word with its quotes.",
};

/** Whether a gap's findings, taken together, close it. */
export function closeGap(gap: Gap, findings: readonly CheckedFinding[]): GapVerdict {
  const claimed = findings.flatMap(({ category }) => category ?? []);
  const { category, cue } = strictnessOf(gap, claimed);
  const isStrict = cue !== null;

  const answered = findings.filter(({ answer }) => !isNonAnswer(answer));
  const answers = distinct(answered.map(({ answer }) => answer));
  const verified = answered.flatMap(verifiedSources);
  // The source's own spelling, since marks that the matcher forgives could split or spell a number.
  const sentences = distinct(verified.map(({ verdict }) => verdict.sentence ?? ""));
  const reading = { question: gap.text || gap.id, answer: answers.join("\n"), sentences };
  const isVerbatim = isQuoted(reading);
  const numbers = isVerbatim ? [] : unsupportedNumbers(answers, sentences);
  const objection = verified.length > 0 ? objectionOf(reading, verified, isVerbatim) : undefined;
  const sources = findings.flatMap((finding) => finding.sources.map(({ verdict }) => verdict));

  const faults: [Reason, boolean][] = [
    ["no_finding", findings.length === 0],
    ["source_failed", sources.some(isFailure)],
    ["inference_only", !sources.some(({ code }) => code === "verified")],
    ["non_answer", verified.length === 0],
    ["needs_evidence", isStrict && !verified.some(({ isRequirement }) => isRequirement)],
    ["unsupported_detail", isStrict && numbers.length > 0],
    ["unsupported_answer", objection !== undefined],
  ];
  const reason = faults.find(([, holds]) => holds)?.[0] ?? null;

  const warnings: GapVerdict["warnings"] = [];
  if (sentences.length > 0 && reason !== "unsupported_answer") {
    if (!isStrict && numbers.length > 0) warnings.push("unsupported_detail");
    if (!sharesContentWord(answers, sentences)) warnings.push("unrelated_answer");
  }

  const hints = {
    ...HINTS,
    unsupported_detail: numbersHint(numbers),
    unsupported_answer: objection,
  };
  return {
    id: gap.id,
    sentences,
    support: isVerbatim && objection === undefined ? "quoted" : "unchecked",
    answer: reading.answer,
    severity: gap.severity,
    category,
    cue,
    status: reason ? "open" : "closed",
    reason,
    warnings,
    hint: [...(reason ? [reason] : []), ...warnings].map((code) => hints[code]).join(" "),
    sources,
  };
}

function distinct(texts: readonly string[]): string[] {
  return [...new Set(texts)];
}

function verifiedSources({ sources }: CheckedFinding): CheckedSource[] {
  return sources.filter(({ verdict }) => verdict.code === "verified");
}

function objectionOf(
  reading: Reading,
  verified: readonly CheckedSource[],
  isVerbatim: boolean,
): string | undefined {
  const sources = verified.map(({ verdict }) => verdict);
  if (sources.every((it) => it.label === "evidence" && it.sentence?.startsWith(HIDDEN_OPENING))) {
    return "The quotes are from an HTML comment, such as a template's, which readers do not see. Quote what the author wrote.";
  }
  if (isVerbatim) return undefined;
  const objection = objectionTo(reading, distinct(sources.flatMap(({ file }) => file ?? [])));
  return objection && `${objection} ${answerWith(reading.sentences)}`;
}

function numbersHint(numbers: readonly string[]): string {
  const named = numbers.slice(0, MAX_NAMED_NUMBERS).map((number) => number.slice(0, 40));
  return `No quoted sentence has ${named.join(", ")}. Quote where it comes from, or leave it out.`;
}
