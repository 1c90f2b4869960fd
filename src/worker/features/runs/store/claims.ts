import type { Actor } from "../../../../core/actor.ts";
import { newId } from "../../../../core/digest.ts";
import { NO_USAGE, type Usage } from "../../../../core/models/usage.ts";
import { Problem } from "../../../../core/problem.ts";
import { hasEnded } from "../../../../core/runs/document.ts";
import type { Offer } from "../../../../core/runs/offer.ts";
import type { Attachment, Content } from "../../../platform/record/attachments.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { RunContext } from "./context.ts";
import type { FiledReport, OpenAttempt, RunRow } from "./row.ts";
import { expiryOf } from "./watchdog.ts";

export const NOTHING_READY = "nothing-ready";

export interface Lease {
  lease: string;
  offer: Offer;
}

/** What became of an answer, and the outcome that its attempt has. */
export interface Filing {
  status: "accepted" | "duplicate";
  kept: Attachment;
}

/** What pull workers and people take from a run, and give back. */
export class ClaimStore {
  static readonly calls = {
    name: "claims",
    reads: ["held", "whenReady"],
    writes: ["take", "settle", "answer"],
  } as const;

  readonly #runs: RunContext;

  constructor(context: RecordContext) {
    this.#runs = context.store(RunContext);
  }

  /** Throws when nothing is ready, so that the request's Idempotency-Key is not spent on that. */
  take(actor: Actor, id: string, readOnly: boolean): Lease {
    const offer = unclaimed(this.#pullRun(id), readOnly).find(
      ({ readyAt }) => readyAt <= Date.now(),
    );
    if (!offer) throw Problem.conflict(NOTHING_READY, "No node is ready.");
    const lease = newId("lease");
    this.#runs.journal.append("run.claimed", actor, { id, attemptId: offer.id, lease });
    return { lease, offer };
  }

  /** Whether a node is ready before `deadline`. A run that is not running answers at once. */
  async whenReady(id: string, readOnly: boolean, deadline: number): Promise<boolean> {
    for (;;) {
      const run = this.#runs.tables.get(id);
      const now = Date.now();
      const soonest = Math.min(...unclaimed(run, readOnly).map(({ readyAt }) => readyAt));
      if (soonest <= now) return true;
      if (run.status !== "running" || run.executor === "hosted" || now >= deadline) return false;
      await this.#runs.changes.next(id, Math.min(soonest, deadline) - now);
    }
  }

  /** A lease that still holds. */
  held(id: string, lease: string): Lease {
    return { lease, offer: stillClaimed(this.#pullRun(id), this.#attemptOf(id, lease)) };
  }

  /** Takes a lease's one answer, which is the first. */
  settle(actor: Actor, id: string, lease: string, outcome: Content, usage: Usage): Filing {
    const run = this.#pullRun(id);
    const attemptId = this.#attemptOf(id, lease);
    const earlier = this.#runs.tables.lastReport(id, attemptId)?.stored;
    if (earlier) return { status: "duplicate", kept: earlier };

    const from = stillClaimed(run, attemptId).claim.at;
    return this.#report(actor, id, { attemptId, from, to: Date.now(), usage }, outcome);
  }

  /** `attemptId` is the question that the answer was found to suit, if there was one. */
  answer(actor: Actor, id: string, attemptId: string | undefined, outcome: Content): Filing {
    const { open } = this.#runs.tables.get(id);
    if (!attemptId || !open.some((offer) => offer.id === attemptId)) throw notAsked();
    // Time spent waiting for a person is not active time.
    const now = Date.now();
    return this.#report(actor, id, { attemptId, from: now, to: now, usage: NO_USAGE }, outcome);
  }

  #report(actor: Actor, id: string, work: Omit<FiledReport, "call">, outcome: Content): Filing {
    const stored = this.#runs.attachments.add(actor, outcome);
    this.#runs.journal.append("run.reported", actor, { id, report: { ...work, call: 1, stored } });
    return { status: "accepted", kept: stored };
  }

  /** A hosted run has leases too, and anyone who can read the log can see them. */
  #pullRun(id: string): RunRow {
    const run = this.#runs.tables.get(id);
    if (run.executor === "pull") return run;
    throw Problem.conflict("run-hosted", "The service works the nodes of a hosted run itself.");
  }

  #attemptOf(id: string, lease: string): string {
    const attemptId = this.#runs.tables.attemptOfLease(id, lease);
    if (attemptId) return attemptId;
    throw Problem.notFound("lease-not-found", "This run gave out no such lease.");
  }
}

function unclaimed({ open }: RunRow, readOnly: boolean): OpenAttempt[] {
  return open.filter(
    ({ kind, claim, mutating }) => kind === "agent" && !claim && !(readOnly && mutating),
  );
}

function stillClaimed(run: RunRow, attemptId: string): Required<OpenAttempt> {
  const offer = run.open.find(({ id }) => id === attemptId);
  if (!offer?.claim || expiryOf(run, offer) < Date.now()) throw tooLate(run);
  return { ...offer, claim: offer.claim };
}

function tooLate({ status }: RunRow): Problem {
  if (hasEnded(status)) return Problem.conflict("run-ended", `The run is over: it is ${status}.`);
  return Problem.conflict("lease-expired", "The lease has expired, so this answer was not used.");
}

function notAsked(): Problem {
  const detail =
    "The run is not waiting on this question. `proofhouse run show` gives the open one.";
  return Problem.conflict("interrupt-not-open", detail);
}
