import { Cache } from "../cache.ts";
import { type FileRead, findEntry, readFile } from "../git/files.ts";
import { repositoryPath } from "../git/paths.ts";
import type { ObjectSource } from "../git/reader.ts";
import { formatBytes, MAX_BLOB_BYTES } from "../limits.ts";
import { MAX_CACHED_CHARACTERS } from "./limits.ts";
import { matchQuote } from "./match/quote.ts";
import { fileText, type SourceText } from "./match/source-text.ts";
import type { CitationResult } from "./verdict.ts";

export interface FileCitation {
  file: string;
  line: number;
  quote: string;
}

/** `file` in the result is the path as git spells it; `line` is where the quote truly starts. */
export type CitationChecker = (citation: FileCitation) => CitationResult;

/** Checks citations against one tree. Keep the function: it reads each file once. */
export function citationChecker(objects: ObjectSource, tree: string): CitationChecker {
  return checkerOver((path) => {
    const read = readFile(objects, tree, path);
    const isLinked = read.status === "absent" && passesSymlink(objects, tree, path);
    return isLinked ? { status: "symlink" } : read;
  });
}

/** Checks citations against texts that came with the request, by path. */
export function suppliedFileChecker(files: Iterable<[string, string]>): CitationChecker {
  const texts = new Map(Array.from(files, ([path, text]) => [repositoryPath(path), text]));
  return checkerOver((path) => {
    const text = texts.get(path);
    return text === undefined ? { status: "absent" } : { status: "ok", id: path, text };
  });
}

const UNSAFE_PATH: CitationResult = {
  code: "path_unsafe",
  hint: "Give a path from the repository's root, without `..` or `.git`.",
};

const UNREAD: Record<Exclude<FileRead["status"], "ok">, CitationResult> = {
  absent: {
    code: "file_missing",
    hint: "There is no such file among those checked. Paths start at the root and keep their case.",
  },
  "not-a-file": { code: "file_missing", hint: "That is a folder or a submodule. Cite a file." },
  symlink: { code: "path_unsafe", hint: "That path is a symbolic link. Cite the file itself." },
  "too-large": {
    code: "unavailable",
    hint: `A file larger than ${formatBytes(MAX_BLOB_BYTES)} cannot be read. Cite another source.`,
  },
  unavailable: {
    code: "unavailable",
    hint: "The service does not have this file. Run `proofhouse push` from a full clone.",
  },
};

function checkerOver(read: (path: string) => FileRead): CitationChecker {
  const cache = new Cache<SourceText>(MAX_CACHED_CHARACTERS);
  return ({ file, line, quote }) => {
    const path = repositoryPath(file);
    if (path === undefined) return UNSAFE_PATH;
    let text = cache.get(path);
    if (!text) {
      const found = read(path);
      if (found.status !== "ok") return UNREAD[found.status];
      text = cache.set(path, fileText(found.text, path), found.text.length);
    }
    return { ...matchQuote(text, quote, { line }), file: path };
  };
}

function passesSymlink(objects: ObjectSource, tree: string, path: string): boolean {
  let folder = tree;
  for (const name of path.split("/")) {
    const entry = findEntry(objects, folder, name);
    if (entry?.kind !== "tree") return entry?.kind === "symlink";
    folder = entry.id;
  }
  return false;
}
