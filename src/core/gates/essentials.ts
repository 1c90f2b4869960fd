// The part of a verdict that its reader has to act on. Every surface that prints text shows this.

import type { Completion, JudgedObligation } from "./completion.ts";

export function pressingFindings({ findings, asides }: Completion): string[] {
  return findings.filter((finding) => !asides.includes(finding));
}

export function owedObligations({ obligations }: Completion): JudgedObligation[] {
  return obligations.filter(
    ({ declared, status }) => declared && status !== "pass" && status !== "exempt",
  );
}

/** A task that has changed nothing has nothing against it, but there is no work to call verified. */
export function hasNoChange({ present, verified, plan }: Completion): boolean {
  return present && verified && plan.mode === "affected" && plan.changed.length === 0;
}
