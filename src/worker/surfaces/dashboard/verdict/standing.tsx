import type { Child } from "hono/jsx";
import type { Completion } from "../../../../core/gates/completion.ts";
import { listed } from "../../../../core/gates/wording.ts";
import { Status } from "../ui/status.tsx";

/** What a whole verdict and a remembered one have in common. */
export type Standing = Pick<
  Completion,
  "finishable" | "verified" | "blocking" | "unverified" | "doubts"
>;

/** Finishable is not a pass: it may mean only that nothing has been run. */
export function wordFor({ finishable, verified }: Standing): "verified" | "unverified" | "refused" {
  if (verified) return "verified";
  return finishable ? "unverified" : "refused";
}

/** What most stands in the way, in a few words. */
export function obstacleOf({ blocking, unverified, doubts }: Standing): string | undefined {
  if (blocking.length > 0) return `Blocked by ${listed(blocking)}`;
  if (doubts[0]) return doubts[0].split(/\.(?: |$)/, 1)[0];
  return unverified.length > 0 ? `No pass yet for ${listed(unverified)}` : undefined;
}

export function StandingStatus({ of }: { of: Standing }): Child {
  return <Status is={wordFor(of)} />;
}
