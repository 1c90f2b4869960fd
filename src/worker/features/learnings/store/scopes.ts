import { lineage } from "../../../../core/git/paths.ts";
import type { WorkArea } from "../../../../core/learnings/work-area.ts";
import type { Database } from "../../../platform/storage/database.ts";
import { MAX_LIST_CHARS } from "./conditions.ts";

export interface ScopeCount {
  scope: string;
  base: string;
  rows: number;
}

/** Paths under `folder/` sort before `folder0`, because "0" follows "/". */
const NEAR_AREA = `
  SELECT counts.* FROM json_each(?2) AS above CROSS JOIN learning_counts AS counts
  ON status IN (SELECT value FROM json_each(?1)) AND base = above.value
  UNION
  SELECT counts.* FROM json_each(?3) AS folder CROSS JOIN learning_counts AS counts
  ON status IN (SELECT value FROM json_each(?1))
  AND base > folder.value || '/' AND base < folder.value || '0'`;

const EVERYWHERE =
  "SELECT * FROM learning_counts WHERE status IN (SELECT value FROM json_each(?1))";

/** The scopes that have rows of these statuses, less those that do not concern `area`. */
export function scopesOf(
  db: Database,
  statuses: readonly string[],
  { area, approvedOnly }: { area?: WorkArea; approvedOnly?: boolean } = {},
): ScopeCount[] {
  const lookUp = area && lookUpOf(area);
  const near = db.all<ScopeCount>(
    `SELECT scope, base, sum(count) AS rows FROM (${lookUp ? NEAR_AREA : EVERYWHERE})
     WHERE ${approvedOnly ? "approved" : "true"} GROUP BY base, scope`,
    ...[statuses, ...(lookUp ?? [])].map((list) => JSON.stringify(list)),
  );
  return area ? near.filter(({ scope }) => area.concerns(scope)) : near;
}

/** The lists for NEAR_AREA, unless the area is so wide that reading every scope is cheaper. */
function lookUpOf({ paths }: WorkArea): [above: string[], paths: readonly string[]] | undefined {
  const size = paths.all.reduce((sum, path) => sum + path.length * path.split("/").length, 0);
  if (size > MAX_LIST_CHARS || paths.has("")) return undefined;
  return [[...new Set(paths.all.flatMap(lineage))], paths.all];
}
