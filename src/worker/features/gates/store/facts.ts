import type { StandIns } from "../../../../core/gates/stand-in.ts";
import type { Harnesses } from "../../../../core/gates/survey-harnesses.ts";
import type { Task } from "../../../../core/gates/task.ts";
import type { Facts } from "../../../../core/gates/verdict.ts";
import type { Snapshot } from "../../../../core/git/schemas.ts";
import type { Given } from "../../../../core/harness/survey.ts";
import type { ReviewContent } from "../../../../core/reviews/content.ts";
import { HeadStore } from "../../../platform/record/heads.ts";
import { SettingStore } from "../../../platform/record/settings.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { ForgeFacts } from "../../ci/store/forge-facts.ts";
import { ResearchStore } from "../../research/store/research.ts";
import { ReviewReader } from "../../reviews/store/reading.ts";
import { RunStore } from "../../runs/store/runs.ts";
import { ObligationRunStore } from "../../tasks/store/obligation-runs.ts";
import { TaskStore } from "../../tasks/store/tasks.ts";
import { ApprovalStore } from "./approvals.ts";
import { failedInCi, type GateAt, gatherEvidence, type Viewer } from "./evidence.ts";
import { GateRunStore } from "./gate-runs.ts";
import { HarnessStore } from "./harnesses.ts";
import { RunTestStore } from "./run-tests.ts";

/** What the record knows before any git object is read. */
export interface TaskContext {
  tip?: string;
  defaultBranch: string;
  task?: Task;
  /** The task's last snapshot. */
  snapshot?: Snapshot;
  given?: Given[];
  standIns: StandIns;
  /** Where the default branch stood before the push that brought HEAD to it. */
  pushedFrom?: string;
}

export interface FactQuery {
  task?: Task;
  /** The commit that is credited. */
  commit?: string;
  viewer?: Viewer;
  definitions?: string;
  /** `ciOnly` for the commit status, to which an agent's review says nothing. */
  review: { content?: ReviewContent; branch?: string | null; ciOnly: boolean };
  planned: Set<string>;
  /** Every gate of the model. */
  gates: GateAt[];
  standIn: GateAt[];
  obligations: Map<string, string>;
  harnesses: Harnesses["gates"];
}

/** Reads all that a verdict needs from the other stores, in two calls and not a dozen. */
export class FactStore {
  static readonly calls = {
    name: "gateFacts",
    reads: ["taskContext", "gather"],
  } as const;

  readonly #context: RecordContext;

  constructor(context: RecordContext) {
    this.#context = context;
  }

  taskContext({ task: id, head }: { task?: string; head?: string }): TaskContext {
    const { store } = this.#context;
    const tasks = store(TaskStore);
    const task = id === undefined ? undefined : tasks.get(id);
    const snapshot = task && tasks.snapshot(task.id);
    return {
      tip: store(HeadStore).trustedTip() ?? undefined,
      defaultBranch: store(SettingStore).get().default_branch,
      task,
      snapshot,
      given: task && store(HarnessStore).givenTo(task.id),
      standIns: store(GateRunStore).standIns(head ?? snapshot?.head ?? ""),
      pushedFrom: head && store(ForgeFacts).pushedFrom(head),
    };
  }

  gather({ task, commit = "", definitions = "", ...query }: FactQuery): Facts {
    const { db, store } = this.#context;
    const { pushed, merged } = store(ForgeFacts).of(commit);
    const failed = failedInCi(
      db,
      [...query.gates, ...query.standIn].filter(([gate]) => !query.planned.has(gate)),
    );
    const matters = ([gate]: GateAt): boolean => query.planned.has(gate) || failed.has(gate);
    const gates = query.gates.filter(matters);
    const evidence = gatherEvidence(db, gates, query.standIn.filter(matters), task, query.viewer);
    for (const gate of evidence.values()) {
      gate.runs = gate.runs.map((run) => store(RunTestStore).withFailures(run));
    }
    return {
      task,
      evidence,
      harnesses: store(HarnessStore).facts(query.harnesses),
      approvals: store(ApprovalStore).ofDefinitions(definitions),
      waivers: store(ApprovalStore).waivers(commit, gates),
      runs: task ? store(ObligationRunStore).of(task.id, query.obligations) : new Map(),
      checks: {
        research: task && store(ResearchStore).outcome(task.id),
        proposal: task && store(RunStore).proposalOutcome(task.id),
        review: store(ReviewReader).outcome({ ...query.review, task_id: task?.id }),
      },
      reported: {
        pushed:
          pushed || store(HeadStore).isReported(commit) || store(GateRunStore).ranInCi(commit),
        merged,
      },
    };
  }
}
