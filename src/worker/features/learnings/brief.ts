import {
  type Brief,
  type BriefRequest,
  type BriefRow,
  briefRowOf,
  composeBrief,
} from "../../../core/learnings/brief.ts";
import { unchecked } from "../../../core/learnings/freshness.ts";
import type { At, Readable } from "../../../core/learnings/learning.ts";
import { DEFAULT_BRIEF_ROWS } from "../../../core/learnings/limits.ts";
import type { Repo } from "../../platform/repo.ts";
import { learningQueries } from "./git-queries.ts";
import { RecallStore } from "./store/recall.ts";

/** Rows to fall back on when some are too long or stale; and when that many were not enough. */
const SPARE_ROWS = 10;
const MOST_SPARE_ROWS = 500;

/** What the ledger has to say about some work, checked against a snapshot if one is named. */
export async function briefOf(
  repo: Repo,
  { tree, commit, ...request }: BriefRequest & At,
): Promise<Brief> {
  const limit = request.limit ?? DEFAULT_BRIEF_ROWS;

  async function compose(spare: number): Promise<Brief> {
    const { ranked, total } = await repo.read(RecallStore).shortlist(request, limit + spare);
    return composeBrief(await checkRows(repo, { tree, commit }, ranked), total, request);
  }

  const brief = await compose(SPARE_ROWS);
  const ranShort = brief.stale.length > SPARE_ROWS && brief.omitted > 0;
  return ranShort ? compose(MOST_SPARE_ROWS) : brief;
}

/** The rows with their freshness at a snapshot. */
export async function checkRows(repo: Repo, at: At, learnings: Readable[]): Promise<BriefRow[]> {
  const lists = learnings.map(({ citations }) => citations);
  const canCheck = (at.tree || at.commit) && lists.some((citations) => citations.length > 0);
  const checks = canCheck ? await repo.git(learningQueries).recheckLearnings({ at, lists }) : [];
  return learnings.map((learning, index) =>
    briefRowOf(learning, checks[index] ?? learning.citations.map(unchecked)),
  );
}
