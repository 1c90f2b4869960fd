import { sha256Hex } from "../../core/digest.ts";
import type { Task } from "../../core/gates/task.ts";
import type { Snapshot } from "../../core/git/schemas.ts";
import { tolerate } from "../../core/problem.ts";
import { conversationKey, readTaskNote, takeUpTask } from "../current-task.ts";
import type { Session } from "../session.ts";

/** A conversation starts before its first prompt, which then names its task. */
export const UNNAMED = "Agent session";

/**
 * The task that this conversation works on: its own, or one that a person started on the branch.
 * It starts one if there is none, takes one up again that was left idle, and names one that has no name.
 */
export async function ensureTask(
  session: Session,
  snapshot: Snapshot,
  name?: string,
): Promise<Task> {
  const { client } = session;
  const { branch } = snapshot;
  const conversation = conversationKey();
  const note = readTaskNote(session, branch);
  const isOurs = note?.active && (!note.owner || !conversation || note.owner === conversation);
  const params = { id: note?.id ?? "" };

  let task = isOurs ? await client.getTask({ params }).catch(tolerate(404)) : undefined;
  // A task that a person started and forgot is no business of a new conversation.
  if (task?.outcome === "abandoned" && note?.owner) {
    task = await client.resumeTask({ params, body: { branch } });
  }
  if (task?.outcome !== "active") {
    await session.sendSnapshot(snapshot);
    // Cursor does not wait for one hook before it runs the next, and both must get the same task.
    const idempotencyKey =
      conversation && sha256Hex(JSON.stringify([conversation, note?.id, snapshot]));
    task = await client.startTask({ body: { task: UNNAMED, ...snapshot }, idempotencyKey });
    params.id = task.id;
  }
  const isUnnamed = task.task === UNNAMED;
  // A command that is not told its conversation goes by the one that was prompted last.
  if (note?.owner || isUnnamed) takeUpTask(session, branch, task.id, conversation ?? note?.owner);
  return isUnnamed && name ? client.renameTask({ params, body: { task: name } }) : task;
}
