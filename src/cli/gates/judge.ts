import type { Completion } from "../../core/gates/completion.ts";
import { currentTask, currentTaskOn, leaveTask } from "../current-task.ts";
import type { Session } from "../session.ts";
import { commitNamed, jobEventAt } from "./subject.ts";

export interface JudgeOptions {
  base?: string;
  changed?: string[];
  onDemand?: boolean;
  trust?: "ci";
  /** Leaves no trace on the record. */
  peek?: boolean;
}

interface Subject {
  task?: string;
  commit?: string;
  tree?: string;
  head?: string;
  branch?: string;
  dirty_submodules?: string[];
  checkout?: string;
}

/** The verdict on the working copy as it now stands, for the current task if there is one. */
export async function judgeWorkingCopy(
  session: Session,
  options: JudgeOptions = {},
): Promise<Completion> {
  const { head, branch, ...files } = await session.snapshot();
  const task = currentTaskOn(session, branch);
  const subject = { ...files, head: head ?? undefined, branch: branch ?? undefined };
  const completion = await ask(session, { task, ...subject }, options);
  if (!task || !completion.task?.finished_at) return completion;
  // It has finished by itself or elsewhere, and later work is not measured from its start.
  leaveTask(session, branch, task);
  return ask(session, subject, options);
}

export async function judgeRevision(
  session: Session,
  revision: string,
  options: JudgeOptions = {},
): Promise<Completion> {
  const [commit, task] = await Promise.all([commitNamed(session, revision), currentTask(session)]);
  return ask(session, { task, commit }, options);
}

async function ask(session: Session, subject: Subject, options: JudgeOptions): Promise<Completion> {
  const { changed, onDemand, trust, peek } = options;
  const job = jobEventAt(subject.commit ?? subject.head ?? null);
  const base = options.base === undefined ? undefined : await commitNamed(session, options.base);
  return session.client.judgeCompletion({
    query: { ...subject, trust, peek, job_base: job.base, job_head: job.head },
    body: { changed, base, on_demand: onDemand },
  });
}
