import {
  type Brief,
  type BriefRequest,
  type BriefRow,
  briefRowOf,
  composeBrief,
  type Shortlist,
} from "../../../core/learnings/brief.ts";
import { unchecked } from "../../../core/learnings/freshness.ts";
import type { At, Readable } from "../../../core/learnings/learning.ts";
import { DEFAULT_BRIEF_ROWS } from "../../../core/learnings/limits.ts";
import type { Repo } from "../../platform/repo.ts";
import { learningQueries } from "./git-queries.ts";
import { meaningsOf } from "./meaning.ts";
import { RecallStore } from "./store/recall.ts";
import { UseStore } from "./store/uses.ts";

/** Rows to fall back on when some are too long, stale or repeats; and when that many were not enough. */
const SPARE_ROWS = 10;
const MOST_SPARE_ROWS = 500;

/** What the ledger has to say about some work, checked against a snapshot if one is named. */
export async function briefOf(
  repo: Repo,
  { tree, commit, ...request }: BriefRequest & At,
): Promise<Brief> {
  const limit = request.limit ?? DEFAULT_BRIEF_ROWS;
  const recall = repo.read(RecallStore);
  const compose = async (shortlist: Shortlist): Promise<Brief> =>
    composeBrief(await checkRows(repo, { tree, commit }, shortlist.ranked), shortlist, request);

  const first = await recall.shortlistOrEmbedder(request, limit + SPARE_ROWS);
  // Paths count by their words alone. In the embedded text they only blur its meaning.
  const [meaning] =
    ("model" in first && (await meaningsOf(repo, first, [request.task ?? ""]))) || [];
  let brief = await compose(
    "model" in first ? await recall.shortlist(request, limit + SPARE_ROWS, meaning) : first,
  );
  const { stale, omitted, near_duplicates } = brief;
  if (stale.length + near_duplicates > SPARE_ROWS && omitted > near_duplicates) {
    brief = await compose(await recall.shortlist(request, limit + MOST_SPARE_ROWS, meaning));
  }
  if (brief.rows.length > 0) await repo.update(UseStore).count(brief.rows.map(({ id }) => id));
  return brief;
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
