import { credentialIn } from "./credentials.ts";
import type { HeldCitation } from "./learning.ts";
import { MAX_DIAGNOSIS_CHARS, MAX_STATEMENT_CHARS } from "./limits.ts";
import { flattened } from "./note.ts";
import type { Origin } from "./origin.ts";
import type { RowFields } from "./row.ts";
import { scopeError } from "./scope.ts";

/** A row that a review or a run came to, in a model's words and so of any shape. */
export interface Offer extends RowFields {
  citations?: HeldCitation[];
  origin: Origin;
}

/** The offer within a row's limits, or nothing if it is blank or may hold a secret. */
export function offeredFields({
  citations = [],
  origin: _,
  ...fields
}: Offer): RowFields | undefined {
  const { statement, diagnosis = "", scope } = fields;
  const texts = [statement, diagnosis, scope ?? "", ...citations.map(({ quote }) => quote)];
  const isUnfit = flattened(statement) === "" || (scope !== undefined && scopeError(scope));
  if (isUnfit || texts.some(credentialIn)) return undefined;
  return {
    ...fields,
    statement: fitted(statement, MAX_STATEMENT_CHARS),
    diagnosis: fitted(diagnosis, MAX_DIAGNOSIS_CHARS),
  };
}

function fitted(text: string, limit: number): string {
  const characters = [...flattened(text)];
  return characters.length <= limit
    ? characters.join("")
    : `${characters.slice(0, limit - 1).join("")}…`;
}
