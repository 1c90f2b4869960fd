import type { Task } from "../../core/gates/task.ts";
import { takeUpTask } from "../current-task.ts";
import type { Session } from "../session.ts";

export interface TaskStart {
  text: string;
  scope?: string[];
  requires?: string[];
  profile?: string;
  issue?: string;
}

/** Starts a task at the working copy, and makes it this branch's current one. */
export async function startTask(session: Session, { text, ...rest }: TaskStart): Promise<Task> {
  const snapshot = await session.snapshot();
  const task = await session.client.startTask({ body: { task: text, ...rest, ...snapshot } });
  takeUpTask(session, snapshot.branch, task.id);
  return task;
}
