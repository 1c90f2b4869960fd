import { groupBy } from "../../../core/lists.ts";
import { plural } from "../../../core/text.ts";
import { indented, oneLine } from "../../output.ts";
import { FOR_OTHER_LEG, type Job, SETS_UP } from "../ci/job.ts";
import type { Check, JobReading } from "./checks.ts";

const MAX_LABEL_LENGTH = 80;

/** A step of CI that gives no gate, or a whole job if it has no `step`. */
export interface LeftOut {
  workflow: string;
  job: string;
  step?: string;
  reason: string;
}

/** Each step once, however many legs its job has. One that gives a gate in any leg is not left out. */
export function leftOutOf(
  jobs: ReadonlyMap<Job, JobReading>,
  whyNoGate: (check: Check) => string | undefined,
): LeftOut[] {
  const byJob = groupBy([...jobs], ([{ file, id }]) => `${file} ${id}`);
  return [...byJob.values()].flatMap((all): LeftOut[] => {
    const [first] = all as [[Job, JobReading]];
    const place = { workflow: first[0].file, job: first[0].id };
    const legs = all.filter(([, { skipped }]) => !skipped);
    if (legs.length === 0) return [{ ...place, reason: first[1].skipped as string }];

    const fates = legs.flatMap(([job, { checks, reasons }]) =>
      job.steps.map((step, at) => {
        const own = checks.filter(({ origin }) => origin?.steps.includes(step)).map(whyNoGate);
        const reason = reasons.get(step) ?? own.find(Boolean);
        return { at, step: step.label, reason, isTaken: own.includes(undefined) };
      }),
    );
    return [...groupBy(fates, ({ at, step }) => `${at} ${step}`).values()].flatMap((same) => {
      const telling =
        same.find(({ isTaken }) => isTaken) ?? same.find(({ reason }) => reason !== FOR_OTHER_LEG);
      const { step, reason } = telling ?? same[0] ?? {};
      return reason ? { ...place, step, reason } : [];
    });
  });
}

/** By reason, since most are shared. Steps such as a checkout are only counted. */
export function renderLeftOut(leftOut: readonly LeftOut[]): string[] {
  if (leftOut.length === 0) return [];
  const byReason = groupBy(leftOut, ({ reason }) => reason);
  const setUp = byReason.get(SETS_UP)?.length ?? 0;
  byReason.delete(SETS_UP);
  const lines = [...byReason].flatMap(([reason, all]) => [
    `${reason[0]?.toUpperCase()}${reason.slice(1)}:`,
    ...indented(all.map(placeOf)),
  ]);
  if (setUp > 0)
    lines.push(
      `${plural(setUp, "step only sets up or reports", "steps only set up or report")}. --json lists them.`,
    );
  return ["Left out of CI's steps:", ...indented(lines)];
}

function placeOf({ workflow, job, step }: LeftOut): string {
  const label =
    step && step.length > MAX_LABEL_LENGTH ? `${step.slice(0, MAX_LABEL_LENGTH)}…` : step;
  return oneLine([workflow.split("/").at(-1), job, label].filter(Boolean).join(" > "));
}
