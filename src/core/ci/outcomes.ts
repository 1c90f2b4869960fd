import type { Gate } from "../gates/model.ts";
import { type CiAttempt, type CiOutcome, MAX_OTHER_FAILURES } from "../gates/run.ts";
import { groupBy } from "../lists.ts";
import type { JobReport, ReceivedFacts } from "./facts.ts";
import { allVerdicts, disagree, judgeGate } from "./fold.ts";
import { type Say, worstFirst } from "./legs.ts";
import { attemptNumber, type CiRun, type Circumstances, groupRuns } from "./runs.ts";

export interface HashedGate {
  gate: Gate;
  inputs_hash: string;
}

/** The evidence that a commit's facts amount to: at most one outcome for each gate. */
export function ciOutcomes(
  facts: ReceivedFacts,
  gates: readonly HashedGate[],
  circumstances: Circumstances,
): CiOutcome[] {
  const runs = groupRuns([...facts.keys()], circumstances);
  const runOf = new Map(runs.flatMap((run) => run.jobs.map((job) => [job, run])));
  const attemptOf = ({ job }: Say): CiAttempt => ({
    attempt: nameOfAttempt(job, runOf.get(job) as CiRun),
    at: new Date(job.at).toISOString(),
    received_at: facts.get(job),
    url: job.url,
  });

  return gates.flatMap(({ gate, inputs_hash }): CiOutcome[] => {
    const say = judgeGate(gate, runs);
    if (!say) return [];
    const { status, reason, job } = say;
    const deciding = attemptOf(say);
    const verdicts = allVerdicts(gate, runs);
    const failures = verdicts
      .filter((each) => each.status === "fail")
      .sort(worstFirst)
      .map(attemptOf);
    const otherFailures = [...groupBy(failures, ({ attempt }) => attempt).values()]
      .flatMap((legs) => legs.slice(0, 1))
      .filter(({ attempt }) => status !== "fail" || attempt !== deciding.attempt)
      .slice(0, MAX_OTHER_FAILURES);
    const about = {
      gate: gate.id,
      inputs_hash,
      command: gate.runs,
      branch: job.branch,
      ...deciding,
      otherFailures,
    };
    if (status !== "pass" && status !== "fail") return [{ ...about, status: "awaiting", reason }];
    return [{ ...about, status, flaky: disagree(verdicts) || undefined }];
  });
}

/** A check has no attempts, so only its time tells one from the next. */
function nameOfAttempt(job: JobReport, run: CiRun): string {
  if (job.source === "check") return `${run.id} at ${new Date(job.at).toISOString()}`;
  return `run ${run.id}, attempt ${attemptNumber(job, run)}`;
}
