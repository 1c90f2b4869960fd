import { statSync } from "node:fs";
import type { Git } from "../git/git.ts";

/** A path as the user typed it, as the service takes it: from the root, a folder with its slash. */
export function workPath(git: Git | undefined, path: string): string {
  if (!git) return path;
  const isFolder = path.endsWith("/") || statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return git.pathFromRoot(path) + (isFolder ? "/" : "");
}
