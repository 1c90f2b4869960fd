// What Proofhouse did in a month, added up from the log.

import * as z from "zod";
import { REFUSAL_CAUSES, type VerdictSummary } from "../gates/history.ts";

export const digestSchema = z.object({
  month: z.string(),
  refused: z
    .record(z.enum([...REFUSAL_CAUSES, "research"]), z.int())
    .describe("Claims, by their first cause. Asking again about the same files counts once"),
  altered_tests: z.int().describe("Tests of the base that changes broke, skipped or lost"),
  findings_fixed: z.int().describe("Review findings that a later round found fixed"),
  saved_ms: z.int().describe("How long the gate runs took that other snapshots reused"),
});
export type Digest = z.infer<typeof digestSchema>;

/** Takes a month's events in order, so that it can go on from where it stopped. */
export class MonthTally {
  readonly digest: Digest;
  readonly #refusals = new Set<string>();
  readonly #alteredBySubject = new Map<string, number>();
  readonly #savedByTree = new Map<string, number>();

  constructor(month: string) {
    const refused = { fail: 0, stale: 0, altered: 0, model: 0, research: 0 };
    this.digest = { month, refused, altered_tests: 0, findings_fixed: 0, saved_ms: 0 };
  }

  addVerdict(verdict: VerdictSummary): void {
    const { tree = "", task_id, branch, refused_for, altered_tests = 0, saved_ms = 0 } = verdict;
    // The first release did not keep the cause.
    const cause = refused_for ?? (verdict.finishable ? undefined : "fail");
    if (cause && !this.#refusals.has(tree)) {
      this.#refusals.add(tree);
      this.digest.refused[cause]++;
    }
    const subject = task_id ?? branch ?? tree;
    this.digest.altered_tests += raise(this.#alteredBySubject, subject, altered_tests);
    this.digest.saved_ms += raise(this.#savedByTree, tree, saved_ms);
  }
}

/** Keeps the most that a key has had, and gives how much that rose. */
function raise(highest: Map<string, number>, key: string, value: number): number {
  const rise = Math.max(0, value - (highest.get(key) ?? 0));
  if (rise > 0) highest.set(key, value);
  return rise;
}
