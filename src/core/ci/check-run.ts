import type { Completion, JudgedGate } from "../gates/completion.ts";
import { byteLength } from "../text.ts";
import { type Annotation, annotationsOf } from "./annotations.ts";
import { markdownList, markdownTable } from "./markdown.ts";

/** GitHub takes 65,535, which it calls characters and counts as bytes. */
const MAX_SUMMARY_BYTES = 60_000;
const MAX_ANNOTATIONS = 200;
const MORE = "There is more on the details page.";

/** What a check run shows beyond its state and its title. */
export interface CheckDetails {
  /** Markdown. */
  summary: string;
  annotations: Annotation[];
}

export function checkDetails(verdict: Completion): CheckDetails {
  const annotations = annotationsOf(verdict);
  const rows = verdict.gates.filter(isShown).map(({ id, status, reason }) => [id, status, reason]);
  const text = [
    ...markdownList([...new Set([...verdict.doubts, ...verdict.findings])]),
    ...markdownTable(["Gate", "Status", "Why"], rows),
  ].join("\n\n");

  let room = MAX_SUMMARY_BYTES;
  const fitting = text.split("\n").filter((line) => {
    room -= byteLength(line) + 1;
    return room >= 0;
  });
  const isCut = room < 0 || annotations.length > MAX_ANNOTATIONS;
  return {
    summary: [...fitting, ...(isCut ? ["", MORE] : [])].join("\n") || "This change needs no gate.",
    annotations: annotations.slice(0, MAX_ANNOTATIONS),
  };
}

function isShown({ required, waived, fails_at_base }: JudgedGate): boolean {
  return required || waived === true || fails_at_base === true;
}
