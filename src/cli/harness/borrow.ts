// What git ignores and a gate may need: dependencies, generated files and settings. Nothing is
// borrowed in a way that lets the trial's own output land in the user's checkout.

import {
  constants,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  symlinkSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { lineage } from "../../core/git/paths.ts";
import { MIB } from "../../core/limits.ts";
import type { Git } from "../git/git.ts";
import { type Move, moved } from "./move.ts";
import { borrowModules, copyLink } from "./node-modules.ts";
import { borrowVenv, isVenv } from "./python.ts";

/** For each ignored file or folder. A larger one is a cache or a build, which a trial can do without. */
const MAX_COPIED_FILES = 3000;
const MAX_COPIED_BYTES = 200 * MIB;

const CACHE =
  /^(__pycache__|\.(\w+_)?cache|\.(tox|nox|gradle|turbo|nx|next|nuxt|wrangler|hypothesis|idea|vscode|coverage)|coverage|htmlcov|.*\.(tsbuildinfo|log|pyc))$/;
/** A folder with one of these is another checkout, or a build that knows the user's own paths. */
const NOT_OURS = [".git", "CMakeCache.txt", "build.ninja", "CACHEDIR.TAG"];
/** Dependencies that tools only read. */
const VENDORED = /^(vendor|third[-_]party|bower_components|Pods)$/;

/** Gives the virtual environments among what it borrowed. */
export async function borrowIgnored(git: Git, move: Move): Promise<Move[]> {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const listed = new Set((await git.list(args)).map((path) => path.replace(/\/$/, "")));
  const outermost = [...listed].filter(
    (path) =>
      !lineage(path)
        .slice(0, -1)
        .some((above) => listed.has(above)),
  );

  const venvs: Move[] = [];
  for (const from of outermost.map((path) => join(git.root, path))) {
    const parts = partsOf(from);
    const to = moved(from, move);
    if (!parts && VENDORED.test(basename(from)) && !existsSync(to)) link(from, to);
    for (const part of parts ?? []) {
      const partMove = { from: part, to: moved(part, move) };
      if (lstatSync(partMove.to, { throwIfNoEntry: false })) continue;
      mkdirSync(dirname(partMove.to), { recursive: true });
      if (basename(part) === "node_modules") borrowModules(partMove, move);
      else if (isVenv(part)) venvs.push(borrowVenv(partMove, move));
      else if (lstatSync(part).isSymbolicLink()) copyLink(part, move);
      // With their times, so that a build sees that the sources are newer.
      else
        cpSync(part, partMove.to, { preserveTimestamps: true, mode: constants.COPYFILE_FICLONE });
    }
  }
  lendOuterModules(move);
  keepCargoBuilds(git, move);
  return venvs;
}

/** The files and environments at or under a path, or nothing if they are too many to copy. */
function partsOf(start: string): string[] | undefined {
  const parts: string[] = [];
  let bytes = 0;
  const paths = [start];
  for (const path of paths) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats || CACHE.test(basename(path))) continue;
    if (
      basename(path) === "node_modules" ||
      isVenv(path) ||
      stats.isFile() ||
      stats.isSymbolicLink()
    ) {
      parts.push(path);
      bytes += stats.size;
    } else if (stats.isDirectory() && !NOT_OURS.some((name) => existsSync(join(path, name)))) {
      for (const name of readdirSync(path)) paths.push(join(path, name));
    }
    if (paths.length > MAX_COPIED_FILES || bytes > MAX_COPIED_BYTES) return undefined;
  }
  return parts;
}

/** A worktree inside another checkout, as agents make them, uses the modules of that one. */
function lendOuterModules({ from, to }: Move): void {
  for (let above = dirname(from); above !== dirname(above); above = dirname(above)) {
    const modules = join(above, "node_modules");
    if (!existsSync(modules)) continue;
    link(modules, join(dirname(to), "node_modules"));
    return;
  }
}

/** Trials share one folder of builds, or each would compile every dependency again. */
function keepCargoBuilds(git: Git, { to }: Move): void {
  if (!existsSync(join(to, "Cargo.toml")) || existsSync(join(to, "target"))) return;
  mkdirSync(git.scratchPath("cargo"), { recursive: true });
  link(git.scratchPath("cargo"), join(to, "target"));
}

function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path, "junction");
}
