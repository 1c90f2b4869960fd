const FENCE = /^[ \t]*```[^`\n]*$[\s\S]*?(?:^[ \t]*```+[ \t]*$|(?![\s\S]))/;
const CODE_SPAN = /`+[^`\n]*`+/;
const COMMENT = /<!--[\s\S]*?(?:-->|(?![\s\S]))/;
/** Whichever starts first holds the others as plain text. */
const CODE_OR_COMMENT = new RegExp(`${FENCE.source}|${CODE_SPAN.source}|${COMMENT.source}`, "gm");

/** An issue template's instructions are HTML comments: nobody said them, and nobody sees them. */
export function withoutHtmlComments(markdown: string): string {
  if (!markdown.includes("<!--")) return markdown;
  return markdown.replace(CODE_OR_COMMENT, (found, at: number) => {
    // One that is never closed hides the rest only if it starts a line.
    const hides = found.endsWith("-->") || (markdown[at - 1] ?? "\n") === "\n";
    return found.startsWith("<") && hides ? "" : found;
  });
}
