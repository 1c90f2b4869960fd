import type { Binding } from "../../../platform/storage/database.ts";

/** A SQL condition on `learnings`, then its bindings. */
export type Condition = [sql: string, ...bindings: Binding[]];

/** A bound value, like a row, must stay under 2 MB, at up to six bytes of JSON a character. */
export const MAX_LIST_CHARS = 250_000;

export function allOf(...conditions: (Condition | false | undefined)[]): Condition {
  const given = conditions.filter((condition) => Array.isArray(condition));
  return [given.map(([sql]) => sql).join(" AND "), ...given.flatMap(([, ...values]) => values)];
}

export function inScopes(scopes: readonly { scope: string }[]): Condition {
  const lists: string[][] = [[]];
  let size = 0;
  for (const { scope } of scopes) {
    lists.at(-1)?.push(scope);
    size += scope.length;
    if (size > lists.length * MAX_LIST_CHARS) lists.push([]);
  }
  const parts = lists.map(() => "(?)");
  return [
    `scope IN (SELECT value FROM (VALUES ${parts}) AS list, json_each(list.column1))`,
    ...lists.map((list) => JSON.stringify(list)),
  ];
}
