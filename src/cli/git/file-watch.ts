// Snapshots on either side of a command cannot see an edit that was undone between them, as by
// `git stash` and `git stash pop`. This watches the files meanwhile.

import { createHash } from "node:crypto";
import { type FSWatcher, lstatSync, readFileSync, type Stats, watch } from "node:fs";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import { MIB } from "../../core/limits.ts";
import type { Git } from "./git.ts";
import { fromRaw, onDisk, type RawPath, toRaw } from "./raw-paths.ts";
import type { OnFiles } from "./snapshot.ts";

/** A larger file is not read at each write, and so any write to it counts. */
const MAX_READ_BYTES = 16 * MIB;
/** Elsewhere one watch covers a tree. On Linux it would walk all that git ignores too. */
const IS_RECURSIVE = process.platform !== "linux";

/** A file as it was just after a write. */
interface Sighting {
  path: RawPath;
  content: { size: number; hash: string } | "absent" | "unread";
}

/** A moment from which to ask. */
export interface WatchMark {
  sightings: number;
  moves: string;
  at: number;
}

export class FileWatch {
  readonly #git: Git;
  readonly #files = new Set<RawPath>();
  /** By folder. There is none for one that could not be watched. */
  readonly #watchers = new Map<RawPath, FSWatcher | undefined>();
  readonly #sightings: Sighting[] = [];

  constructor(git: Git) {
    this.#git = git;
  }

  /** For `takeSnapshot`, which names the files to watch. */
  readonly onFiles: OnFiles = (root, paths) => {
    const above = toRaw(relative(this.#git.root, root).replaceAll(sep, "/"));
    for (const path of paths.map((each) => (above ? `${above}/${each}` : each))) {
      this.#files.add(path);
      const folder = folderOf(path);
      if (!this.#watchers.has(folder)) this.#watchers.set(folder, this.#watch(folder));
    }
  };

  mark(): WatchMark {
    return { sightings: this.#sightings.length, moves: this.#moves(), at: Date.now() };
  }

  /** The files that have since held something other than they do now. */
  disturbedSince(mark: WatchMark): string[] {
    // Git writes a file only to change it, and may be quicker than this is to look.
    const isByGit = this.#moves() !== mark.moves;
    const seen = this.#sightings
      .slice(mark.sightings)
      .filter((sighting) => isByGit || this.#differs(sighting, mark))
      .map(({ path }) => path);
    const unwatched = [...this.#files].filter(
      (path) => !this.#watchers.get(folderOf(path)) && this.#stat(path),
    );
    // Some systems also report a read, or a write from before the watch began.
    const wasWritten = (path: RawPath): boolean =>
      (this.#stat(path)?.ctimeMs ?? mark.at) >= mark.at;
    return [...new Set([...seen, ...unwatched])].filter(wasWritten).map(fromRaw);
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher?.close();
  }

  #watch(folder: RawPath): FSWatcher | undefined {
    const options = { persistent: false, recursive: IS_RECURSIVE, encoding: "latin1" } as const;
    try {
      return watch(onDisk(this.#git.root, folder), options, (_, name) => {
        const path = posix.join(folder, name?.replaceAll(sep, "/") ?? "");
        if (this.#files.has(path)) this.#sightings.push({ path, content: this.#look(path) });
      }).on("error", () => this.#watchers.set(folder, undefined));
    } catch {
      // The folder is gone, or the system allows no more watches.
      return undefined;
    }
  }

  #look(path: RawPath, length?: number): Sighting["content"] {
    const stats = this.#stat(path);
    if (!stats) return "absent";
    if (!stats.isFile() || stats.size > MAX_READ_BYTES) return "unread";
    try {
      const bytes = readFileSync(onDisk(this.#git.root, path)).subarray(0, length);
      return { size: bytes.length, hash: createHash("sha1").update(bytes).digest("hex") };
    } catch {
      return "absent";
    }
  }

  /** A file that is being written again with the same bytes is for a while absent, or cut short. */
  #differs({ path, content }: Sighting, { at }: WatchMark): boolean {
    if (content === "unread") return true;
    // One that comes back with its old time was moved away, and not written again.
    if (content === "absent") return (this.#stat(path)?.mtimeMs ?? at) < at;
    const now = this.#look(path, content.size);
    return typeof now === "string" || now.hash !== content.hash;
  }

  /** A checkout or a reset adds to HEAD's log, and a stash writes in `refs`, which worktrees share. */
  #moves(): string {
    const { gitDir } = this.#git;
    const shared = basename(dirname(gitDir)) === "worktrees" ? join(gitDir, "../..") : gitDir;
    const written = (path: string): unknown => lstatSync(path, { throwIfNoEntry: false })?.mtimeMs;
    return [join(gitDir, "logs", "HEAD"), join(shared, "refs")].map(written).join();
  }

  #stat(path: RawPath): Stats | undefined {
    try {
      return lstatSync(onDisk(this.#git.root, path));
    } catch {
      return undefined;
    }
  }
}

function folderOf(path: RawPath): RawPath {
  return IS_RECURSIVE ? "." : posix.dirname(path);
}
