import type { Page } from "../../../../api/paging.ts";
import type { CheckOutcome } from "../../../../core/check.ts";
import { Problem } from "../../../../core/problem.ts";
import type { ReviewContent } from "../../../../core/reviews/content.ts";
import { changeReviewOutcome } from "../../../../core/reviews/gate.ts";
import { DEFAULT_ROUNDS } from "../../../../core/reviews/limits.ts";
import type { EarlierRound, PlanRequest } from "../../../../core/reviews/plan.ts";
import {
  blocks,
  bySeverity,
  isOpen,
  type Review,
  type ReviewSummary,
  reviewSchema,
  statusOf,
  summaryOf,
  withDecline,
} from "../../../../core/reviews/review.ts";
import { hasEnded } from "../../../../core/runs/document.ts";
import { AttachmentStore } from "../../../platform/record/attachments.ts";
import { SettingStore } from "../../../platform/record/settings.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { type PageRequest, seqBefore, toPage } from "../../../platform/storage/page.ts";
import { RunStore } from "../../runs/store/runs.ts";
import { TaskStore } from "../../tasks/store/tasks.ts";
import {
  type NewReview,
  type ReviewBody,
  type ReviewFilter,
  type ReviewRow,
  type ReviewSubject,
  ReviewTables,
} from "./tables.ts";

/** How far back a thread's last round is looked for, and other reviews' open findings. */
const RECENT_ROUNDS = 50;
const RECENT_FROM_BASE = 20;
const MAX_THREADS_WATCHED = 500;

export interface HistoryQuery
  extends ReviewSubject,
    Pick<NewReview, "content" | "baseTree" | "executor"> {
  /** Whether the round could earn `ci` trust, and so must not rest on an agent's word. */
  ciOnly: boolean;
}

interface OutcomeQuery extends Partial<Pick<ReviewSubject, "branch" | "task_id">> {
  content?: ReviewContent;
  ciOnly: boolean;
}

/** What the record has that a new round must start from. */
export interface History {
  /** The last review of this very content, or else the thread's last round. */
  previous?: EarlierRound & { row: ReviewRow; isCutShort: boolean };
  others: PlanRequest["others"];
  /** A run over this content that is under way, or that stopped and can go on. */
  unfinished?: string;
}

/** Reviews as their readers see them. */
export class ReviewReader {
  static readonly calls = {
    name: "reviewReader",
    reads: ["get", "list", "history", "row"],
  } as const;

  readonly #context: RecordContext;
  readonly #tables: ReviewTables;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#tables = context.store(ReviewTables);
  }

  row(id: string): ReviewRow {
    const row = this.#tables.find("id", id);
    if (row) return row;
    throw Problem.notFound("review-not-found", "There is no such review. Run `proofhouse review`.");
  }

  get(id: string): Review {
    return this.#documentOf(this.row(id));
  }

  list({ cursor, limit, ...filter }: ReviewFilter & PageRequest): Page<ReviewSummary> {
    const rows = this.#tables.list(filter, seqBefore(cursor), limit + 1);
    return toPage(rows, limit, ({ row }) => summaryOf(this.#documentOf(row)));
  }

  /** Of each branch's or task's last review, those whose rounds ran out with findings open. */
  awaitingPerson(): { id: string; seq: number }[] {
    return this.#tables
      .list({ latest: true }, seqBefore(undefined), MAX_THREADS_WATCHED)
      .filter(({ row }) => row.isHandedOver || row.round >= DEFAULT_ROUNDS)
      .filter(
        ({ row }) => !row.task_id || !this.#context.store(TaskStore).get(row.task_id).finished_at,
      )
      .filter(({ row }) => this.#documentOf(row).awaits_person)
      .map(({ row, seq }) => ({ id: row.id, seq }));
  }

  history(query: HistoryQuery): History {
    const { thread, task_id, chosenBase, content, executor, ciOnly } = query;
    const counts = (row: ReviewRow): boolean => row.isConcluded && (!ciOnly || row.trust === "ci");
    const same = this.#tables.ofContent(content);
    const recorded = same.find(counts);
    const row =
      recorded ??
      this.#tables.givenFor({ thread, task_id, chosenBase }, RECENT_ROUNDS).find(counts);
    const body = row && this.bodyOf(row);
    const previous = row && body && { ...body, row, tree: row.tree, isCutShort: !!body.error };

    const canGoOn = (other: ReviewRow): boolean =>
      !other.isConcluded &&
      other.executor === executor &&
      (!ciOnly || other.trustAtMost === "ci") &&
      (this.isRunning(other) || other.previousId === (row?.id ?? null));
    return {
      previous,
      others: recorded ? [] : this.#openElsewhere(query, previous),
      unfinished: same.find(canGoOn)?.id,
    };
  }

  /** The standing of a change for the question `reviewed`, and for each review gate. */
  outcome({ content, branch, task_id, ciOnly }: OutcomeQuery): CheckOutcome | undefined {
    if (!content) return undefined;
    // One task follows another on the default branch, and the last one's review is not this one's.
    const isShared = branch === this.#context.store(SettingStore).get().default_branch;
    const last = this.#tables
      .givenFor({ branch, task_id, chosenBase: content.chosenBase }, RECENT_ROUNDS)
      .filter(({ isConcluded }) => isConcluded)
      .find((row) => !isShared || row.task_id === task_id || row.baseTree === content.baseTree);
    const outcomeAt = (hash: string): CheckOutcome | undefined => {
      const reviews = this.#tables
        .ofContent(hash)
        .map((row) => this.#documentOf(row))
        .filter(({ status, trust }) => !ciOnly || trust === "ci" || status !== "changes-requested");
      return changeReviewOutcome(reviews, last);
    };
    const byGate = new Map(Array.from(content.gates, ([id, hash]) => [id, outcomeAt(hash)]));
    const ofGates = [...byGate.values()].flatMap((outcome) => outcome ?? []);
    const worst = ofGates.find(({ status }) => status !== "pass") ?? ofGates[0];
    const outcome = worst ?? outcomeAt(content.whole);
    return outcome && { ...outcome, byGate };
  }

  /** With what has been said since in declining its findings. */
  bodyOf(row: ReviewRow): ReviewBody {
    const body = this.storedBodyOf(row);
    const declines = this.#tables.declinesOf(body.findings.map(({ id }) => id));
    const findings = body.findings.map((finding) => withDecline(finding, declines.get(finding.id)));
    return { ...body, findings };
  }

  storedBodyOf({ body }: ReviewRow): ReviewBody {
    return JSON.parse(this.#context.store(AttachmentStore).text(body) as string);
  }

  isRunning({ run_id }: ReviewRow): boolean {
    return run_id !== null && !hasEnded(this.#context.store(RunStore).get(run_id).status);
  }

  /** So that neither a new branch nor another executor is a way to leave a finding behind. */
  #openElsewhere(query: HistoryQuery, previous: History["previous"]): History["others"] {
    const known = new Set(previous?.findings.map(({ id }) => id));
    const knownLocally = new Set<string>();
    const others: History["others"] = [];
    for (const row of this.#tables.fromBase(query.baseTree, RECENT_FROM_BASE)) {
      if (!row.isConcluded || row.id === previous?.row.id) continue;
      const isLocal = query.ciOnly && row.trust === "local";
      const isOwn = row.thread === query.thread;
      for (const finding of this.bodyOf(row).findings) {
        if (known.has(finding.id) || (isLocal && knownLocally.has(finding.id))) continue;
        const isCarried = isOwn ? isOpen(finding) : blocks(finding);
        if (isCarried) others.push({ tree: row.tree, finding, isOwn });
        // An agent's word that a finding is closed settles only what an agent's reviewer raised.
        (isLocal && !isCarried ? knownLocally : known).add(finding.id);
      }
    }
    return others;
  }

  #documentOf(row: ReviewRow): Review {
    const body = this.bodyOf(row);
    const { status, error } = row.isConcluded
      ? { status: statusOf(body, row.content), error: body.error }
      : this.#progressOf(row.run_id as string);
    return reviewSchema.parse({
      ...row,
      status,
      error,
      findings: body.findings.toSorted((a, b) => +isOpen(b) - +isOpen(a) || bySeverity(a, b)),
      unreviewed: body.unreviewed,
      left_out: body.leftOut,
      awaits_person:
        status === "changes-requested" && (!!row.isHandedOver || row.round >= DEFAULT_ROUNDS),
    });
  }

  #progressOf(runId: string): Pick<Review, "status" | "error"> {
    const { status } = this.#context.store(RunStore).get(runId);
    if (!hasEnded(status)) return { status: "running" };
    const error = `Its run ${status === "failed" ? "failed" : "was cancelled"}: see \`proofhouse run show ${runId}\`. Reviewing again goes on from there.`;
    return { status: "unavailable", error };
  }
}
