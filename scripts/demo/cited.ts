import { readFileSync } from "node:fs";
import { join } from "node:path";

export const CITED_FILE = "src/worker/platform/registry/recent.ts";

export interface Citation {
  file: string;
  line: number;
  quote: string;
}

/** The line of this repository that the demo's story is about, wherever it now stands. */
export function citedLine(root: string): Citation {
  const lines = readFileSync(join(root, CITED_FILE), "utf8").split("\n");
  const at = lines.findIndex((line) => line.startsWith("const FRESH_MS"));
  return { file: CITED_FILE, line: at + 1, quote: lines[at] ?? "" };
}
