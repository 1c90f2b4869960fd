import stringWidth from "fast-string-width";

/** Control characters and direction overrides, with which a user's text could redraw a terminal. */
const CONTROLS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

function harmless(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(CONTROLS, "\uFFFD");
}

/** Output for people, on stdout. */
export function print(text = ""): void {
  process.stdout.write(`${harmless(text)}\n`);
}

/** Remarks and errors, on stderr, so that stdout stays the document alone under `--json`. */
export function warn(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

export function printJson(document: unknown): void {
  process.stdout.write(`${JSON.stringify(document, null, 2)}\n`);
}

/** Prints the API's document under `--json`, and its rendering otherwise. */
export function show<T>(
  options: { json?: boolean },
  document: T,
  render: (document: T) => string | string[],
): void {
  if (options.json) printJson(document);
  else print([render(document)].flat().join("\n"));
}

/** Keeps a user's text on the line that it is put in, so that it cannot pose as ours. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Lines with their columns aligned, counting a wide character, such as an emoji, as two. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
    }
  }
  const pad = (cell: string, column: number): string =>
    cell + " ".repeat((widths[column] ?? 0) - stringWidth(cell));
  return cells.map((row) => row.map(pad).join("  ").trimEnd());
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** A line that rewrites itself, on a terminal only. An empty text clears it. */
export function progress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${harmless(oneLine(text))}`);
}
