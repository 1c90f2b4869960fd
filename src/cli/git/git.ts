import { spawn } from "node:child_process";
import { join, resolve } from "node:path";
import { SHA256_REFUSAL } from "../../core/git/object.ts";
import { Problem } from "../../core/problem.ts";
import { unjudgedError, usageError } from "../exit.ts";
import { pathWithin } from "../paths.ts";

export interface GitOptions {
  input?: string;
  env?: NodeJS.ProcessEnv;
  /** Exit codes that mean "no", as 1 does to `rev-parse --verify --quiet`. */
  tolerate?: readonly number[];
}

const NOT_A_CHECKOUT = /not a git repository|must be run in a work tree/;

/** A checkout or worktree. Every git command runs at its root, wherever the user stands. */
export class Git {
  readonly root: string;
  /** This worktree's own git directory. */
  readonly gitDir: string;

  private constructor(root: string, gitDir: string) {
    this.root = root;
    this.gitDir = gitDir;
  }

  /** The checkout that holds `folder`, if there is one. */
  static async find(folder = process.cwd()): Promise<Git | undefined> {
    const args = ["rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-object-format"];
    const output = await runGit(folder, args, {}).catch((error: Error) => {
      if (!NOT_A_CHECKOUT.test(error.message)) throw error;
    });
    if (!output) return undefined;
    const [root = "", gitDir = "", format] = output.toString().split("\n");
    if (format !== "sha1") throw Problem.invalid("sha256-unsupported", SHA256_REFUSAL);
    return new Git(resolve(root), resolve(gitDir));
  }

  static async open(folder = process.cwd()): Promise<Git> {
    const git = await Git.find(folder);
    if (git) return git;
    throw notACheckout();
  }

  bytes(args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
    return runGit(this.root, args, options);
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

  /** Where the CLI keeps a file of its own for this worktree. */
  statePath(name: string): string {
    return join(this.gitDir, "proofhouse", name);
  }
}

export function notACheckout(): Problem {
  return unjudgedError("not-a-checkout", "This command needs a git checkout. Run it inside one.");
}

function runGit(cwd: string, args: readonly string[], options: GitOptions): Promise<Buffer> {
  // Replacement refs would have git give one object's bytes under another's id.
  const env = { ...process.env, LC_ALL: "C", GIT_NO_REPLACE_OBJECTS: "1", ...options.env };
  return new Promise((resolve, reject) => {
    const child = spawn("git", args, { cwd, env });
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
