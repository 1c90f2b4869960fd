import type { JobFailure, JobKind, QueuedJob } from "../core/jobs.ts";
import { Problem } from "../core/problem.ts";
import type { Env } from "./platform/env.ts";
import { logError, logInfo } from "./platform/log.ts";
import { openRepo, type Repo } from "./platform/repo.ts";
import type { RepoIdentity } from "./platform/registry/repos.ts";
import { credit } from "./features/ci/jobs.ts";
import { fetchCommit } from "./features/ci/jobs.ts";
import { postStatus } from "./features/ci/jobs.ts";

export interface JobMessage {
  repo: RepoIdentity;
  job: QueuedJob;
}

const DEAD_LETTER_QUEUE = "proofhouse-dead-letters";

const WORK: Record<JobKind, (repo: Repo, commit: string, env: Env) => Promise<void>> = {
  credit,
  fetch: fetchCommit,
  status: postStatus,
};

/**
 * The outbox retries a job that fails. The queue retries only a message whose repository's record
 * could not be reached, and when it gives up on one the outbox still has the job and sends it again.
 */
export async function consume(batch: MessageBatch, env: Env): Promise<void> {
  const { queue, messages } = batch as MessageBatch<JobMessage>;
  const isCredit = ({ body }: Message<JobMessage>): boolean => body.job.kind === "credit";
  await Promise.all(messages.filter(isCredit).map((message) => take(env, queue, message)));
  // One at a time: GitHub asks for that, and a few large listings at once would not fit in memory.
  for (const message of messages) {
    if (!isCredit(message)) await take(env, queue, message);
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
  const ticket = await repo.record.outbox.claim(job);
  if (!ticket) return;

  let failure: JobFailure | undefined;
  try {
    await WORK[job.kind](repo, job.commit, env);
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
  await repo.record.outbox.finish(job, ticket, failure);
}
