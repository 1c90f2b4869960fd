import type { Calls } from "../../../../api/calls.ts";
import type { Completion } from "../../../../core/gates/completion.ts";
import type { Task } from "../../../../core/gates/task.ts";
import { Problem } from "../../../../core/problem.ts";

export interface JudgedTask {
  task: Task;
  standing?: Completion;
}

/** One thing that cannot be judged must not take the overview with it. Its own page says why. */
export async function peek(
  calls: Calls,
  subject: { task: string } | { commit: string },
): Promise<Completion | undefined> {
  try {
    return await calls.judgeCompletion({ query: { ...subject, peek: true } });
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
