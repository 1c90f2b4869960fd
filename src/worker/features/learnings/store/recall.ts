import type { BriefRequest, Shortlist } from "../../../../core/learnings/brief.ts";
import { isGroundRule } from "../../../../core/learnings/brief.ts";
import type { Readable } from "../../../../core/learnings/learning.ts";
import { type Meaning, MIN_CLOSENESS } from "../../../../core/learnings/meaning.ts";
import { groupNearDuplicates } from "../../../../core/learnings/near-duplicates.ts";
import { type Candidate, rank } from "../../../../core/learnings/rank.ts";
import { queryOf } from "../../../../core/learnings/relevance.ts";
import { confidenceOf } from "../../../../core/learnings/row.ts";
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
import { type Embedder, VectorStore } from "./vectors.ts";

const ACTIVE: Condition = ["status = 'active'"];
const APPROVED: Condition = ["approved"];
const UNASKED: Condition = ["loading IS NOT 'on-request'"];

/** The first pass of a search is rough, so more of its rows are scored than can be shown. */
const EXTRA_MATCHES = 30;
const NARROWEST_SCOPES = 5;
/** Of the rows that a conversation has had, the latest are compared with those that it may get. */
const GIVEN_COMPARED = 150;
const SIMILAR_CANDIDATES = 10;
const SCREEN_CANDIDATES = 30;

/** Finds the rows that bear on some work, by their words and, where there are vectors, their meaning. */
export class RecallStore {
  static readonly calls = {
    name: "recall",
    reads: ["shortlist", "shortlistOrEmbedder", "scopes", "similar", "screen"],
  } as const;

  readonly #db: Database;
  readonly #rows: LearningRows;
  readonly #index: TermIndex;
  readonly #vectors: VectorStore;

  constructor({ db, store }: RecordContext) {
    this.#db = db;
    this.#rows = store(LearningRows);
    this.#index = store(TermIndex);
    this.#vectors = store(VectorStore);
  }

  /** Spares a repository with no embedding model the call that would only find that out. */
  shortlistOrEmbedder(request: BriefRequest, depth: number): Shortlist | Embedder {
    return (request.task?.trim() && this.#vectors.embedder()) || this.shortlist(request, depth);
  }

  /** The best `depth` rows for a brief, and the ground rules that have room kept for them. */
  shortlist(request: BriefRequest, depth: number, meaning?: Meaning): Shortlist {
    const { only, reviewer, given = [] } = request;
    const { candidates, matches, total } = this.#candidates(request, depth, meaning);
    const had = new Set(given);
    const all = rank(candidates, matches, request).filter(({ learning }) => !had.has(learning.id));
    const groundRules = all.filter(({ learning: { row, loading } }) =>
      isGroundRule({ scope: row.scope, confidence: confidenceOf(row), loading }),
    );
    const kept = new Set([...all.slice(0, depth), ...groundRules.slice(0, depth / 2)]);
    const best = all.filter((candidate) => kept.has(candidate));

    const [condition, ...bindings] = allOf(eligibleFor(reviewer), [
      "id IN (SELECT value FROM json_each(?))",
      JSON.stringify(given.slice(-GIVEN_COMPARED)),
    ]);
    const earlier = Array.from(
      best.length > 0 && given.length > 0
        ? this.#rows.select(`WHERE ${condition}`, ...bindings)
        : [],
      ([number, learning]) => ({ number, learning: learning as Readable }),
    );
    const compared = [...earlier, ...best];
    const alike = this.#vectors.space()?.alike(compared.map(({ number }) => number));
    const groups = groupNearDuplicates(
      compared.map(({ learning }) => learning.row),
      alike,
    );
    return {
      ranked: best.map(({ learning }) => learning),
      given: earlier.map(({ learning }) => learning),
      groups: groups.map((group) => group.map((at) => compared[at]?.learning.id as string)),
      total: only === "relevant" || (only && all.length < depth) ? all.length : total,
    };
  }

  /** The scopes other than the whole repository that have active rows. */
  scopes(): { scope: string; rows: number }[] {
    return scopesOf(this.#db, ["active"])
      .filter(({ scope }) => scope !== GLOBAL)
      .map(({ scope, rows }) => ({ scope, rows }));
  }

  /** Active and proposed rows, other than `id`, that are like the statement. */
  similar(statement: string, id: string, meaning?: Meaning): Readable[] {
    const { order } = this.#index.match(queryOf(statement));
    const live: Condition = ["status IN ('active', 'proposed') AND learnings.id != ?", id];
    const inWords = this.#readable(this.#best(order, live, SIMILAR_CANDIDATES));
    return mostSimilar(statement, inWords, this.#repeating(meaning, live));
  }

  /** `meanings` are the findings', in their order. */
  screen(findings: readonly Finding[], meanings?: readonly Meaning[]): Screening {
    const rejections = allOf(ACTIVE, APPROVED, ["kind = 'rejected-preference'"]);
    return screen(findings, (text, at) => {
      const { order } = this.#index.match(queryOf(text), { rejectionsOnly: true });
      return {
        sharingWords: this.#readable(this.#best(order, rejections, SCREEN_CANDIDATES)),
        sameInMeaning: this.#repeating(meanings?.[at], rejections),
      };
    });
  }

  /** About `depth` rows for each reason that a row can rank high, and how many are in scope. */
  #candidates(request: BriefRequest, depth: number, meaning: Meaning | undefined) {
    const { paths = [], task = "", reviewer, only, given = [] } = request;
    const area = paths.length > 0 ? new WorkArea(paths) : undefined;
    const near = scopesOf(this.#db, ["active"], { area, approvedOnly: reviewer });
    const global = near.filter(({ scope }) => scope === GLOBAL);
    const placed = near.filter(({ scope }) => scope !== GLOBAL);
    const scopes = only === "global" ? global : only === "scoped" ? placed : near;
    const isFiltered = only !== "relevant" && Boolean(area || only);
    const eligible = allOf(eligibleFor(reviewer), isFiltered && inScopes(scopes));
    const unseen = allOf(
      eligibleFor(reviewer),
      UNASKED,
      given.length > 0 && ["id NOT IN (SELECT value FROM json_each(?))", JSON.stringify(given)],
    );
    // Among equals the newest comes first, but a hook gives one file's rules as they were written.
    const direction = only ? "ASC" : "DESC";
    const foremostIn = (some: ScopeCount[]): number[] =>
      this.#first(
        allOf(unseen, inScopes(some)),
        `standing DESC, time DESC, number ${direction}`,
        depth,
      );

    const matches = this.#index.match(queryOf(task, paths));
    const space = meaning && this.#vectors.space(meaning);
    const narrowest = placed.toSorted((a, b) => b.base.length - a.base.length);
    const isBroad = only === undefined || only === "global";
    // Rows that were given stay among the matches, so that the rest are measured against the best.
    const pools = [
      this.#best(matches.order, eligible, depth + EXTRA_MATCHES),
      space ? this.#best(space.nearest(meaning.vector), eligible, depth + EXTRA_MATCHES) : [],
      only === "relevant" ? [] : foremostIn(scopes),
      only === undefined ? foremostIn(global) : [],
      isBroad ? this.#first(allOf(unseen, ["loading = 'always'"]), "number", depth) : [],
      area && only !== "global" ? foremostIn(narrowest.slice(0, NARROWEST_SCOPES)) : [],
    ];
    const numbers = [...new Set(pools.flat())].sort((a, b) => (only ? a - b : b - a));
    const terms = this.#index.termsOf(numbers);
    const closenessOf = space?.closenessTo(meaning?.vector as Int8Array);
    const candidates = this.#readable(numbers).map((learning, at): Candidate => {
      const number = numbers[at] as number;
      return { number, learning, terms: terms.get(number) ?? [], closeness: closenessOf?.(number) };
    });
    const inScope = scopes.reduce((sum, { rows }) => sum + rows, 0);
    return { candidates, matches, total: inScope - this.#countAmong(given, inScopes(scopes)) };
  }

  /** The rows that mean what a text does, the closest first. */
  #repeating(meaning: Meaning | undefined, where: Condition): Readable[] {
    const space = meaning && this.#vectors.space(meaning);
    if (!space) return [];
    const closenessOf = space.closenessTo(meaning.vector);
    const close = space
      .nearest(meaning.vector)
      .filter((number) => (closenessOf(number) ?? 0) >= MIN_CLOSENESS.repeats);
    return this.#readable(this.#best(close, where, SIMILAR_CANDIDATES));
  }

  #best(order: readonly number[], where: Condition, count: number): number[] {
    return this.#index.firstWhere(order, where, count).map((place) => order[place] as number);
  }

  #first([condition, ...bindings]: Condition, order: string, count: number): number[] {
    const query = `SELECT number FROM learnings WHERE ${condition} ORDER BY ${order} LIMIT ?`;
    return this.#db.all<{ number: number }>(query, ...bindings, count).map(({ number }) => number);
  }

  #countAmong(ids: readonly string[], [condition, ...bindings]: Condition): number {
    if (ids.length === 0) return 0;
    const query = `SELECT count(*) AS count FROM learnings
      WHERE id IN (SELECT value FROM json_each(?)) AND +status = 'active' AND ${condition}`;
    return this.#db.first<{ count: number }>(query, JSON.stringify(ids), ...bindings)?.count ?? 0;
  }

  /** Only a redacted row has no text, and none is active or proposed. */
  #readable(numbers: readonly number[]): Readable[] {
    return this.#rows.numbered(numbers) as Readable[];
  }
}

function eligibleFor(isReviewer = false): Condition {
  const otherSide = isReviewer ? "agent" : "reviewer";
  return allOf(ACTIVE, isReviewer && APPROVED, ["audience IS NOT ?", otherSide]);
}
