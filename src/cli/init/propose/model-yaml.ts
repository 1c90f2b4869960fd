// A format check is often among the proposed gates, and it reads the model too. So the model is laid
// out as Prettier and its like would leave it.

import { Document, isScalar, isSeq, visit } from "yaml";
import type { Sources } from "../sources.ts";

const LINE_WIDTH = 80;
const GATE_INDENT = 4;
const FORMATTER_SETTINGS = /^(\.prettierrc|prettier\.config\.|\.oxfmtrc|package\.json$)/;

export function modelYaml(model: object, comments: readonly string[], sources: Sources): string {
  const document = new Document(model, { aliasDuplicateObjects: false });
  document.commentBefore = comments.join("\n\n");
  visit(document, {
    Pair(_, { key, value }) {
      if (!isSeq(value) || !value.items.every(isScalar)) return;
      const line = `${key}: [${value.items.map((item) => `"${item}"`).join(", ")}]`;
      value.flow = GATE_INDENT + line.length <= LINE_WIDTH;
    },
  });
  const singleQuote = prefersSingleQuotes(sources) || null;
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, singleQuote });
}

/** The settings may be code, which is only read. */
function prefersSingleQuotes(sources: Sources): boolean {
  return sources.files.some(
    (file) => FORMATTER_SETTINGS.test(file) && /singleQuote\W+true/.test(sources.text(file)),
  );
}
