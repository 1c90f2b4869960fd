import * as z from "zod";
import { TRUSTS } from "../gates/model.ts";
import { executorSchema } from "../runs/document.ts";
import { type Finding, findingSchema, SEVERITIES } from "./finding.ts";

/** A finding as it passes from round to round. */
export interface HeldFinding extends Finding {
  /** The content in which a reviewer last saw it stand. Only other content can fix it. */
  standsIn: string;
  /** Whether a reviewer has read an answer to it. */
  isHeard?: boolean;
}

const leftOutSchema = z.object({
  file: z.string(),
  why: z.enum(["lock", "binary", "generated"]),
});
export type LeftOut = z.infer<typeof leftOutSchema>;

export const reviewSchema = z.object({
  id: z.string(),
  status: z.enum(["running", "approved", "changes-requested", "unavailable"]),
  round: z.int(),
  findings: z.array(findingSchema).describe("Open ones first, the most severe first"),
  unreviewed: z.array(z.string()).describe("Files that no reviewer has read as they now are"),
  left_out: z.array(leftOutSchema).describe("Files that need no reading"),
  error: z.string().optional().describe("Why something is unreviewed, and what to do about it"),
  awaits_person: z.boolean().describe("Its rounds have run out with findings still open"),
  files: z.int().describe("How many files the change has"),
  trust: z.enum(TRUSTS).describe("`ci` if no agent token answered, in this round or those before"),
  executor: executorSchema,
  run_id: z.string().nullable().describe("Null if there was nothing new for a reviewer to read"),
  tree: z.string(),
  commit: z.string().nullable().describe("Null if the snapshot has uncommitted edits"),
  base: z.string().nullable(),
  branch: z.string().nullable(),
  task_id: z.string().nullable(),
  started_by: z.string(),
  started_at: z.iso.datetime(),
});
export type Review = z.infer<typeof reviewSchema>;

export const reviewSummarySchema = reviewSchema
  .omit({ findings: true, unreviewed: true, left_out: true })
  .extend({ blocking: z.int().describe("How many open findings are blocking or major") });
export type ReviewSummary = z.infer<typeof reviewSummarySchema>;

export function summaryOf(review: Review): ReviewSummary {
  return reviewSummarySchema.parse({ ...review, blocking: review.findings.filter(blocks).length });
}

/** What a round has come to. */
export interface RoundResult {
  findings: HeldFinding[];
  unreviewed: string[];
  error?: string;
}

/** Someone's answer to a finding. A maintainer's `closes` it. */
export interface Decline {
  by: string;
  why: string;
  closes: boolean;
}

export function isOpen({ status }: Finding): boolean {
  return status === "open";
}

/** Whether a finding withholds approval. */
export function blocks(finding: Finding): boolean {
  return isOpen(finding) && finding.severity !== "minor";
}

export function bySeverity(a: Pick<Finding, "severity">, b: Pick<Finding, "severity">): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

/** Changes are requested only on the word of a reviewer who saw this content. */
export function statusOf({ findings, unreviewed }: RoundResult, content: string): Review["status"] {
  const blocking = findings.filter(blocks);
  if (blocking.some(({ standsIn }) => standsIn === content)) return "changes-requested";
  return blocking.length + unreviewed.length > 0 ? "unavailable" : "approved";
}

export function withDecline(finding: HeldFinding, decline: Decline | undefined): HeldFinding {
  if (!decline || !isOpen(finding)) return finding;
  const { by, why, closes } = decline;
  return { ...finding, answer: { by, why }, ...(closes && { status: "declined", why }) };
}

export function placeOf({ file, line, removed }: Finding): string {
  if (file === null) return "no place";
  return removed ? `${file}, removed line ${line}` : `${file}:${line}`;
}
