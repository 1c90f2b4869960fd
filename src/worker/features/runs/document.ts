import { documentOf, type RunDocument, runSummarySchema } from "../../../core/runs/document.ts";
import type { RunData } from "./data.ts";

export async function runDocument(data: RunData): Promise<RunDocument> {
  const { row, run } = await data.current();
  const open = row.open
    .filter(({ kind }) => kind === "agent")
    .map(({ id, nodeId, attempt, claim, mutating }) => ({
      id,
      nodeId,
      attempt,
      claimed: !!claim,
      mutating,
    }));
  return documentOf(runSummarySchema.parse(row), open, run, row.stoppedBy);
}
