import type { BriefRequest } from "../../../../core/learnings/brief.ts";
import type { Readable } from "../../../../core/learnings/learning.ts";
import { rank } from "../../../../core/learnings/rank.ts";
import { type Matches, queryOf } from "../../../../core/learnings/relevance.ts";
import { GLOBAL } from "../../../../core/learnings/scope.ts";
import { type Finding, type Screening, screen } from "../../../../core/learnings/screen.ts";
import { mostSimilar } from "../../../../core/learnings/similar.ts";
import { WorkArea } from "../../../../core/learnings/work-area.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Database } from "../../../platform/storage/database.ts";
import { allOf, type Condition, inScopes } from "./conditions.ts";
import { LearningRows } from "./rows.ts";
import { type ScopeCount, scopesOf } from "./scopes.ts";
import { TermIndex } from "./term-index.ts";

export interface Shortlist {
  /** Best first. */
  ranked: Readable[];
  /** How many rows are in scope. */
  total: number;
}

const ACTIVE: Condition = ["status = 'active'"];
const APPROVED: Condition = ["approved"];

/** The first pass of a search is rough, so more of its rows are scored than can be shown. */
const EXTRA_MATCHES = 30;
const NARROWEST_SCOPES = 5;
const SIMILAR_CANDIDATES = 10;
const SCREEN_CANDIDATES = 30;

export class RecallStore {
  static readonly calls = {
    name: "recall",
    reads: ["shortlist", "similar", "screen"],
  } as const;

  readonly #db: Database;
  readonly #rows: LearningRows;
  readonly #index: TermIndex;

  constructor({ db, store }: RecordContext) {
    this.#db = db;
    this.#rows = store(LearningRows);
    this.#index = store(TermIndex);
  }

  /** The rows that could make a brief: about `depth` for each reason that a row can rank high. */
  shortlist({ paths = [], task = "", reviewer }: BriefRequest, depth: number): Shortlist {
    const area = paths.length > 0 ? new WorkArea(paths) : undefined;
    const scopes = scopesOf(this.#db, ["active"], { area, approvedOnly: reviewer });
    const eligible = allOf(ACTIVE, reviewer && APPROVED);
    const foremostIn = (some: ScopeCount[]): number[] =>
      this.#foremost(allOf(eligible, inScopes(some)), depth);

    const matches = this.#index.match(queryOf(task, paths));
    const narrowest = scopes.toSorted((a, b) => b.base.length - a.base.length);
    const pools = [
      this.#best(matches, allOf(eligible, area && inScopes(scopes)), depth + EXTRA_MATCHES),
      foremostIn(scopes),
      foremostIn(scopes.filter(({ scope }) => scope === GLOBAL)),
      area ? foremostIn(narrowest.slice(0, NARROWEST_SCOPES)) : [],
    ];
    const numbers = [...new Set(pools.flat())].sort((a, b) => b - a);
    const terms = this.#index.termsOf(numbers);
    const candidates = this.#readable(numbers).map((learning, index) => ({
      learning,
      terms: terms.get(numbers[index] as number) ?? [],
    }));
    return {
      ranked: rank(candidates, matches.weights, area !== undefined),
      total: scopes.reduce((sum, { rows }) => sum + rows, 0),
    };
  }

  /** Active and proposed rows, other than `id`, whose words are like the statement's. */
  similar(statement: string, id: string): Readable[] {
    const matches = this.#index.match(queryOf(statement));
    const live: Condition = ["status IN ('active', 'proposed') AND learnings.id != ?", id];
    return mostSimilar(statement, this.#readable(this.#best(matches, live, SIMILAR_CANDIDATES)));
  }

  screen(findings: readonly Finding[]): Screening {
    return screen(findings, (text) => {
      const matches = this.#index.match(queryOf(text), { rejectionsOnly: true });
      return this.#readable(this.#best(matches, allOf(ACTIVE, APPROVED), SCREEN_CANDIDATES));
    });
  }

  #best({ order }: Matches, where: Condition, count: number): number[] {
    return this.#index.firstWhere(order, where, count).map((place) => order[place] as number);
  }

  #foremost([condition, ...bindings]: Condition, count: number): number[] {
    const found = this.#db.all<{ number: number }>(
      `SELECT number FROM learnings WHERE ${condition}
       ORDER BY standing DESC, time DESC, number DESC LIMIT ?`,
      ...bindings,
      count,
    );
    return found.map(({ number }) => number);
  }

  /** Only a redacted row has no text, and none is active or proposed. */
  #readable(numbers: readonly number[]): Readable[] {
    return this.#rows.numbered(numbers) as Readable[];
  }
}
