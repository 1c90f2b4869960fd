// A sparse checkout seldom lists `.proofhouse/`, and its settings hold there all the same.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { envWithoutRepository } from "../child-env.ts";
import { processFolder } from "../scratch.ts";

/**
 * Where to read a file or folder of the repository: in the working copy or, if a sparse checkout
 * leaves it out, in a copy that lasts as long as this process. No other checkout starts git for it.
 */
export function readablePath(root: string, path: string): string {
  const own = join(root, path);
  if (existsSync(own) || !mayBeSparse(root)) return own;
  const git = (args: string[], input = ""): string =>
    execFileSync("git", args, {
      cwd: root,
      env: envWithoutRepository(),
      input,
      stdio: "pipe",
    }).toString();
  const leftOut = git(["ls-files", "-z", "-t", "--", path])
    .split("\0")
    .flatMap((record) => (record.startsWith("S ") ? `${record.slice(2)}\0` : []));
  if (leftOut.length === 0) return own;

  const copy = mkdtempSync(join(processFolder(), "sparse-"));
  const flags = ["-z", "--stdin", "--ignore-skip-worktree-bits", `--prefix=${copy}/`];
  git(["checkout-index", ...flags], leftOut.join(""));
  return join(copy, path);
}

/** In a worktree or a submodule, `.git` is a file that names the git directory. */
export function gitDirOf(root: string): string {
  const dotGit = join(root, ".git");
  if (!statSync(dotGit, { throwIfNoEntry: false })?.isFile()) return dotGit;
  return resolve(
    root,
    readFileSync(dotGit, "utf8")
      .replace(/^gitdir:/, "")
      .trim(),
  );
}

function mayBeSparse(root: string): boolean {
  return existsSync(join(gitDirOf(root), "info", "sparse-checkout"));
}
