// Markdown for the forge's pages, in which users' text stays text.

export function markdownTable(heads: string[], rows: readonly string[][]): string[] {
  if (rows.length === 0) return [];
  const lines = [heads, heads.map(() => "---"), ...rows.map((row) => row.map(plain))];
  return [lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")];
}

export function markdownList(items: readonly string[]): string[] {
  return items.length === 0 ? [] : [items.map((item) => `- ${plain(item)}`).join("\n")];
}

export function folded(title: string, text: string): string {
  return `<details><summary>${plain(title)}</summary>\n\n<pre>${escaped(text)}</pre>\n\n</details>`;
}

export function plain(text: string): string {
  return escaped(text.replace(/\s+/g, " ").trim());
}

/** A character reference is text in Markdown and in HTML alike. */
function escaped(text: string): string {
  return text.replace(/[&<>[\]`*_~|\\$#]/g, (character) => `&#${character.charCodeAt(0)};`);
}
