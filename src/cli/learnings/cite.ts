import type { Citation } from "../../core/learnings/learning.ts";
import { MAX_QUOTE_CHARS } from "../../core/learnings/limits.ts";
import { MAX_BLOB_BYTES } from "../../core/limits.ts";
import { plural, toText } from "../../core/text.ts";
import { usageError } from "../exit.ts";
import type { Git } from "../git/git.ts";
import { readBytes } from "../input.ts";

/** Reads `FILE:LINE` or `FILE:FIRST-LAST`, and quotes those lines from the working copy. */
export function readCitation(git: Git, place: string): Citation {
  const [, path, first, last = first] = /^(.+):([1-9]\d*)(?:-([1-9]\d*))?$/.exec(place) ?? [];
  const line = Number(first);
  const end = Number(last);
  if (path === undefined || end < line) {
    throw usageError(`--cite takes FILE:LINE or FILE:FIRST-LAST, not "${place}".`);
  }
  const file = git.pathFromRoot(path);
  const lines = toText(readBytes(path, MAX_BLOB_BYTES))
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
  if (end > lines.length) throw usageError(`${path} has only ${plural(lines.length, "line")}.`);

  const cited = lines.slice(line - 1, end);
  const blank = cited.findIndex((text) => text.trim() !== "");
  if (blank === -1) throw usageError(`${place} is blank. Cite a line that shows the point.`);
  const quote = cited.join("\n").trim();
  if ([...quote].length > MAX_QUOTE_CHARS) {
    throw usageError(`${place} is longer than a quote's limit of ${MAX_QUOTE_CHARS} characters.`);
  }
  return { file, line: line + blank, quote };
}
