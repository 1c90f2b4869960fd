import type { Child } from "hono/jsx";
import type { Completion } from "../../../../core/gates/completion.ts";
import { summarise, type VerdictSummary } from "../../../../core/gates/history.ts";
import { listed } from "../../../../core/gates/wording.ts";
import { Status } from "../ui/status.tsx";

/** A whole verdict or a remembered one, and whether its task's research waits for a person. */
export type Standing = VerdictSummary & { isAsking?: boolean };

export function standingOf(completion: Completion, isAsking?: boolean): Standing {
  return { ...summarise(completion, undefined), isAsking };
}

/** Only `verified` is green. Finishable may mean no more than that nothing has been run. */
export function wordFor(
  standing: Standing,
): "refused" | "altered" | "ask" | "unverified" | "owed" | "verified" {
  if (!standing.finishable) return "refused";
  if (standing.refused_for === "altered") return "altered";
  if (standing.isAsking) return "ask";
  if (!standing.verified) return "unverified";
  return standing.owed ? "owed" : "verified";
}

/** What most stands in the way, in a few words. */
export function obstacleOf(standing: Standing): string | undefined {
  const { blocking, unverified, doubts, owed, isAsking } = standing;
  if (blocking.length > 0) return `Blocked by ${listed(blocking)}`;
  if (doubts[0]) return doubts[0].split(/\.(?: |$)/, 1)[0];
  if (isAsking) return "Its research has ended in questions";
  if (unverified.length > 0) return `No pass yet for ${listed(unverified)}`;
  return owed && `It cannot be completed until it discharges ${listed(owed)}`;
}

export function StandingStatus({ of }: { of: Standing }): Child {
  return <Status is={wordFor(of)} />;
}
