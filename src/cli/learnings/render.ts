import type { HistoryEntry, Learning } from "../../core/learnings/learning.ts";
import { noteOf } from "../../core/learnings/note.ts";
import { describeOrigin } from "../../core/learnings/origin.ts";
import { confidenceOf } from "../../core/learnings/row.ts";
import { plural } from "../../core/text.ts";
import { oneLine, table } from "../output.ts";

/** Two lines: what is known of a row, then what it says. */
export function learningLines(learning: Learning): string[] {
  const { id, status, row, author, confirmations, superseded_by, origin, loading, audience } =
    learning;
  const facts = [
    status !== "active" && (superseded_by ? `superseded by ${superseded_by}` : status),
    row && `${row.kind} in ${row.scope}`,
    row && `${confidenceOf(row)} confidence`,
    loading && (loading === "always" ? "always on" : "on request"),
    audience && `for ${audience}s only`,
    `by ${author.name}`,
    origin && `from ${describeOrigin(origin)}`,
    confirmations > 0 && plural(confirmations, "confirmation"),
  ];
  const text = row ? noteOf(row) : "(redacted)";
  return [`${id}  ${oneLine(facts.filter(Boolean).join(", "))}`, `    ${text}`];
}

export function detailLines(learning: Learning & { history: HistoryEntry[] }): string[] {
  const cited = learning.citations.map(
    ({ file, line, quote }) => `    ${oneLine(`cites ${file}:${line}: ${quote}`)}`,
  );
  const history = learning.history.map(({ at, action, by, why, source_task }) => [
    at,
    action,
    `${by.name} (${by.role})`,
    why ?? source_task ?? "",
  ]);
  return [...learningLines(learning), ...cited, "", ...table(history)];
}
