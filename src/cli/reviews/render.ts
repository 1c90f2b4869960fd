import { listed } from "../../core/gates/wording.ts";
import type { Finding } from "../../core/reviews/finding.ts";
import { blocks, isOpen, placeOf, type Review } from "../../core/reviews/review.ts";
import { plural } from "../../core/text.ts";
import { oneLine } from "../output.ts";

const QUOTED_LINES = 3;

/** Open findings in full. With `all`, the closed ones too; otherwise only how many there are. */
export function renderReview(review: Review, { all = false, next = true } = {}): string[] {
  const { findings, unreviewed, left_out, error, status } = review;
  const closed = (["fixed", "refuted", "declined"] as const)
    .map((word) => [findings.filter((finding) => finding.status === word).length, word] as const)
    .flatMap(([count, word]) => (count > 0 ? `${count} ${word}` : []));
  const notes = [
    closed.length > 0 && !all && `Closed: ${closed.join(", ")}.`,
    left_out.length > 0 && `Left out: ${listed(left_out.map((it) => `${it.file} (${it.why})`))}.`,
    unreviewed.length > 0 && status !== "running" && `Unreviewed: ${listed(unreviewed)}.`,
    error,
    next && nextStep(review),
  ].flatMap((note) => (note ? oneLine(note) : []));
  return [
    headline(review),
    ...findings.filter((finding) => all || isOpen(finding)).flatMap(findingLines),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}

function headline({ id, status, round, findings, files }: Review): string {
  const open = plural(findings.filter(blocks).length, "finding");
  const words = {
    running: "Under way",
    approved: files === 0 ? "Approved: nothing differs from the base" : "Approved",
    "changes-requested": `Changes requested: ${open} to fix`,
    unavailable: "Not reviewed",
  };
  return `${words[status]} (round ${round}, ${plural(files, "file")}, ${id}).`;
}

function findingLines(finding: Finding): string[] {
  const { id, status, severity, quote, text, suggestion, why, answer } = finding;
  const details = [
    ...(quote?.split("\n", QUOTED_LINES) ?? []).map((line) => `| ${line}`),
    text,
    suggestion && `Suggestion: ${suggestion}`,
    answer && `${answer.by} declined it: ${answer.why}`,
    why && why !== answer?.why && `Why ${status}: ${why}`,
  ];
  return [
    "",
    `  ${isOpen(finding) ? "" : `${status} `}${severity}  ${id}  ${oneLine(placeOf(finding))}`,
    ...details.flatMap((detail) => (detail ? `      ${oneLine(detail)}` : [])),
  ];
}

function nextStep({ status, awaits_person, run_id }: Review): string | undefined {
  if (status === "running") return `Next: proofhouse run watch ${run_id}`;
  if (status !== "changes-requested") return undefined;
  const decline = 'proofhouse review decline ID --why "TEXT"';
  return awaits_person
    ? `These now wait for a person, who can fix them, or close one with: ${decline}`
    : `Next: fix them and review again, or answer one with: ${decline}`;
}
