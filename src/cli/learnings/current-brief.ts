import type { Task } from "../../core/gates/task.ts";
import type { Snapshot } from "../../core/git/schemas.ts";
import type { Brief, BriefRequest } from "../../core/learnings/brief.ts";
import { MAX_BRIEF_PATHS } from "../../core/learnings/limits.ts";
import { tolerate } from "../../core/problem.ts";
import { currentTask } from "../current-task.ts";
import { changedPaths } from "../git/changed-paths.ts";
import type { Git } from "../git/git.ts";
import { takeSnapshot } from "../git/snapshot.ts";
import type { Session } from "../session.ts";

/** A brief whose paths, task and snapshot are, unless given, those of the work in this checkout. */
export async function currentBrief(
  session: Session,
  request: BriefRequest,
  revision?: string,
): Promise<Brief> {
  const { checkout, client } = session;
  const [snapshot, task] = await Promise.all([checkout && takeSnapshot(checkout), taskOf(session)]);
  const commit = revision && (await session.git.commit(revision));
  const at = commit ? { commit } : { tree: snapshot?.tree };
  const paths = request.paths ?? (snapshot ? await currentChange(session.git, snapshot, task) : []);
  return client.briefLearnings({
    body: { ...request, ...at, paths: fewer(paths), task: request.task ?? task?.task },
  });
}

/** A task that the service no longer knows is no reason to go without a brief. */
async function taskOf(session: Session): Promise<Task | undefined> {
  const id = await currentTask(session);
  if (id === undefined) return undefined;
  return session.client.getTask({ params: { id } }).catch(tolerate(404));
}

/** Work that is committed straight to the default branch shows only against the task's start. */
async function currentChange(git: Git, snapshot: Snapshot, task?: Task): Promise<string[]> {
  const onBranch = await changedPaths(git, snapshot);
  if (onBranch?.length) return onBranch;
  const start = (task?.head && (await git.findCommit(task.head))) || snapshot.head;
  return (start && (await changedPaths(git, snapshot, start))) || [];
}

/** Too many paths give way to the folders that hold them, which can only widen the brief. */
function fewer(paths: string[]): string[] {
  if (paths.length <= MAX_BRIEF_PATHS) return paths;
  return fewer([...new Set(paths.map((path) => path.replace(/[^/]*\/?$/, "") || "/"))]);
}
