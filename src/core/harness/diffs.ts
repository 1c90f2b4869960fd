import { structuredPatch } from "diff";
import * as z from "zod";
import type { ObjectSource } from "../git/reader.ts";
import { toText } from "../text.ts";
import type { ChangedBlob } from "./schemas.ts";

const MAX_EDITED_LINES = 2000;
const MAX_SHOWN_CHARACTERS = 300_000;

export const fileDiffSchema = z.object({
  path: z.string(),
  hunks: z
    .array(z.object({ oldStart: z.int(), newStart: z.int(), lines: z.array(z.string()) }))
    .describe("Each line starts with a space, + or -."),
  omitted: z.string().optional().describe("Why there are no hunks."),
});
export type FileDiff = z.infer<typeof fileDiffSchema>;

/** The first files are shown whole, and those that no longer fit are named. */
export function diffsOf(objects: ObjectSource, files: ChangedBlob[]): FileDiff[] {
  let room = MAX_SHOWN_CHARACTERS;
  return files.map((file) => {
    if (room <= 0) return { path: file.path, hunks: [], omitted: "there is too much to show" };
    const diff = diffOf(objects, file);
    room -= JSON.stringify(diff).length;
    return diff;
  });
}

function diffOf(objects: ObjectSource, file: ChangedBlob): FileDiff {
  const { path } = file;
  const omit = (omitted: string): FileDiff => ({ path, hunks: [], omitted });
  const [before, after] = [file.before, file.after].map((id) =>
    id ? objects.blob(id) : new Uint8Array(),
  );
  if (!before || !after) return omit("it has not been uploaded");
  if (before === "too-large" || after === "too-large") return omit("it is too large");
  if (before.includes(0) || after.includes(0)) return omit("it is binary");

  const options = { context: 3, maxEditLength: MAX_EDITED_LINES, stripTrailingCr: true };
  const patch = structuredPatch(path, path, toText(before), toText(after), "", "", options);
  if (!patch) return omit(`more than ${MAX_EDITED_LINES} of its lines changed`);
  return {
    path,
    hunks: patch.hunks.map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, lines })),
  };
}
