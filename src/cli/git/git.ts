import { spawn } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { sha256Hex } from "../../core/digest.ts";
import { SHA256_REFUSAL } from "../../core/git/object.ts";
import { Problem } from "../../core/problem.ts";
import { envWithoutRepository } from "../child-env.ts";
import { unjudgedError, usageError } from "../exit.ts";
import { pathWithin } from "../paths.ts";
import { processFolder, scratchFolder } from "../scratch.ts";

export interface GitOptions {
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
  /** Exit codes that mean "no", as 1 does to `rev-parse --verify --quiet`. */
  tolerate?: readonly number[];
  timeoutMs?: number;
  /**
   * Writes new objects to a folder of this process's own, and not into `.git`. Every later command
   * can read them until the process ends, so no ref may point to one.
   */
  scratch?: boolean;
}

interface Location {
  root: string;
  gitDir: string;
  objects: string;
  /** What tells git of the repository, where the root alone does not. */
  env: NodeJS.ProcessEnv;
}

const NOT_A_CHECKOUT = /not a git repository|must be run in a work tree/;

let scratchObjects: string | undefined;

/** A checkout or worktree. Every git command runs at its root, wherever the user stands. */
export class Git {
  readonly root: string;
  /** This worktree's own git directory. */
  readonly gitDir: string;
  readonly #location: Location;

  private constructor(location: Location) {
    this.root = location.root;
    this.gitDir = location.gitDir;
    this.#location = location;
  }

  /** The checkout that holds `folder`, if there is one. */
  static async find(folder = process.cwd()): Promise<Git | undefined> {
    const { GIT_DIR, GIT_WORK_TREE } = process.env;
    // Git also sets these for its hooks, so they count only where the folder leads to no repository.
    const location =
      (await locate(folder, {})) ??
      (GIT_DIR ? await locate(folder, { GIT_DIR, GIT_WORK_TREE }) : undefined);
    return location && new Git(location);
  }

  static async open(folder = process.cwd()): Promise<Git> {
    const git = await Git.find(folder);
    if (git) return git;
    throw notACheckout();
  }

  /** Tells this checkout from any other, on this machine or another. */
  get id(): string {
    return sha256Hex(`${hostname()} ${this.gitDir}`).slice(0, 16);
  }

  /** The same repository, with another folder taken as its working files. */
  withRoot(root: string): Git {
    return new Git({ ...this.#location, root, env: { GIT_DIR: this.gitDir, GIT_WORK_TREE: root } });
  }

  bytes(args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
    const env = { ...this.#location.env, ...this.#objectsEnv(options), ...options.env };
    return runGit(this.root, args, { ...options, env });
  }

  #objectsEnv({ scratch }: GitOptions): NodeJS.ProcessEnv {
    // Quoted, since a bare colon would part two folders.
    const alsoRead = (folder: string) => ({
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(folder),
    });
    if (!scratch) return scratchObjects ? alsoRead(scratchObjects) : {};
    scratchObjects = join(processFolder(), "objects");
    mkdirSync(join(scratchObjects, "pack"), { recursive: true });
    return { GIT_OBJECT_DIRECTORY: scratchObjects, ...alsoRead(this.#location.objects) };
  }

  async text(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().trimEnd();
  }

  /** The records of a command's output: lines, or with `-z` what lies between NULs. */
  async list(args: readonly string[], options?: GitOptions): Promise<string[]> {
    const output = (await this.bytes(args, options)).toString();
    return output.split(args.includes("-z") ? "\0" : "\n").slice(0, -1);
  }

  /** The commit that a revision names, if it names one. */
  async findCommit(revision: string): Promise<string | undefined> {
    const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
    return (await this.text(args, { tolerate: [1] })) || undefined;
  }

  async commit(revision: string): Promise<string> {
    const id = await this.findCommit(revision);
    if (id) return id;
    throw usageError(`"${revision}" names no commit in this checkout.`);
  }

  /** The branch that is checked out; `null` when HEAD is detached. */
  async branch(): Promise<string | null> {
    const ref = await this.text(["symbolic-ref", "--quiet", "HEAD"], { tolerate: [1] });
    return ref.replace(/^refs\/heads\//, "") || null;
  }

  /** A path as the user typed it, from the repository's root. */
  pathFromRoot(path: string): string {
    const inside = pathWithin(this.root, path);
    if (inside === undefined) throw usageError(`${path} is outside the repository.`);
    return inside;
  }

  /** Tracked and untracked files, less the ignored ones. */
  files(): Promise<string[]> {
    return this.list(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  }

  /** A place for what this checkout can do without, such as logs. It is outside `.git`. */
  scratchPath(name: string): string {
    return join(scratchFolder(), "checkouts", this.id, name);
  }

  /** Where to write a small file that should last: in `.git`, unless a sandbox forbids that. */
  statePath(name: string): string {
    const folder = join(this.gitDir, "proofhouse");
    try {
      mkdirSync(folder, { recursive: true });
      // Some sandboxes refuse a write that `access` would allow.
      writeFileSync(join(folder, "writable"), "");
      return join(folder, name);
    } catch {
      return this.scratchPath(name);
    }
  }

  /** What has been written at `statePath`, from inside a sandbox or outside. */
  statePaths(name: string): string[] {
    return [join(this.gitDir, "proofhouse", name), this.scratchPath(name)].filter(existsSync);
  }
}

async function locate(folder: string, env: NodeJS.ProcessEnv): Promise<Location | undefined> {
  const asked = "--show-toplevel --absolute-git-dir --git-path objects --show-object-format";
  const args = ["rev-parse", "--path-format=absolute", ...asked.split(" ")];
  const output = await runGit(folder, args, { env }).catch((error: Error) => {
    if (!NOT_A_CHECKOUT.test(error.message)) throw error;
  });
  if (!output) return undefined;
  const [root = "", gitDir = "", objects = "", format] = output.toString().split("\n");
  if (format !== "sha1") throw Problem.invalid("sha256-unsupported", SHA256_REFUSAL);
  return {
    root: resolve(root),
    gitDir: resolve(gitDir),
    objects,
    env: env.GIT_DIR ? { GIT_DIR: gitDir, GIT_WORK_TREE: root } : {},
  };
}

export function notACheckout(): Problem {
  return unjudgedError("not-a-checkout", "This command needs a git checkout. Run it inside one.");
}

function runGit(cwd: string, args: readonly string[], options: GitOptions): Promise<Buffer> {
  const env = {
    ...envWithoutRepository(),
    LC_ALL: "C",
    // Replacement refs would have git give one object's bytes under another's id.
    GIT_NO_REPLACE_OBJECTS: "1",
    // Otherwise a command that only reads may refresh an index.
    GIT_OPTIONAL_LOCKS: "0",
    ...options.env,
  };
  return new Promise((resolve, reject) => {
    const child = spawn("git", args, { cwd, env, timeout: options.timeoutMs });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on("data", (chunk) => stdout.push(chunk));
    child.stderr.on("data", (chunk) => stderr.push(chunk));
    // A git that leaves without reading its input reports that through its exit code.
    child.stdin.on("error", () => {}).end(options.input);

    const fail = (cause: string): void =>
      reject(unjudgedError("git-failed", `git ${args[0]} failed: ${cause}`));
    child.on("error", (error) => fail(`${error.message}. Is git installed?`));
    child.on("close", (code, signal) => {
      if (code === 0 || options.tolerate?.includes(code ?? -1)) resolve(Buffer.concat(stdout));
      else fail(Buffer.concat(stderr).toString().trim() || `exit ${code ?? signal}`);
    });
  });
}

/** Adds settings to any that the environment already gives git. */
export function configEnv(config: Record<string, string>): NodeJS.ProcessEnv {
  let count = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const env: NodeJS.ProcessEnv = {};
  for (const [key, value] of Object.entries(config)) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...env, GIT_CONFIG_COUNT: String(count) };
}
