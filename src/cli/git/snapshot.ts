import {
  accessSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  statSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import type { Snapshot } from "../../core/git/schemas.ts";
import { tolerate } from "../../core/problem.ts";
import { processFolder, remove } from "../scratch.ts";
import { configEnv, Git, type GitOptions } from "./git.ts";
import { asRecords, fromRaw, onDisk, type RawPath } from "./raw-paths.ts";

const CONFIG = {
  // Under other values git could miss an edit.
  "core.ignoreStat": "false",
  "core.trustCtime": "true",
  "core.checkStat": "default",
  "core.fsmonitor": "false",
  // Under other values it would write beside the user's index, refuse a file or run a hook.
  "core.splitIndex": "false",
  "core.safeCrlf": "false",
  "core.hooksPath": "/dev/null",
  // The objects last only as long as this process.
  "core.looseCompression": "0",
};

const SUBMODULE = "160000";
/** A record of `ls-files -v --stage --others`. An untracked file has a tag and a path alone. */
const RECORD = /^(?:\? |(.) ((\d{6}) [^\t]*)\t)(.*)$/s;

interface Entry {
  path: RawPath;
  /** `H` is plain, `S` is `skip-worktree`, and lower case adds `assume-unchanged`. */
  tag?: string;
  /** The mode, the object's id and the stage. */
  staged?: string;
  mode?: string;
}

/** Told the files of the checkout, and then of each submodule, before any of them is read. */
export type OnFiles = (root: string, paths: RawPath[]) => void;

let taken = 0;

/**
 * The working copy as a tree: tracked and untracked files, less the ignored ones and untracked
 * checkouts. It works on a copy of the index, which lets git skip unchanged files, and writes
 * nothing into the checkout or `.git`.
 */
export async function takeSnapshot(git: Git, onFiles?: OnFiles): Promise<Snapshot> {
  const attempt = (): Promise<string> => writeTree(git, join(git.gitDir, "index"), onFiles);
  const [tree, head, branch] = await Promise.all([
    // Git fails if a file goes just as it is read, as a running gate's temporary files do.
    attempt().catch(attempt).catch(attempt),
    git.findCommit("HEAD"),
    git.branch(),
  ]);
  return { tree, head: head ?? null, branch, dirty_submodules: [], checkout: git.id };
}

async function writeTree(git: Git, index: string | undefined, onFiles?: OnFiles): Promise<string> {
  const folder = join(processFolder(), `snapshot-${taken++}`);
  // Git LFS keeps a copy of each file that it is shown.
  const config = configEnv({ ...CONFIG, "lfs.storage": join(folder, "lfs") });
  const options = { scratch: true, env: { ...config, GIT_INDEX_FILE: join(folder, "index") } };
  const update = async (flags: string[], records: string[]): Promise<void> => {
    if (records.length === 0) return;
    await git.bytes(["update-index", "-z", ...flags], { ...options, input: asRecords(records) });
  };

  const addTracked = (): Promise<unknown> => git.bytes(["add", "--update", "--sparse"], options);

  mkdirSync(folder, { recursive: true });
  try {
    // Listing has a copy of its own, so that it can run while the other is being updated.
    const listed = join(folder, "listed");
    if (index) for (const copy of [listed, options.env.GIT_INDEX_FILE]) copyIndex(index, copy);
    const listing = listRecords(git, { ...options, env: { ...config, GIT_INDEX_FILE: listed } });
    onFiles?.(git.root, filesAmong(entriesOf(await listing)));
    const [records] = await Promise.all([listing, addTracked()]);
    // Git has dealt with the plain tracked files, which are nearly all of them.
    const entries = entriesOf(records.filter((record) => !record.startsWith("H 100")));

    // Entering a file afresh drops its flags, and its recorded times too, which would still hide an
    // edit made in the same second.
    const hidden = await hiddenEntries(git, entries);
    if (hidden.length > 0) {
      await update(
        ["--index-info"],
        hidden.map(({ staged, path }) => `${staged}\t${path}`),
      );
      await addTracked();
    }

    const untracked = entries.filter(({ tag, path }) => !tag && isReadable(git, path));
    await update(
      ["--add", "--remove", "--replace", "--stdin"],
      untracked.map(({ path }) => path),
    );

    const links = [];
    for (const { path } of entries.filter(({ mode }) => mode === SUBMODULE)) {
      const id = await submoduleId(git, path, onFiles);
      if (id) links.push(`${SUBMODULE} ${id}\t${path}`);
    }
    await update(["--index-info"], links);
    // Without the flag, a partial clone would fetch every file that it lacks.
    return await git.text(["write-tree", "--missing-ok"], options);
  } finally {
    remove(folder);
  }
}

function copyIndex(index: string, copy: string): void {
  const stats = statSync(index, { throwIfNoEntry: false });
  if (!stats) return;
  copyFileSync(index, copy);
  // Git rereads a file that is no older than its index. A newer copy would hide such an edit.
  const written = Math.floor(stats.mtimeMs / 1000);
  utimesSync(copy, written, written);
}

async function listRecords(git: Git, options: GitOptions): Promise<string[]> {
  const args = ["ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard"];
  return (await git.bytes(args, options)).toString("latin1").split("\0").slice(0, -1);
}

function entriesOf(records: string[]): Entry[] {
  const entries = records.map((record) => {
    const [, tag, staged, mode, path = ""] = RECORD.exec(record) ?? [];
    return { tag, staged, mode, path };
  });
  // Git lists a folder, and not its files, only when it is a checkout of its own.
  return entries.filter(({ path }) => !path.endsWith("/"));
}

function filesAmong(entries: Entry[]): RawPath[] {
  return entries.filter(({ mode }) => mode !== SUBMODULE).map(({ path }) => path);
}

/** Those whose edits `assume-unchanged` or `skip-worktree` would keep from `git add`. */
async function hiddenEntries(git: Git, entries: Entry[]): Promise<Entry[]> {
  const flagged = entries.filter(({ tag }) => tag === "h" || tag === "S" || tag === "s");
  if (flagged.length === 0) return [];
  const sparse = await git.text(["config", "--bool", "core.sparseCheckout"], { tolerate: [1] });
  // A sparse checkout leaves files out on purpose: those are not deletions.
  return flagged.filter(
    ({ tag, path }) =>
      tag === "h" ||
      sparse !== "true" ||
      lstatSync(onDisk(git.root, path), { throwIfNoEntry: false }),
  );
}

/** An untracked file that this user cannot read can be neither committed nor read by a gate. */
function isReadable(git: Git, path: RawPath): boolean {
  const file = onDisk(git.root, path);
  try {
    if (!lstatSync(file).isSymbolicLink()) accessSync(file, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * What a submodule's entry points to: its commit or, if its files differ from that commit's, the
 * tree of those files. Nothing if it is not checked out.
 */
async function submoduleId(
  parent: Git,
  path: RawPath,
  onFiles?: OnFiles,
): Promise<string | undefined> {
  const folder = join(parent.root, fromRaw(path));
  const isFolder = lstatSync(folder, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder || readdirSync(folder).length === 0) return undefined;

  const submodule = existsSync(join(folder, ".git"))
    ? await Git.find(folder).catch(tolerate("git-failed"))
    : undefined;
  // Without its repository it still has files, which a gate would read.
  if (submodule?.root !== folder) return writeTree(parent.withRoot(folder), undefined, onFiles);

  const { tree, head } = await takeSnapshot(submodule, onFiles);
  const committed = head && (await submodule.text(["rev-parse", `${head}^{tree}`]));
  return head && tree === committed ? head : tree;
}
