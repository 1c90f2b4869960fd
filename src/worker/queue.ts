import type { JobFailure, JobKind } from "../core/jobs.ts";
import { JOBS } from "../core/jobs.ts";
import { Problem } from "../core/problem.ts";
import { acceptReviews } from "./features/ci/accept-reviews.ts";
import { applyDeliveries, fetchCommit, postStatus } from "./features/ci/jobs.ts";
import { embedRows } from "./features/learnings/jobs.ts";
import { reviewPullRequest } from "./features/reviews/jobs.ts";
import { keepRunLearnings } from "./features/runs/keep-learnings.ts";
import { finishMergedTasks } from "./features/tasks/jobs.ts";
import type { Env } from "./platform/env.ts";
import { logError, logInfo } from "./platform/log.ts";
import type { JobMessage } from "./platform/record/outbox.ts";
import { Outbox } from "./platform/record/outbox.ts";
import { openRepo, type Repo } from "./platform/repo.ts";

const DEAD_LETTER_QUEUE = "proofhouse-dead-letters";

const WORK: Record<JobKind, (repo: Repo, key: string, env: Env) => Promise<void>> = {
  credit: applyDeliveries,
  fetch: fetchCommit,
  accept: acceptReviews,
  status: postStatus,
  "finish-tasks": finishMergedTasks,
  embed: embedRows,
  "run-learnings": keepRunLearnings,
  review: reviewPullRequest,
};

/**
 * The outbox retries a job that fails. The queue retries only a message whose repository's record
 * could not be reached, and when it gives up on one the outbox still has the job and sends it again.
 */
export async function consume(batch: MessageBatch, env: Env): Promise<void> {
  const { queue, messages } = batch as MessageBatch<JobMessage>;
  const isLocal = ({ body }: Message<JobMessage>): boolean => !JOBS[body.job.kind].calls;
  await Promise.all(messages.filter(isLocal).map((message) => take(env, queue, message)));
  // One at a time: GitHub asks for that, and a few large listings at once would not fit in memory.
  for (const message of messages) {
    if (!isLocal(message)) await take(env, queue, message);
  }
}

async function take(env: Env, queue: string, message: Message<JobMessage>): Promise<void> {
  const fields = { repo: message.body.repo.slug, job: message.body.job.kind };
  try {
    if (queue === DEAD_LETTER_QUEUE) logInfo({ ...fields, code: "message-dropped" });
    else await perform(env, message.body);
    message.ack();
  } catch (error) {
    logError(env, fields, error);
    message.retry({ delaySeconds: message.attempts });
  }
}

async function perform(env: Env, { repo: identity, job }: JobMessage): Promise<void> {
  const repo = openRepo(env, identity);
  const ticket = await repo.update(Outbox).claim(job);
  if (!ticket) return;

  let failure: JobFailure | undefined;
  try {
    await WORK[job.kind](repo, job.key, env);
  } catch (error) {
    const fields = { repo: repo.slug, job: job.kind };
    if (error instanceof Problem) {
      failure = error.document;
      logInfo({ ...fields, code: failure.code });
    } else {
      failure = { code: "internal", detail: "The service failed. Its log has the cause." };
      logError(env, fields, error);
    }
  }
  await repo.update(Outbox).finish(job, ticket, failure);
}
