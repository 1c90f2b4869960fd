import { findEntry, listFiles, readFile, type TreeFile } from "../../git/files.ts";
import { repositoryPath } from "../../git/paths.ts";
import type { ObjectSource } from "../../git/reader.ts";
import type { TreeEntry } from "../../git/tree.ts";
import { compileGlobs, globError } from "../../glob.ts";
import { formatBytes, MAX_BLOB_BYTES } from "../../limits.ts";
import { ToolError, type ToolInput } from "./definitions.ts";
import { Listing, listUpTo } from "./listing.ts";

/** The files that a run's tools see. */
export interface Files {
  objects: ObjectSource;
  tree: string;
}

const UNREADABLE = {
  absent: "does not exist",
  "not-a-file": "is not a file",
  symlink: "is a symbolic link",
  "too-large": `is larger than ${formatBytes(MAX_BLOB_BYTES)}`,
  unavailable: "has not been uploaded",
};

export function read(files: Files, { path, offset, limit }: ToolInput<"read">): string {
  const file = readFile(files.objects, files.tree, locate(files, path).path);
  if (file.status !== "ok") throw new ToolError(`${path} ${UNREADABLE[file.status]}.`);
  if (file.text.includes("\0")) throw new ToolError(`${path} is not text.`);

  const lines = linesOf(file.text);
  const listing = new Listing();
  for (const [index, line] of lines.slice(offset - 1, offset - 1 + limit).entries()) {
    const next = offset + Math.max(index, 1);
    listing.add(`${offset + index}\t${line}`, `Go on with offset ${next}.`);
  }
  if (offset + limit <= lines.length) {
    listing.cut(`The file has ${lines.length} lines. Go on with offset ${offset + limit}.`);
  }
  return listing.text(`The file has ${lines.length} lines.`);
}

export function find(files: Files, { pattern, path, limit }: ToolInput<"find">): string {
  const paths = filesUnder(files, path, pattern).map((file) => file.path);
  return listUpTo(limit, paths, "No file matches.");
}

export function ls(files: Files, { path, limit }: ToolInput<"ls">): string {
  const entry = locate(files, path);
  const entries = entry.kind === "tree" ? (files.objects.tree(entry.id) ?? []) : [entry];
  const names = entries.map(({ name, kind }) => (kind === "tree" ? `${name}/` : name));
  return listUpTo(limit, names, "The folder is empty.");
}

export function linesOf(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** A glob without a slash matches a name at any depth; one with is from `path` or from the root. */
export function filesUnder(files: Files, path: string, glob: string | undefined): TreeFile[] {
  const top = locate(files, path);
  if (top.kind !== "tree") return [top];
  const prefix = top.path && `${top.path}/`;
  const relative = listFiles(files.objects, top.id) ?? [];
  const all = prefix ? relative.map((file) => ({ ...file, path: prefix + file.path })) : relative;
  if (!glob) return all;

  const error = globError(glob);
  if (error) throw new ToolError(`Bad glob: ${error}.`);
  const matches = compileGlobs([glob]);
  if (!glob.includes("/")) return all.filter(({ name }) => matches(name));
  return all.filter((file) => matches(file.path) || matches(file.path.slice(prefix.length)));
}

function locate({ objects, tree }: Files, given: string): TreeEntry & { path: string } {
  const path = /^[./]?\/?$/.test(given) ? "" : repositoryPath(given.replace(/\/$/, ""));
  if (path === undefined) throw new ToolError("Give a path from the repository's root.");
  const entry = findEntry(objects, tree, path);
  if (!entry) {
    throw new ToolError(`${given} ${UNREADABLE[entry === null ? "absent" : "unavailable"]}.`);
  }
  return { ...entry, path };
}
