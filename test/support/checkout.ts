import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseBatch } from "../../src/core/git/batch.ts";
import { parseCommit } from "../../src/core/git/commit.ts";
import { ObjectReader } from "../../src/core/git/reader.ts";
import { parseTree } from "../../src/core/git/tree.ts";

const scratch = realpathSync(process.env.PROOFHOUSE_SCRATCH ?? tmpdir());

/** A new folder, which the test run removes when it ends. */
export function tempFolder(): string {
  return mkdtempSync(join(scratch, "proofhouse-"));
}

/** Keeps the developer's own git configuration out of tests. */
export const gitEnv = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  // A remote such as github.com is only ever a name here.
  GIT_ALLOW_PROTOCOL: "file",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

/** File contents by path; `null` deletes one. */
export type Files = Record<string, string | Uint8Array | null>;

/** A real git repository in a temporary folder. */
export class Checkout {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  /** A repository on `main`, with `files` as its first commit if there are any. */
  static create(files?: Files): Checkout {
    const checkout = new Checkout(tempFolder());
    checkout.git("init", "--quiet", "--initial-branch=main");
    if (files) checkout.commit(files);
    return checkout;
  }

  clone(...flags: string[]): Checkout {
    const clone = new Checkout(tempFolder());
    clone.git("clone", "--quiet", ...flags, `file://${this.root}`, ".");
    return clone;
  }

  git(...args: string[]): string {
    return this.run(args).toString().trim();
  }

  run(args: string[], { input = "", env = {} } = {}): Buffer {
    return execFileSync("git", args, {
      cwd: this.root,
      env: { ...process.env, ...gitEnv, ...env },
      input,
      stdio: "pipe",
      maxBuffer: Number.POSITIVE_INFINITY,
    });
  }

  write(files: Files): void {
    for (const [path, content] of Object.entries(files)) {
      const file = join(this.root, path);
      mkdirSync(dirname(file), { recursive: true });
      if (content === null) rmSync(file, { recursive: true });
      else writeFileSync(file, content);
    }
  }

  /** Writes the files, commits everything and gives the commit's id. */
  commit(files: Files = {}, message = "Change files"): string {
    this.write(files);
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message", message);
    return this.git("rev-parse", "HEAD");
  }

  tree(revision = "HEAD"): string {
    return this.git("rev-parse", `${revision}^{tree}`);
  }

  /** Every object of the repository, in `git cat-file --batch` framing. */
  batch(): Buffer {
    return this.run(["cat-file", "--batch", "--batch-all-objects"]);
  }

  /** A reader of the repository's objects as they are now, for testing rules without a service. */
  reader({ without = [] as string[] } = {}): ObjectReader {
    const objects = new Map([...parseBatch(this.batch())].map((object) => [object.id, object]));
    for (const id of without) objects.delete(id);
    function read<T>(type: string, parse: (data: Uint8Array, id: string) => T) {
      return (id: string) => {
        const object = objects.get(id);
        return object?.type === type ? parse(object.data, id) : undefined;
      };
    }
    return new ObjectReader({
      commit: read("commit", (data, id) => parseCommit(id, data)),
      tree: read("tree", parseTree),
      blob: read("blob", (data) => data),
    });
  }
}
