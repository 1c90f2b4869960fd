import type { Completion } from "../gates/completion.ts";
import { grounds } from "../gates/wording.ts";
import { describeHarness } from "../harness/wording.ts";

export const STATUS_CONTEXT = "proofhouse";
/** GitHub refuses a longer description, or one with a character that takes four bytes. */
const MAX_DESCRIPTION = 140;
const WIDE_CHARACTERS = /[\u{10000}-\u{10ffff}]/gu;

export interface CommitStatus {
  state: "success" | "failure" | "pending";
  description: string;
}

type Verdict = Pick<
  Completion,
  "verified" | "finishable" | "blocking" | "unverified" | "doubts"
> & {
  gates: Pick<
    Completion["gates"][number],
    "id" | "required" | "reason" | "waived" | "fails_at_base" | "harness"
  >[];
};

/** A verdict as one required check. Only `verified` is a success. */
export function commitStatus(verdict: Verdict): CommitStatus {
  const { verified, finishable, blocking, unverified, doubts, gates } = verdict;
  if (verified) {
    const failing = gates.filter((gate) => gate.fails_at_base).map(({ id }) => id);
    const warning =
      failing.length > 0 ? `. Already failing at its base: ${failing.join(", ")}` : "";
    return status("success", (grounds(gates) || "This change needs no gate") + warning);
  }

  const altered = gates.find(({ harness }) => harness?.status === "altered");
  if (finishable && altered?.harness)
    return status("failure", describeHarness(altered.id, altered.harness));

  const ids = finishable ? unverified : blocking;
  const state = finishable ? "pending" : "failure";
  if (ids.length === 0) return status(state, doubts.join(" "));
  const reason = ids.length === 1 && gates.find(({ id }) => id === ids[0])?.reason;
  const named = `${finishable ? "Awaiting" : "Blocked by"} ${ids.join(", ")}`;
  return status(state, reason ? `${named}: ${reason}` : named);
}

function status(state: CommitStatus["state"], text: string): CommitStatus {
  const narrow = text.replace(WIDE_CHARACTERS, "\uFFFD");
  const fits = narrow.length <= MAX_DESCRIPTION;
  return { state, description: fits ? narrow : `${narrow.slice(0, MAX_DESCRIPTION - 1)}…` };
}
