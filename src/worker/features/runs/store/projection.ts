import { isTrusted } from "../../../../core/actor.ts";
import { addUsage, NO_USAGE, tokensOf } from "../../../../core/models/usage.ts";
import { overspend } from "../../../../core/runs/budget.ts";
import { hasEnded, type RunStatus } from "../../../../core/runs/document.ts";
import type { Run } from "../../../../core/runs/engine/run.ts";
import type { RunError } from "../../../../core/runs/failure.ts";
import type { Limits } from "../../../../core/runs/limits.ts";
import type { Offer } from "../../../../core/runs/offer.ts";
import type { EndedAttempt, Progress } from "../../../../core/runs/progress.ts";
import type { Attachment } from "../../../platform/record/attachments.ts";
import type { Logged, Projection } from "../../../platform/record/event-log.ts";
import type { FiledReport, RunRow } from "./row.ts";
import type { RunTables } from "./tables.ts";

export type NewGraphRun = Pick<
  RunRow,
  | "id"
  | "name"
  | "origin"
  | "title"
  | "executor"
  | "task_id"
  | "commit"
  | "tree"
  | "limits"
  | "threshold"
  | "hasReviewer"
  | "checkpoint"
>;

/** What a turn of the engine came to. */
export type Advance = Pick<
  RunRow,
  "id" | "checkpoint" | "takenSeq" | "step" | "nodeRuns" | "verdict" | "score" | "blocking"
> & {
  status: Run["status"];
  ended: EndedAttempt[];
  offered: Offer[];
};

export interface RunEvents {
  "run.started": NewGraphRun;
  "run.advanced": Advance;
  "run.claimed": { id: string; attemptId: string; lease: string };
  "run.reported": { id: string; report: FiledReport };
  /** Without an error, the run was cancelled. */
  "run.stopped": { id: string; error?: RunError };
  "run.resumed": { id: string; limits: Limits };
  /** Its Workflow had died, so it gets another. */
  "run.restarted": { id: string };
  /** Redacted learnings were taken out. `outcomes` are by the `seq` of their reports. */
  "run.redacted": { id: string; checkpoint: Attachment; outcomes: Record<number, Attachment> };
}

export function graphRunProjection(tables: RunTables): Projection<RunEvents> {
  /** `change` edits the run and says what happened; a change of status is announced for it. */
  function edit<Data extends { id: string }>(
    change: (run: RunRow, event: Logged<Data>) => Progress[],
  ): (event: Logged<Data>) => void {
    return (event) => {
      const run = tables.get(event.data.id);
      const before = run.status;
      const progress = change(run, event);
      if (run.status !== before) progress.push({ type: "status", status: run.status });
      if (hasEnded(run.status) && run.open.length > 0) run.leftOpen = run.open.splice(0);
      run.ended_at = hasEnded(run.status) ? (run.ended_at ?? event.at) : null;
      run.changedAt = Date.parse(event.at);
      for (const item of progress) {
        tables.addEvent(run.id, { id: ++run.events, at: event.at, ...item });
      }
      tables.update(run);
    };
  }

  return {
    "run.started": (event) => {
      tables.insert(event.seq, startedRow(event));
      tables.addEvent(event.data.id, { id: 1, at: event.at, type: "status", status: "running" });
    },
    "run.advanced": edit(advanced),
    "run.claimed": edit((run, { data: { attemptId, lease }, at }) => {
      tables.addLease(run.id, lease, attemptId);
      const held = run.open.filter(({ id }) => id === attemptId);
      for (const offer of held) offer.claim = { lease, at: Date.parse(at) };
      return held.map((offer) => progressOf("node-started", offer));
    }),
    "run.reported": edit((run, event) => {
      const { report } = event.data;
      const stored = report.stored && attachmentIn(event, report.stored);
      tables.addReport(run.id, event.seq, { ...report, stored });
      return reported(run, event);
    }),
    "run.stopped": edit((run, { data: { error } }) => {
      run.status = error ? "failed" : "cancelled";
      run.stoppedBy = error;
      return [];
    }),
    "run.resumed": edit((run, { data: { limits } }) => {
      Object.assign(run, { status: "running", due: "resume", limits, stoppedBy: undefined });
      run.deaths = undefined;
      run.generation++;
      tables.markUncollected(run.id);
      return [];
    }),
    "run.restarted": edit((run) => {
      run.generation++;
      run.deaths = (run.deaths ?? 0) + 1;
      return [];
    }),
    "run.redacted": ({ data: { id, checkpoint, outcomes }, seq }) => {
      tables.update({ ...tables.get(id), checkpoint, checkpointSeq: seq });
      for (const [report, stored] of Object.entries(outcomes)) {
        tables.replaceOutcome(id, Number(report), stored);
      }
    },
  };
}

/**
 * Events of format 1 give a value's name within the run's folder. The value is then the event's own
 * erasable part, if it has one, and otherwise in R2.
 */
function attachmentIn(
  { data, seq, erasable }: Logged<{ id: string }>,
  given: Attachment,
): Attachment {
  if (typeof given !== "string" || given.startsWith(`${data.id}/`)) return given;
  return erasable === undefined ? `${data.id}/${given}` : [seq];
}

function startedRow(event: Logged<NewGraphRun>): RunRow {
  const { data, actor, at, seq } = event;
  return {
    ...data,
    checkpoint: attachmentIn(event, data.checkpoint),
    checkpointSeq: seq,
    status: "running",
    started_by: actor.name,
    starterId: actor.id,
    started_at: at,
    ended_at: null,
    step: 0,
    nodeRuns: 0,
    usage: NO_USAGE,
    verdict: null,
    trust: "local",
    agentJudged: false,
    generation: 1,
    due: "start",
    takenSeq: 0,
    neededSeq: 0,
    open: [],
    changedAt: Date.parse(at),
    events: 1,
  };
}

/** `taken` is format 1's name for `takenSeq`. */
function advanced(run: RunRow, event: Logged<Advance & { taken?: number }>): Progress[] {
  const { status, ended, offered, checkpoint, taken, ...figures } = event.data;
  Object.assign(run, { takenSeq: taken }, figures, { due: undefined, deaths: undefined });
  run.checkpoint = attachmentIn(event, checkpoint);
  run.checkpointSeq = event.seq;
  run.open.push(...offered);
  run.status = status === "running" ? waitingStatus(run) : status;
  return [
    ...ended.map((attempt): Progress => ({ type: "node-ended", ...attempt })),
    ...offered.map((offer) => progressOf("node-ready", offer)),
  ];
}

function reported(
  run: RunRow,
  { data: { report }, actor, seq }: Logged<RunEvents["run.reported"]>,
): Progress[] {
  const { attemptId, usage, stored, failure } = report;
  const isLast = stored !== undefined || failure !== undefined;
  run.usage = addUsage(run.usage, usage);
  if (isLast || overspend(run.usage, run.limits, "run")) run.neededSeq = seq;
  const offer = [...run.open, ...(run.leftOpen ?? [])].find(({ id }) => id === attemptId);
  if (stored && offer?.judges) {
    run.agentJudged ||= !isTrusted(actor);
    // A trusted person's answer does not stand in for a reviewer's.
    if (run.agentJudged) run.trust = "local";
    else if (offer.kind === "agent") run.trust = "ci";
  }
  if (isLast && !hasEnded(run.status)) {
    run.open = run.open.filter(({ id }) => id !== attemptId);
    run.status = waitingStatus(run);
  }
  return tokensOf(usage) + usage.costUsd > 0 ? [{ type: "usage", usage: run.usage }] : [];
}

function waitingStatus({ open }: RunRow): RunStatus {
  return open.some(({ kind }) => kind === "human") ? "interrupted" : "running";
}

function progressOf(type: "node-ready" | "node-started", { id, nodeId, attempt }: Offer): Progress {
  return { type, attemptId: id, nodeId, attempt };
}
