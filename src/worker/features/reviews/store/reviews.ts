import { type Actor, isMaintainer, SERVICE } from "../../../../core/actor.ts";
import type { Trust } from "../../../../core/gates/model.ts";
import { Problem } from "../../../../core/problem.ts";
import { lessonOf, rejectionOf } from "../../../../core/reviews/offers.ts";
import { isOpen, type RoundResult } from "../../../../core/reviews/review.ts";
import { AttachmentStore, type Content } from "../../../platform/record/attachments.ts";
import type { Journal } from "../../../platform/record/event-log.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { LedgerStore } from "../../learnings/store/ledger.ts";
import type { NewGraphRun } from "../../runs/store/projection.ts";
import { RunStore } from "../../runs/store/runs.ts";
import { ReviewReader } from "./reading.ts";
import {
  type NewReview,
  type ReviewBody,
  type ReviewEvents,
  type ReviewRow,
  type ReviewSubject,
  ReviewTables,
} from "./tables.ts";

const RECENT_ROUNDS = 10;

export interface ReviewStart {
  review: NewReview;
  body: ReviewBody;
  /** None if a reviewer has nothing to read, and then the round ends as it starts. */
  run?: { row: Omit<NewGraphRun, "checkpoint">; checkpoint: Content };
}

/** Its answers hold ids only, since an idempotency record keeps them past a redaction. */
export class ReviewStore {
  static readonly calls = {
    name: "reviews",
    writes: ["start", "recall", "decline", "handOver"],
  } as const;

  readonly #context: RecordContext;
  readonly #tables: ReviewTables;
  readonly #reader: ReviewReader;
  readonly #journal: Journal<ReviewEvents>;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#tables = context.store(ReviewTables);
    this.#reader = context.store(ReviewReader);
    this.#journal = this.#tables.journal;
  }

  start(actor: Actor, { review, body, run }: ReviewStart): { id: string } {
    // Requests that race must not each get a roll of their own.
    const twin = this.#tables
      .ofContent(review.content)
      .filter(
        ({ executor, previousId }) =>
          executor === review.executor && previousId === review.previousId,
      )
      .find((row) => this.#reader.isRunning(row));
    if (twin) return this.recall(actor, twin.id, review);

    this.#supersede(actor, review);
    if (run) this.#context.store(RunStore).start(actor, run.row, run.checkpoint);
    this.#journal.append("review.started", actor, { ...review, ...this.#attach(actor, body) });
    if (!run) this.#conclude(this.#reader.row(review.id), body, "ci");
    return { id: review.id };
  }

  /** Gives a recorded review for this work too. One whose run stopped short goes on. */
  recall(actor: Actor, id: string, subject: ReviewSubject): { id: string } {
    const { thread, branch, task_id, chosenBase } = subject;
    const row = this.#reader.row(id);
    this.#supersede(actor, { ...subject, id });
    if (row.run_id && !row.isConcluded && !this.#reader.isRunning(row)) {
      this.#context.store(RunStore).resume(actor, row.run_id, {});
    }
    const lasts = [{ thread }, ...(task_id ? [{ task_id }] : [])].map(
      (key) => this.#tables.givenFor({ ...key, chosenBase }, 1)[0],
    );
    if (lasts.some((last) => last?.id !== id)) {
      this.#journal.append("review.recalled", actor, { id, thread, branch, task_id, chosenBase });
    }
    return { id };
  }

  /** Call it in the transaction that completes a run. A run of any other graph is ignored. */
  concludeRun(runId: string, standing: RoundResult | undefined, trust: Trust): void {
    const row = this.#tables.find("run_id", runId);
    if (!row) return;
    const error = "Its graph ended without settling a part: it needs `review` nodes.";
    this.#conclude(row, standing ?? { ...this.#reader.storedBodyOf(row), error }, trust);
  }

  /** With `propose`, a maintainer's token only passes an agent's answer on. */
  decline(actor: Actor, id: string, why: string, propose: boolean): { id: string } {
    const row = this.#tables.lastWith(id);
    const finding = row && this.#reader.bodyOf(row).findings.find((each) => each.id === id);
    if (!row || !finding) {
      const detail = "There is no such finding. `proofhouse review show` lists them.";
      throw Problem.notFound("finding-not-found", detail);
    }
    if (!isOpen(finding)) {
      throw Problem.conflict("finding-closed", `That finding is already ${finding.status}.`);
    }
    const closes = isMaintainer(actor) && !propose;
    this.#journal.append("finding.declined", actor, { id, closes }, why);
    if (closes) {
      const ledger = this.#context.store(LedgerStore);
      ledger.offer(actor, rejectionOf(finding, why, row), { approved: true });
    }
    return { id: row.id };
  }

  handOver(actor: Actor, id: string): { id: string } {
    if (!this.#reader.row(id).isHandedOver)
      this.#journal.append("review.handed_over", actor, { id });
    return { id };
  }

  /** Only the asker's own, so that an agent's review never cancels a pull request's. */
  #supersede(actor: Actor, { id, thread, chosenBase }: ReviewSubject & { id: string }): void {
    for (const row of this.#tables.givenFor({ thread, chosenBase }, RECENT_ROUNDS)) {
      if (row.id === id || row.starterId !== actor.id || !this.#reader.isRunning(row)) continue;
      this.#context.store(RunStore).cancel(actor, row.run_id as string);
    }
  }

  #conclude(row: ReviewRow, { findings, unreviewed, error }: RoundResult, trust: Trust): void {
    const { store } = this.#context;
    const before = this.#reader.storedBodyOf(row);
    const unread = new Set(unreviewed);
    const seen = [
      ...before.files.filter(({ path }) => !unread.has(path)),
      ...before.seen.filter(({ path }) => unread.has(path)),
    ];
    const wereOpen = new Set(before.findings.filter(isOpen).map(({ id }) => id));
    const fixed = findings.filter(({ id, status }) => status === "fixed" && wereOpen.has(id));
    store(AttachmentStore).erase(row.body);
    this.#journal.append("review.concluded", SERVICE, {
      id: row.id,
      trust: row.trustAtMost === "ci" ? trust : "local",
      fixed: fixed.length,
      ...this.#attach(SERVICE, { ...before, findings, unreviewed, error, seen }),
    });
    for (const finding of fixed.filter(({ severity }) => severity === "blocking")) {
      store(LedgerStore).offer(SERVICE, lessonOf(finding, row));
    }
  }

  #attach(actor: Actor, body: ReviewBody): { body: number[]; findings: string[] } {
    return {
      body: this.#context.store(AttachmentStore).addText(actor, JSON.stringify(body)),
      findings: body.findings.map(({ id }) => id),
    };
  }
}
