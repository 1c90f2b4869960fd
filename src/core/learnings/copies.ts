import { plainWording } from "./duplicate-key.ts";
import type { Learning, Readable } from "./learning.ts";

/**
 * What a redaction of `target` erases: itself, its earlier versions that hold its statement, and
 * any other row that repeats its statement and diagnosis, whatever their scope or kind. Its later
 * versions stay, since superseding is how a row is kept without the part that has to go.
 */
export function copiesOf(target: Readable, ledger: Iterable<Learning>): Readable[] {
  const statement = plainWording(target.row.statement);
  const diagnosis = plainWording(target.row.diagnosis ?? "");
  const replacedBy = new Map<string, string>();
  const holders: Readable[] = [];
  for (const learning of ledger) {
    const { id, row, superseded_by } = learning;
    if (superseded_by) replacedBy.set(id, superseded_by);
    if (row && plainWording(row.statement).includes(statement)) holders.push({ ...learning, row });
  }

  /** A row's id, and those of its later versions. */
  function lineFrom(id: string): Set<string> {
    const line = new Set([id]);
    for (const version of line) line.add(replacedBy.get(version) ?? version);
    return line;
  }

  const later = lineFrom(target.id);
  return holders.filter(({ id, row }) => {
    if (lineFrom(id).has(target.id)) return true;
    const isRepeat =
      plainWording(row.statement) === statement &&
      plainWording(row.diagnosis ?? "").includes(diagnosis);
    return isRepeat && !later.has(id);
  });
}
