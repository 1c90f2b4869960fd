import type { Usage } from "../models/usage.ts";
import type { RunStatus } from "./document.ts";

interface OfAttempt {
  attemptId: string;
  nodeId: string;
  attempt: number;
}

export interface EndedAttempt extends OfAttempt {
  step: number;
  status: "completed" | "failed";
  /** The code of its error, if it failed. */
  code?: string;
}

/** One thing that happened in a run. It carries no prompt or output: those are in the document. */
export type Progress =
  | { type: "status"; status: RunStatus }
  | ({ type: "node-ready" } & OfAttempt)
  | ({ type: "node-started" } & OfAttempt)
  | ({ type: "node-ended" } & EndedAttempt)
  | { type: "usage"; usage: Usage };

/** `id` counts from 1 in each run. */
export type RunEvent = Progress & { id: number; at: string };
