import { groupBy } from "../lists.ts";
import { type JobReport, verdictOf } from "./facts.ts";
import type { JobSelector } from "./matching.ts";

/**
 * What a job, a run or a whole commit says about one gate. `awaiting` may still become a verdict;
 * `silent` never will. Both have a reason.
 */
export interface Say {
  status: "fail" | "silent" | "awaiting" | "pass";
  reason: string;
  /** The job that decided it. */
  job: JobReport;
}

const WORST_FIRST: Say["status"][] = ["fail", "silent", "awaiting", "pass"];

export function isVerdict(say: Say | undefined): boolean {
  return say?.status === "pass" || say?.status === "fail";
}

export function worstFirst(a: Say, b: Say): number {
  return WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status) || b.job.at - a.job.at;
}

/** What one job says by itself: its own conclusion, or that of the gate's step. */
export function judgeJob({ step }: JobSelector, job: JobReport): Say {
  const name = `job \`${job.name}\``;
  if (job.conclusion === undefined) {
    return { status: "awaiting", reason: `${name} has not finished`, job };
  }
  if (step === undefined) return concluded(name, job.conclusion, job);

  const [worst] = (job.steps ?? [])
    .filter((candidate) => candidate.name === step)
    .map(({ conclusion }) => concluded(`step \`${step}\` of ${name}`, conclusion, job))
    .sort(worstFirst);
  return worst ?? { status: "silent", reason: `${name} ran no step \`${step}\``, job };
}

function concluded(subject: string, conclusion: string, job: JobReport): Say {
  const status = verdictOf(conclusion) ?? "silent";
  const reason = `${subject} ended as \`${conclusion || "nothing"}\``;
  return { status, reason: status === "silent" ? `${reason}, which is no verdict` : reason, job };
}

/** Each leg of a run as its reruns left it. A rerun may cover only some of them. */
export function standingLegs(says: readonly Say[]): Say[] {
  const byName = [...groupBy(says, ({ job }) => job.name).values()];
  const lastDebut = Math.max(...byName.map((same) => Math.min(...same.map(attemptOf))));
  // A matrix that is skipped is one job. When a rerun expands it, its legs have other names.
  const wasExpanded = ({ job }: Say): boolean =>
    job.source === "actions" && job.conclusion === "skipped" && job.attempt < lastDebut;

  return byName.flatMap(lastWord).filter((say) => !wasExpanded(say));
}

/** Jobs may share a name, so a rerun of one of them replaces only one: the worst. */
function lastWord(sameName: Say[]): Say[] {
  const ordered = sameName.toSorted((a, b) => attemptOf(a) - attemptOf(b) || worstFirst(a, b));
  let standing: Say[] = [];
  for (const rerun of groupBy(ordered, attemptOf).values()) {
    const replaced = rerun.map((say, index) => {
      const earlier = standing[index];
      return earlier && isVerdict(earlier) && !isVerdict(say) ? earlier : say;
    });
    standing = [...replaced, ...standing.slice(rerun.length)].sort(worstFirst);
  }
  return standing;
}

function attemptOf({ job }: Say): number {
  return job.attempt;
}
