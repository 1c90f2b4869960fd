import { readReply } from "../../../core/runs/engine/reply.ts";
import type { Run } from "../../../core/runs/engine/run.ts";
import { nodeOf } from "../../../core/runs/format/graph.ts";
import { valueAt } from "../../../core/runs/paths.ts";
import { jsonEquals } from "../../../core/runs/values.ts";
import type { RunData } from "./data.ts";

/** The whole output that `value` stands for, if it is one of this run's artifacts; else itself. */
export async function openArtifact(data: RunData, run: Run, value: unknown): Promise<unknown> {
  const uri = valueAt(value, "uri");
  const attempt = run.history.find(({ id }) => uri === `${run.outputsUri}/${id}`);
  const node = attempt && nodeOf(run.graph, attempt.nodeId);
  if (!attempt || node?.type !== "agent") return value;
  const reply = await data.reply(attempt.id);
  if (reply === undefined) return value;

  // A reply can carry another's `uri`, in the hope of having that one checked in its place.
  const written = readReply(node, reply, String(uri));
  if (!jsonEquals(written, { value })) return value;
  const whole = readReply({ ...node, response: { ...node.response, storage: "state" } }, reply, "");
  return "value" in whole ? whole.value : value;
}
