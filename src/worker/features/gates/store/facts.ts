import type { StandIns } from "../../../../core/gates/stand-in.ts";
import type { Task } from "../../../../core/gates/task.ts";
import type { Facts } from "../../../../core/gates/verdict.ts";
import type { Snapshot } from "../../../../core/git/schemas.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { type GateAt, gatherEvidence } from "./evidence.ts";

/** What the record knows before any git object is read. */
export interface Bearings {
  tip?: string;
  defaultBranch: string;
  task?: Task;
  /** The task's last snapshot. */
  snapshot?: Snapshot;
  standIns: StandIns;
}

export interface FactQuery {
  task?: Task;
  /** The commit that is credited. */
  commit?: string;
  definitions?: string;
  gates: GateAt[];
  standIn: GateAt[];
  obligations: Map<string, string>;
}

/** Reads all that a verdict needs from the other stores, in two calls and not a dozen. */
export class FactStore {
  readonly #context: RecordContext;

  constructor(context: RecordContext) {
    this.#context = context;
  }

  bearings({ task: id, head }: { task?: string; head?: string }): Bearings {
    const { heads, settings, tasks, gateRuns } = this.#context.stores;
    const task = id === undefined ? undefined : tasks.get(id);
    const snapshot = task && tasks.snapshot(task.id);
    return {
      tip: heads.trustedTip() ?? undefined,
      defaultBranch: settings.get().default_branch,
      task,
      snapshot,
      standIns: gateRuns.standIns(head ?? snapshot?.head ?? ""),
    };
  }

  gather({ task, commit = "", definitions = "", ...query }: FactQuery): Facts {
    const { db, stores } = this.#context;
    const { pushed, merged } = stores.forgeFacts.of(commit);
    return {
      task,
      evidence: gatherEvidence(db, query.gates, query.standIn, task),
      approvals: stores.approvals.ofDefinitions(definitions),
      waivers: stores.approvals.waiversAt(commit),
      runs: task ? stores.obligationRuns.of(task.id, query.obligations) : new Map(),
      research: task && stores.research.outcome(task.id),
      review: task && stores.runs.reviewOutcome(task.id),
      reported: {
        pushed: pushed || stores.heads.isReported(commit) || stores.gateRuns.ranInCi(commit),
        merged,
      },
    };
  }
}
