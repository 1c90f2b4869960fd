import type { Failure, RunError } from "../../../../core/graphs/failure.ts";
import type { Offer } from "../../../../core/graphs/offer.ts";
import type { ReviewRun } from "../../../../core/graphs/review.ts";
import type { Usage } from "../../../../core/graphs/usage.ts";

/** An offer that nobody has reported the end of. */
export interface OpenAttempt extends Offer {
  claim?: { lease: string; at: number };
}

export interface RunRow extends ReviewRun {
  tree: string | null;
  hasReviewer: boolean;
  /** Whether an agent token has answered for a reviewer or a person. */
  agentJudged: boolean;
  /** The name of the engine's last checkpoint, and the event that brought it. */
  checkpoint: string;
  checkpointSeq?: number;
  /** Each resumption is a new Workflow. */
  generation: number;
  /** Until the engine first takes up a new or resumed run. */
  due?: "start" | "resume";
  /** The `seq` of the last report that the checkpoint includes, and of the last that needs to be. */
  taken: number;
  urgent: number;
  open: OpenAttempt[];
  /** What was open when the run last ended. A call in flight may still answer one of them. */
  leftOpen?: OpenAttempt[];
  /** Why the record, and not the engine, failed the run. */
  stoppedBy?: RunError;
  changedAt: number;
}

/** A checkpoint or an outcome. A small one's JSON is its event's erasable part; the rest are in R2. */
export interface Stored {
  name: string;
  text?: string;
}

/** A run's row, with the checkpoint that it names. */
export interface RunAtCheckpoint {
  row: RunRow;
  checkpoint: Stored;
}

/** A report as the record keeps it. An outcome with anyone's text in it is `stored` by name. */
export interface FiledReport {
  attemptId: string;
  call: number;
  from: number;
  to: number;
  usage: Usage;
  stored?: string;
  failure?: Failure;
}

/** Whether the engine has something to take in. */
export function needsTurn(run: RunRow): boolean {
  return run.due !== undefined || run.urgent > run.taken;
}
