import { listed } from "../gates/wording.ts";
import { findEntry } from "../git/files.ts";
import type { ObjectSource } from "../git/reader.ts";
import { formatBytes, MAX_BLOB_BYTES } from "../limits.ts";
import { Problem } from "../problem.ts";
import { byteLength } from "../text.ts";
import { diffLines, visible } from "./diff.ts";
import {
  type ChangedFile,
  changedFiles,
  isSameVersion,
  rowsOf,
  textOf,
  type Version,
  versionOf,
} from "./files.ts";
import { follow, repeatsEdit } from "./follow.ts";
import { leftOutUnder } from "./left-out.ts";
import { MAX_CLOSED_FINDINGS, MAX_PARTS } from "./limits.ts";
import { type HeldFinding, isOpen, type LeftOut, type RoundResult } from "./review.ts";

/** What an earlier round hands on. */
export interface EarlierRound {
  tree: string;
  findings: HeldFinding[];
  /** The files that have been read, as they were when they last were. */
  seen: ChangedFile[];
}

export interface PlanRequest {
  tree: string;
  baseTree: string;
  content: string;
  partBytes: number;
  previous?: EarlierRound;
  /** Open findings of other reviews from this base. `isOwn` if of this branch or task. */
  others: { tree: string; finding: HeldFinding; isOwn: boolean }[];
}

/** A file's diff, or a stretch of its lines, as one call reads it. */
export interface Piece extends ChangedFile {
  /** Whether `before` is what the last round read, and not what the base has. */
  isSinceLast?: boolean;
  /** What the last round read, if it read this file. */
  seen?: { after?: Version };
  lines: [start: number, end: number];
}

/** A round before any call. It starts with every file that it must read as unreviewed. */
export interface Plan extends RoundResult {
  /** False for a first round, and once the earlier rounds' change has reached the base. */
  goesOn: boolean;
  files: ChangedFile[];
  leftOut: LeftOut[];
  seen: ChangedFile[];
  /** None if a reviewer has nothing new to judge. */
  parts: Piece[][];
  /** The files that no part holds the whole of. */
  beyond: string[];
}

type Unread = Omit<Piece, "lines">;

export function planRound(objects: ObjectSource, request: PlanRequest): Plan {
  const { tree, baseTree, content, others } = request;
  const all = changedFiles(objects, baseTree, tree);
  if (!all) {
    const detail = "The service lacks some of the change's trees. Run `proofhouse push`.";
    throw Problem.unavailable("commit-incomplete", detail);
  }
  const whyLeftOut = leftOutUnder(objects, baseTree);
  const leftOut: LeftOut[] = [];
  const files = all.filter((file) => {
    const why = whyLeftOut(file);
    if (why) leftOut.push({ file: file.path, why });
    return !why;
  });

  const paths = new Set(all.map(({ path }) => path));
  const atBase = (path: string): Version | undefined =>
    versionOf(findEntry(objects, baseTree, path));
  const hasLanded = ({ path, from, before, after }: ChangedFile): boolean =>
    isSameVersion(atBase(path), after) ||
    (!paths.has(path) && !isSameVersion(atBase(from ?? path), before));
  const earlier = request.previous?.seen ?? [];
  const seen = earlier.filter((file) => !hasLanded(file));
  const previous = earlier.length > 0 && seen.length === 0 ? undefined : request.previous;

  // A file that has left the change is an edit too: it may have held the fix.
  const undone = seen
    .filter(({ path }) => !paths.has(path))
    .map(({ path, after }) => ({ path, before: after, after: atBase(path), isSinceLast: true }));
  const unread = [...unreadOf(objects, files, seen), ...undone];

  const now = { tree, files: all };
  const findings = [
    ...(previous ? lasting(previous).map((each) => follow(objects, each, previous.tree, now)) : []),
    ...others.flatMap((other) => {
      const finding = follow(objects, other.finding, other.tree, now);
      return other.isOwn || repeatsEdit(objects, finding, now) ? finding : [];
    }),
  ];
  const { parts, ...left } = split(objects, unread, request.partBytes);
  const needsJudging = (finding: HeldFinding): boolean =>
    isOpen(finding) && (finding.standsIn !== content || (!!finding.answer && !finding.isHeard));
  return {
    goesOn: previous !== undefined,
    files,
    leftOut,
    seen,
    findings,
    unreviewed: unread.map(({ path }) => path),
    parts: parts.length === 0 && findings.some(needsJudging) ? [[]] : parts,
    ...left,
  };
}

function lasting({ findings }: EarlierRound): HeldFinding[] {
  const closed = findings.filter((finding) => !isOpen(finding));
  const dropped = new Set(closed.slice(0, -MAX_CLOSED_FINDINGS));
  return findings.filter((finding) => !dropped.has(finding));
}

function unreadOf(
  objects: ObjectSource,
  files: readonly ChangedFile[],
  seen: readonly ChangedFile[],
): Unread[] {
  const read = new Map(seen.map((file) => [file.path, file]));
  return files.flatMap((file): Unread[] => {
    const last = read.get(file.path);
    if (!last) return [file];
    const hasSameBase = isSameVersion(last.before, file.before) && last.from === file.from;
    if (hasSameBase && isSameVersion(last.after, file.after)) return [];
    if (textOf(objects, last.after) === undefined) return [file];
    const since = { from: undefined, before: last.after, isSinceLast: true };
    return [{ ...file, seen: { after: last.after }, ...(hasSameBase && since) }];
  });
}

/** Fills parts in the order of paths. A file is cut only if it is too long for a part of its own. */
function split(
  objects: ObjectSource,
  files: readonly Unread[],
  partBytes: number,
): Pick<Plan, "parts" | "beyond" | "error"> {
  const parts: Piece[][] = [];
  const left = { large: [] as string[], absent: [] as string[], later: [] as string[] };
  let room = 0;
  for (const file of files) {
    if (left.later.length > 0) {
      left.later.push(file.path);
      continue;
    }
    const rows = rowsOf(objects, file);
    const stretches = rows && stretchesOf(diffLines(rows), headingOf(file), partBytes);
    if (!stretches || stretches.length > MAX_PARTS) {
      const isAbsent = !rows && [file.before, file.after].some((it) => it && !objects.blob(it.id));
      left[isAbsent ? "absent" : "large"].push(file.path);
      continue;
    }
    const fits = stretches.length === 1 && (stretches[0]?.bytes ?? 0) <= room;
    if (!fits && parts.length + stretches.length > MAX_PARTS) {
      left.later.push(file.path);
      continue;
    }
    for (const { lines, bytes } of stretches) {
      if (!fits) parts.push([]);
      room = (fits ? room : partBytes) - bytes;
      parts.at(-1)?.push({ ...file, lines });
    }
  }
  return { parts, beyond: Object.values(left).flat(), error: explain(left) || undefined };
}

/** Nothing if one line is too long for a part. */
function stretchesOf(
  lines: readonly string[],
  heading: string,
  partBytes: number,
): { lines: Piece["lines"]; bytes: number }[] | undefined {
  const empty = byteLength(heading) + 2;
  let last = { lines: [0, 0] as Piece["lines"], bytes: empty };
  const stretches = [last];
  for (const [at, line] of lines.entries()) {
    const bytes = byteLength(line) + 1;
    if (empty + bytes > partBytes) return undefined;
    if (last.bytes + bytes > partBytes) {
      last = { lines: [at, at], bytes: empty };
      stretches.push(last);
    }
    last.lines[1] = at + 1;
    last.bytes += bytes;
  }
  return stretches;
}

function explain({ large, absent, later }: Record<"large" | "absent" | "later", string[]>): string {
  const sentences = [
    large.length > 0 &&
      `Too large to read (over ${formatBytes(MAX_BLOB_BYTES)}, or with a line longer than one call takes): ${listed(large)}. Split it, or have the default branch's .gitattributes mark it linguist-generated.`,
    absent.length > 0 &&
      `Not uploaded: ${listed(absent)}. Run \`proofhouse review\` in a checkout that has the change.`,
    later.length > 0 && `One round reads ${MAX_PARTS} parts. Review again to read the rest.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function headingOf({ path, from, before, after, isSinceLast }: Unread): string {
  const notes = [
    !before && "new",
    !after && "deleted",
    from && `renamed from ${visible(from)}`,
    after && after.mode !== (before?.mode ?? "100644") && `mode ${after.mode}`,
    isSinceLast && "since the last round",
  ].filter(Boolean);
  return `=== ${visible(path)}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
}

export function pieceText(objects: ObjectSource, piece: Piece): string | undefined {
  const rows = rowsOf(objects, piece);
  return rows && [headingOf(piece), ...diffLines(rows).slice(...piece.lines)].join("\n");
}
