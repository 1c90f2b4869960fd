import type { Page } from "../../../api/paging.ts";
import { randomHex } from "../../../core/digest.ts";
import { OBJECT_ID } from "../../../core/git/object.ts";
import type { JobKind } from "../../../core/jobs.ts";
import {
  type DeadLetter,
  JOBS,
  type JobFailure,
  MAX_JOB_ATTEMPTS,
  type QueuedJob,
  retryDelay,
} from "../../../core/jobs.ts";
import type { RepoIdentity } from "../durable-objects.ts";
import { type PageRequest, seqBefore, toPage } from "../storage/page.ts";
import type { RecordContext } from "./store.ts";
import type { Timer } from "./timers.ts";

const FIRST_RESEND_MS = 3_000;
const LAST_RESEND_MS = 5 * 60_000;
/** A matrix delivers hundreds of events at once, and one more run of the job covers them all. */
const BURST_PAUSE_MS = 200;
/** Longer with each attempt, since the first hashing of a huge tree may outlast it. */
const LOCAL_LEASE_MS = 5_000;
/** Jobs that call an outside service stop by themselves before this runs out. */
const CALLING_LEASE_MS = 60_000;

export interface JobMessage {
  repo: RepoIdentity;
  job: QueuedJob;
}

interface Row extends QueuedJob {
  seq: number;
  state: "due" | "sent" | "running" | "dead";
  sends: number;
  attempts: number;
  ticket: string | null;
  again: number;
  error: string;
}

const SELECT = "SELECT * FROM outbox";

/**
 * Background work, written in the transaction that calls for it and kept until it is done. The
 * queue only carries word of it, so a message that is lost, doubled or late does no harm: a job is
 * sent until a consumer claims it, and only one consumer holds it at a time.
 */
export class Outbox {
  static readonly calls = {
    name: "outbox",
    reads: ["deadLetters"],
    updates: ["add", "claim", "finish"],
  } as const;

  readonly #context: RecordContext;
  readonly #timer: Timer;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#timer = context.timers.kind("outbox", (seq) => this.#send(Number(seq)));
  }

  /** A job that is already waiting covers this one too. */
  add(job: QueuedJob): void {
    const { db } = this.#context;
    const row = this.#find(job);
    if (!row) {
      db.run("INSERT INTO outbox (kind, key, state) VALUES (?, ?, 'due')", job.kind, job.key);
      this.#schedule(this.#find(job) as Row, { attempts: 0 });
    } else if (row.state === "running") {
      db.run("UPDATE outbox SET again = 1 WHERE seq = ?", row.seq);
    } else if (row.state === "dead") {
      this.#schedule(row, { attempts: 0 });
    }
  }

  /** Gives a ticket to the one consumer that should do the job now. */
  claim(job: QueuedJob): string | undefined {
    const row = this.#find(job);
    if (row?.state !== "sent") return undefined;
    const { calls } = JOBS[job.kind];
    const limitedUntil = calls ? this.#limitedUntil(calls) : 0;
    if (limitedUntil > Date.now()) {
      this.#schedule(row, { due: limitedUntil });
      return undefined;
    }
    const ticket = randomHex(8);
    const attempts = row.attempts + 1;
    this.#context.db.run(
      "UPDATE outbox SET state = 'running', ticket = ?, attempts = ?, again = 0 WHERE seq = ?",
      ticket,
      attempts,
      row.seq,
    );
    const lease = calls ? CALLING_LEASE_MS : LOCAL_LEASE_MS * attempts;
    this.#timer.set(String(row.seq), Date.now() + lease);
    return ticket;
  }

  finish(job: QueuedJob, ticket: string, failure?: JobFailure): void {
    const row = this.#find(job);
    if (row?.ticket !== ticket) return;
    if (failure) this.#fail(row, failure);
    else if (row.again) this.#schedule(row, { due: Date.now() + BURST_PAUSE_MS, attempts: 0 });
    else {
      this.#context.db.run("DELETE FROM outbox WHERE seq = ?", row.seq);
      this.#timer.clear(String(row.seq));
    }
  }

  deadLetters({ cursor, limit }: PageRequest): Page<DeadLetter> {
    const rows = this.#context.db.all<Row>(
      `${SELECT} WHERE state = 'dead' AND seq < ? ORDER BY seq DESC LIMIT ?`,
      seqBefore(cursor),
      limit + 1,
    );
    return toPage(rows, limit, ({ kind, key, attempts, error }) => ({
      kind,
      key,
      commit: OBJECT_ID.test(key) ? key : undefined,
      attempts,
      error,
    }));
  }

  /** Why a job was given up, if it was. */
  errorOf(job: QueuedJob): string | undefined {
    const row = this.#find(job);
    return row?.state === "dead" ? row.error : undefined;
  }

  /** Gives every dead letter a fresh start, and counts them. */
  revive(): number {
    const rows = this.#context.db.all<Row>(`${SELECT} WHERE state = 'dead'`);
    for (const row of rows) this.#schedule(row, { attempts: 0 });
    return rows.length;
  }

  async #send(seq: number): Promise<void> {
    const { db, env, repo } = this.#context;
    const row = db.first<Row>(`${SELECT} WHERE seq = ? AND state <> 'dead'`, seq);
    if (!row) return;
    if (row.state === "running" && row.attempts >= MAX_JOB_ATTEMPTS) {
      return this.#bury(row, "No consumer lived to finish it.");
    }
    db.run("UPDATE outbox SET state = 'sent', ticket = NULL, sends = sends + 1 WHERE seq = ?", seq);
    const wait = Math.min(FIRST_RESEND_MS * 2 ** row.sends, LAST_RESEND_MS);
    this.#timer.set(String(seq), Date.now() + wait);
    const queue = JOBS[row.kind].calls ? env.SLOW_JOBS : env.JOBS;
    await queue.send({ repo, job: { kind: row.kind, key: row.key } } satisfies JobMessage);
  }

  #fail(row: Row, failure: JobFailure): void {
    const delay = retryDelay(failure, row.attempts);
    if (failure.retry_after !== undefined) {
      // A rate limit is the token's, so it holds back all jobs that use it, and is no job's fault.
      const due = Date.now() + failure.retry_after * 1000;
      this.#context.db.run("UPDATE outbox SET limited_until = ? WHERE seq = ?", due, row.seq);
      this.#schedule(row, { due, attempts: row.attempts - 1 });
    } else if (delay !== undefined) this.#schedule(row, { due: Date.now() + delay });
    else if (row.again) this.#schedule(row, { attempts: 0 });
    else this.#bury(row, failure.detail);
  }

  #schedule(row: Row, { due = Date.now(), attempts = row.attempts }): void {
    this.#context.db.run(
      "UPDATE outbox SET state = 'due', ticket = NULL, sends = 0, attempts = ? WHERE seq = ?",
      attempts,
      row.seq,
    );
    this.#timer.set(String(row.seq), due);
  }

  #bury({ seq }: Row, error: string): void {
    const update = "UPDATE outbox SET state = 'dead', ticket = NULL, error = ? WHERE seq = ?";
    this.#context.db.run(update, error, seq);
    this.#timer.clear(String(seq));
  }

  #limitedUntil(service: string): number {
    const limited = this.#context.db.all<{ kind: JobKind; until: number }>(
      "SELECT kind, limited_until AS until FROM outbox WHERE limited_until > ?",
      Date.now(),
    );
    const ends = limited.filter(({ kind }) => JOBS[kind].calls === service);
    return Math.max(0, ...ends.map(({ until }) => until));
  }

  #find({ kind, key }: QueuedJob): Row | undefined {
    return this.#context.db.first(`${SELECT} WHERE kind = ? AND key = ?`, kind, key);
  }
}
