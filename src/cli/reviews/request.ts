import type { Input } from "../../api/calls.ts";
import type { Operations } from "../../api/operations.ts";
import { Problem } from "../../core/problem.ts";
import type { Review } from "../../core/reviews/review.ts";
import { currentTask, currentTaskOn } from "../current-task.ts";
import { unjudgedError } from "../exit.ts";
import { commitNamed, jobEventAt, onJobBranch } from "../gates/subject.ts";
import { readNote, writeNote } from "../git/notes.ts";
import { warn } from "../output.ts";
import { workUntilStopped } from "../runs/attend.ts";
import { withRetry } from "../runs/retry.ts";
import type { Session } from "../session.ts";

export interface ReviewOptions {
  exec?: string;
  hosted?: boolean;
  base?: string;
  commit?: string;
  json?: boolean;
}

type Request = NonNullable<Input<Operations["startReview"]>["body"]>;

/** Which run a command in this checkout last worked, and that command's process. */
const WORKER_NOTE = "review-worker";

/** The service refuses these as bad requests, but the change is as unreviewed as if it were down. */
const CANNOT_REVIEW = [
  "change-unknown",
  "change-too-large",
  "model-not-configured",
  "price-missing",
];

/** One round: asks for the review, works its run if there is one, and gives what it came to. */
export async function review(session: Session, options: ReviewOptions): Promise<Review> {
  const { client } = session;
  const body = await requestOf(session, options);
  const started = await withRetry(() => client.startReview({ body })).catch((error: unknown) => {
    if (!(error instanceof Problem) || !CANNOT_REVIEW.includes(error.document.code)) throw error;
    throw unjudgedError(error.document.code, error.message);
  });
  const { id, status, run_id: run, round } = started;
  if (status !== "running" || !run) return started;

  if (!options.json) warn(`Round ${round}: ${id}, in ${run}.`);
  if (options.exec !== undefined && session.checkout) await takeOver(session, run);
  await workUntilStopped(session, run, { ...options, jobs: 1 });
  return withRetry(() => client.getReview({ params: { id } }));
}

async function requestOf(session: Session, options: ReviewOptions): Promise<Request> {
  const subject = await (options.commit === undefined
    ? workingCopy(session)
    : revision(session, options.commit));
  const head = subject.commit ?? subject.snapshot?.head;
  return {
    ...subject,
    base: options.base === undefined ? undefined : await forkPoint(session, options.base, head),
    executor: options.hosted ? "hosted" : "pull",
  };
}

async function workingCopy(session: Session): Promise<Request> {
  const snapshot = await session.snapshot();
  return { snapshot: onJobBranch(snapshot), task_id: currentTaskOn(session, snapshot.branch) };
}

/** The current branch and task own the findings only if the commit is theirs. */
async function revision(session: Session, name: string): Promise<Request> {
  const commit = await commitNamed(session, name);
  const git = session.checkout;
  if (!git) return { commit };
  if (commit === (await git.findCommit("HEAD"))) {
    const branch = (await git.branch()) ?? jobEventAt(commit).branch;
    return { commit, branch, task_id: await currentTask(session) };
  }
  const args = [
    "rev-parse",
    "--verify",
    "--quiet",
    "--symbolic-full-name",
    "--end-of-options",
    name,
  ];
  const ref = await git.text(args, { tolerate: [1] });
  return { commit, branch: /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(ref)?.[1] };
}

/** As in a pull request, what the base has gained since the branch left it is not the change's. */
async function forkPoint(session: Session, base: string, head?: string | null): Promise<string> {
  const commit = await commitNamed(session, base);
  const args = ["merge-base", commit, head ?? commit];
  const fork = await session.checkout?.text(args, { tolerate: [1, 128] });
  return fork && fork !== commit ? session.commit(fork) : commit;
}

/** A command that was killed still holds its lease, which only a stop and a restart take back. */
async function takeOver({ client, git }: Session, run: string): Promise<void> {
  const [worked, pid] = readNote(git, WORKER_NOTE).split(" ");
  writeNote(git, WORKER_NOTE, `${run} ${process.pid}`);
  if (worked !== run || isAlive(Number(pid))) return;
  const params = { id: run };
  if (!(await client.getRun({ params })).open.some(({ claimed }) => claimed)) return;
  await client.cancelRun({ params });
  await client.resumeRun({ params, body: {} });
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
