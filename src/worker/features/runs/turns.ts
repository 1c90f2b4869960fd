import { NO_USAGE } from "../../../core/models/usage.ts";
import { roundIn } from "../../../core/reviews/round.ts";
import { advance, openSlots, resume } from "../../../core/runs/engine/engine.ts";
import type { Report, Run } from "../../../core/runs/engine/run.ts";
import { nodeOf } from "../../../core/runs/format/graph.ts";
import { isServiceNode } from "../../../core/runs/format/node.ts";
import { offersOf } from "../../../core/runs/offer.ts";
import {
  blockingFindings,
  resultOf,
  resultStatus,
  reviewScore,
} from "../../../core/runs/result.ts";
import type { RunData } from "./data.ts";
import { runServiceNode } from "./service-nodes.ts";
import type { RunRow } from "./store/row.ts";
import type { ReadReport } from "./store/tables.ts";
import type { Driver, Next, Turn, TurnWork } from "./store/turns.ts";
import { TurnStore } from "./store/turns.ts";

/** A turn gives the engine what has been reported since the last, and records where it got to. */
export async function takeTurn(data: RunData, driver: Driver, eventType: string): Promise<Next> {
  const turns = data.repo.update(TurnStore);
  const work = await turns.begin(driver.id);
  const turn = work && (await advanceRun(data, work));
  const { isRecorded, ...next } = await turns.finish(driver, eventType, turn);
  if (turn && !isRecorded) await data.discard(turn.checkpoint);
  return next;
}

async function advanceRun(data: RunData, work: TurnWork): Promise<Turn> {
  const { row, reports: filed } = work;
  const { run: before } = await data.current(work);
  let reports = await Promise.all(filed.map((report) => load(data, report)));
  let run = before;
  if (row.due === "resume") [run, reports] = [resume(before, reports, row.limits), []];
  do {
    run = advance(run, reports, Date.now());
    reports = await runServiceNodes(data, row, run);
  } while (reports.length > 0);

  return {
    fromSeq: row.checkpointSeq,
    round: run.status === "completed" ? roundIn(run.state) : undefined,
    checkpoint: await data.stageCheckpoint(run),
    advance: { id: row.id, takenSeq: filed.at(-1)?.seq ?? row.takenSeq, ...changes(before, run) },
  };
}

async function load(
  data: RunData,
  { attemptId, from, to, usage, content, failure }: ReadReport,
): Promise<Report> {
  const outcome = content ? await data.outcome(content) : failure && { failure };
  return { attemptId, from, to, usage, outcome };
}

/** These cost no model call, so they are simply done again if the turn is. */
async function runServiceNodes(data: RunData, row: RunRow, run: Run): Promise<Report[]> {
  const reports: Report[] = [];
  for (const { nodeId, open } of openSlots(run)) {
    const node = nodeOf(run.graph, nodeId);
    if (!isServiceNode(node)) continue;
    const from = Date.now();
    const outcome = await runServiceNode(data, row, run, node);
    reports.push({ attemptId: open.id, from, to: Date.now(), usage: NO_USAGE, outcome });
  }
  return reports;
}

function changes(before: Run, run: Run): Omit<Turn["advance"], "id" | "takenSeq"> {
  const known = new Set(openSlots(before).map(({ open }) => open.id));
  const result = run.status === "completed" ? resultOf(run.graph, run.state) : undefined;
  return {
    status: run.status,
    step: run.step,
    nodeRuns: run.nodeRuns,
    verdict: resultStatus(result) ?? null,
    score: result && reviewScore(run.state),
    blocking: result && blockingFindings(run.state),
    offered: offersOf(run).filter(({ id }) => !known.has(id)),
    ended: run.history
      .slice(before.history.length)
      .map(({ id, nodeId, attempt, step, status, error }) => ({
        attemptId: id,
        nodeId,
        attempt,
        step,
        status,
        code: error?.code,
      })),
  };
}
