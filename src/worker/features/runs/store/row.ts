import type { Usage } from "../../../../core/models/usage.ts";
import type { Failure, RunError } from "../../../../core/runs/failure.ts";
import type { Offer } from "../../../../core/runs/offer.ts";
import type { ReviewRun } from "../../../../core/runs/review.ts";
import type { Attachment, Content } from "../../../platform/record/attachments.ts";

/** An offer that nobody has reported the end of. */
export interface OpenAttempt extends Offer {
  claim?: { lease: string; at: number };
}

export interface RunRow extends ReviewRun {
  tree: string | null;
  /** Whether it reviews a proposal. A change's review is kept apart, by its content. */
  hasReviewer: boolean;
  /** Whether an agent token has answered for a reviewer or a person. */
  agentJudged: boolean;
  /** The id of the token that started it. */
  starterId: string;
  /** The engine's last checkpoint, and the event that brought it. */
  checkpoint: Attachment;
  checkpointSeq: number;
  /** Counts its Workflows: it gets a new one when it is resumed, or the last has died. */
  generation: number;
  /** How many Workflows in a row have died before the run got any further. */
  deaths?: number;
  /** Until the engine first takes up a new or resumed run. */
  due?: "start" | "resume";
  /** The last report that the checkpoint includes, and the last that calls for a turn. */
  takenSeq: number;
  neededSeq: number;
  open: OpenAttempt[];
  /** What was open when the run last ended. A call in flight may still answer one of them. */
  leftOpen?: OpenAttempt[];
  /** Why the record, and not the engine, failed the run. */
  stoppedBy?: RunError;
  changedAt: number;
}

/** A run's row, with the checkpoint that it names. */
export interface RunAtCheckpoint {
  row: RunRow;
  checkpoint: Content;
}

/** A report as the record keeps it. An outcome with anyone's text in it is an attachment, `stored`. */
export interface FiledReport {
  attemptId: string;
  call: number;
  from: number;
  to: number;
  usage: Usage;
  stored?: Attachment;
  failure?: Failure;
}

/** Whether the engine has something to take in. */
export function needsTurn(run: RunRow): boolean {
  return run.due !== undefined || run.neededSeq > run.takenSeq;
}
