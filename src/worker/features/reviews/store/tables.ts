import type { Trust } from "../../../../core/gates/model.ts";
import type { ChangedFile } from "../../../../core/reviews/files.ts";
import type { Decline, LeftOut, Review, RoundResult } from "../../../../core/reviews/review.ts";
import type { Journal, Logged, Projection } from "../../../platform/record/event-log.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Binding, Database } from "../../../platform/storage/database.ts";

/** Whose work a review is of. Its findings pass from round to round within one `thread`. */
export interface ReviewSubject extends Pick<Review, "branch" | "task_id"> {
  thread: string;
  chosenBase: string | null;
}

export interface NewReview
  extends ReviewSubject,
    Pick<Review, "id" | "round" | "files" | "executor" | "run_id" | "tree" | "commit" | "base"> {
  baseTree: string;
  /** The hash of the whole change, and those of what each review gate selects of it. */
  content: string;
  gateContents: string[];
  /** The round that it goes on from. */
  previousId: string | null;
  /** The most that it can be trusted, given that round. */
  trustAtMost: Trust;
}

/** All of a review that is long, or in anyone's words. It is kept as an attachment. */
export interface ReviewBody extends RoundResult {
  files: ChangedFile[];
  leftOut: LeftOut[];
  seen: ChangedFile[];
}

export interface ReviewRow extends NewReview, Pick<Review, "trust" | "started_by" | "started_at"> {
  starterId: string;
  body: number[];
  isConcluded: boolean;
  isHandedOver?: boolean;
}

export interface ReviewEvents {
  "review.started": NewReview & { body: number[]; findings: string[] };
  "review.concluded": {
    id: string;
    trust: Trust;
    body: number[];
    findings: string[];
    fixed: number;
  };
  /** A review that was already recorded was given for this work too. */
  "review.recalled": ReviewSubject & { id: string };
  "review.handed_over": { id: string };
  /** A redacted learning's words were taken out of its body. */
  "review.redacted": { id: string; body: number[] };
  /** The reason is its erasable part. */
  "finding.declined": { id: string; closes: boolean };
}

export interface ReviewFilter {
  branch?: string;
  task?: string;
  commit?: string;
  /** Only the last review of each branch or task. */
  latest?: boolean;
}

/** The SQL of reviews, and the projection that writes it. */
export class ReviewTables {
  readonly journal: Journal<ReviewEvents>;
  readonly #context: RecordContext;
  readonly #db: Database;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#db = context.db;
    this.journal = context.log.journal(this.#projection());
  }

  find(column: "id" | "run_id", value: string): ReviewRow | undefined {
    return this.#rows(`WHERE ${column} = ?`, value)[0];
  }

  /** Newest first, as are all of these lists. */
  ofContent(content: string): ReviewRow[] {
    return this.#rows(
      "JOIN review_contents USING (seq) WHERE content = ? ORDER BY seq DESC",
      content,
    );
  }

  fromBase(baseTree: string, limit: number): ReviewRow[] {
    return this.#rows("WHERE base_tree = ? ORDER BY seq DESC LIMIT ?", baseTree, limit);
  }

  *all(): Generator<ReviewRow> {
    for (const { id } of this.#db.all<{ id: string }>("SELECT id FROM reviews")) {
      yield this.find("id", id) as ReviewRow;
    }
  }

  /** What was given for this thread, branch or task, from the same kind of base. */
  givenFor(subject: Partial<ReviewSubject>, limit: number): ReviewRow[] {
    const { thread = null, branch = null, task_id = null, chosenBase = null } = subject;
    return this.#rows(
      `JOIN review_threads AS given ON review_id = id
       WHERE (thread = ? OR branch = ? OR task_id = ?) AND chosen_base IS ?
       ORDER BY given.seq DESC LIMIT ?`,
      ...[thread, branch, task_id, chosenBase, limit],
    );
  }

  list(filter: ReviewFilter, before: number, limit: number): { seq: number; row: ReviewRow }[] {
    const { branch = null, task = null, commit = null, latest } = filter;
    const sameAs = latest ? "thread" : "review_id";
    const rows = this.#db.all<{ seq: number; document: string }>(
      `SELECT given.seq, document FROM review_threads AS given JOIN reviews ON id = review_id
       WHERE given.seq < ?1 AND (?3 IS NULL OR branch = ?3) AND (?4 IS NULL OR task_id = ?4)
       AND (?5 IS NULL OR document ->> 'commit' = ?5)
       AND NOT EXISTS (
         SELECT 1 FROM review_threads AS later
         WHERE later.${sameAs} = given.${sameAs} AND later.seq > given.seq
         AND (?3 IS NULL OR later.branch = ?3) AND (?4 IS NULL OR later.task_id = ?4))
       ORDER BY given.seq DESC LIMIT ?2`,
      ...[before, limit, branch, task, commit],
    );
    return rows.map(({ seq, document }) => ({ seq, row: JSON.parse(document) }));
  }

  lastWith(finding: string): ReviewRow | undefined {
    return this.#rows(
      "WHERE id = (SELECT review_id FROM review_findings WHERE id = ?)",
      finding,
    )[0];
  }

  declinesOf(findings: readonly string[]): Map<string, Decline> {
    const rows = this.#db.all<{ id: string; seq: number; by: string; is_closed: number }>(
      `SELECT id, declined_seq AS seq, declined_by AS "by", is_closed FROM review_findings
       WHERE id IN (SELECT value FROM json_each(?)) AND declined_seq IS NOT NULL`,
      JSON.stringify(findings),
    );
    const { log } = this.#context;
    return new Map(
      rows.map(({ id, seq, by, is_closed }) => [
        id,
        { by, why: log.erasable(seq) ?? "", closes: !!is_closed },
      ]),
    );
  }

  /** Events whose erasable parts are reasons for declining. */
  declineEvents(): number[] {
    const query = "SELECT seq FROM events WHERE type = 'finding.declined'";
    return this.#db.all<{ seq: number }>(query).map(({ seq }) => seq);
  }

  #projection(): Projection<ReviewEvents> {
    return {
      "review.started": (event) => this.#insert(event),
      "review.concluded": ({ data: { findings, fixed: _, ...changes } }) => {
        this.#update({ ...changes, isConcluded: true });
        this.#index(changes.id, findings);
      },
      "review.recalled": ({ seq, data }) => this.#give(seq, data),
      "review.handed_over": ({ data }) => this.#update({ ...data, isHandedOver: true }),
      "review.redacted": ({ data }) => this.#update(data),
      "finding.declined": ({ seq, actor, data }) => {
        this.#db.run(
          "UPDATE review_findings SET declined_seq = ?, declined_by = ?, is_closed = ? WHERE id = ?",
          ...[seq, actor.name, Number(data.closes), data.id],
        );
      },
    };
  }

  #insert({ seq, at, actor, data }: Logged<ReviewEvents["review.started"]>): void {
    const { findings, ...review } = data;
    const starter = { started_by: actor.name, starterId: actor.id, started_at: at };
    const row: ReviewRow = { ...review, ...starter, trust: "local", isConcluded: false };
    this.#db.run(
      "INSERT INTO reviews (id, seq, run_id, base_tree, document) VALUES (?, ?, ?, ?, ?)",
      ...[row.id, seq, row.run_id, row.baseTree, JSON.stringify(row)],
    );
    this.#db.run(
      "INSERT OR IGNORE INTO review_contents (content, seq) SELECT value, ? FROM json_each(?)",
      ...[seq, JSON.stringify([row.content, ...row.gateContents])],
    );
    this.#give(seq, row);
    this.#index(row.id, findings);
  }

  #update(changes: Partial<ReviewRow> & { id: string }): void {
    const row = JSON.stringify({ ...this.find("id", changes.id), ...changes });
    this.#db.run("UPDATE reviews SET document = ? WHERE id = ?", row, changes.id);
  }

  #give(seq: number, given: ReviewSubject & { id: string }): void {
    this.#db.run(
      `INSERT INTO review_threads (seq, thread, branch, task_id, chosen_base, review_id)
       VALUES (?, ?, ?, ?, ?, ?)`,
      ...[seq, given.thread, given.branch, given.task_id, given.chosenBase, given.id],
    );
  }

  #index(review: string, findings: readonly string[]): void {
    this.#db.run(
      `INSERT INTO review_findings (id, review_id) SELECT value, ?1 FROM json_each(?2) WHERE true
       ON CONFLICT DO UPDATE SET review_id = ?1`,
      ...[review, JSON.stringify(findings)],
    );
  }

  #rows(clauses: string, ...bindings: Binding[]): ReviewRow[] {
    const query = `SELECT document FROM reviews ${clauses}`;
    const rows = this.#db.all<{ document: string }>(query, ...bindings);
    return rows.map(({ document }) => JSON.parse(document));
  }
}
