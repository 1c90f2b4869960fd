import { appendFileSync } from "node:fs";
import { formatBytes, MIB } from "../../core/limits.ts";
import { byteLength } from "../../core/text.ts";
import { warn } from "../output.ts";

/** GitHub drops the whole of a larger summary. */
export const MAX_SUMMARY_BYTES = MIB;

const CUT = `The rest is over GitHub's limit of ${formatBytes(MAX_SUMMARY_BYTES)} for a summary.\n`;

/** Adds Markdown blocks to the step's summary, as many as fit. */
export function writeSummary(blocks: readonly string[]): void {
  const path = process.env.GITHUB_STEP_SUMMARY;
  if (!path) return;
  let room = MAX_SUMMARY_BYTES - CUT.length;
  const fitting = blocks
    .map((block) => `${block}\n\n`)
    .filter((block) => {
      room -= byteLength(block);
      return room >= 0;
    });
  try {
    appendFileSync(path, fitting.join("") + (room < 0 ? CUT : ""));
  } catch (error) {
    // The verdict and its exit code stand without it.
    warn(`The step summary could not be written: ${(error as Error).message}`);
  }
}
