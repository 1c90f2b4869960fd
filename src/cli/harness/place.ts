// A trial runs in a checkout of its own under the temporary folder, so that the user's files, index
// and environments are never touched.

import { cpSync, existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Recipe } from "../../core/harness/schemas.ts";
import { Problem } from "../../core/problem.ts";
import { configEnv, type Git, type GitOptions } from "../git/git.ts";
import { processFolder, remove } from "../scratch.ts";
import { borrowIgnored } from "./borrow.ts";
import type { Move } from "./move.ts";
import { withPython } from "./python.ts";

const CONFIG = {
  "checkout.workers": "0",
  // Under other values git would leave files out, write beside the user's index or run a hook.
  "core.sparseCheckout": "false",
  "index.sparse": "false",
  "core.splitIndex": "false",
  "core.fsmonitor": "false",
  "core.hooksPath": "/dev/null",
};

export interface Place {
  root: string;
  /** What a command there needs on top of this process's environment. */
  env: NodeJS.ProcessEnv;
}

export interface PlaceRequest {
  recipe: Recipe;
  /** What the recipe must come to. */
  tree: string;
  /** Whether to borrow dependencies and other ignored files from the user's checkout. */
  borrow: boolean;
}

/** Every place has the same path, so that a tree that fails and one that passes differ in nothing else. */
export async function inPlace<T>(
  git: Git,
  request: PlaceRequest,
  work: (place: Place) => Promise<T>,
): Promise<T> {
  const folder = join(realpathSync(processFolder()), "place");
  const move: Move = { from: git.root, to: join(folder, "tree", basename(git.root)) };
  try {
    await makeRepository(git, move.to);
    await checkOut(git.withRoot(move.to), request);
    await copySubmodules(git, move);
    const borrowed = request.borrow ? await borrowIgnored(git, move) : [];
    const env = {
      ...(await withPython(git, move, { borrowed, folder })),
      // pnpm would find that the modules were installed somewhere else, and install them again.
      ...(request.borrow && {
        pnpm_config_verify_deps_before_run: "false",
        npm_config_verify_deps_before_run: "false",
      }),
      // Cargo goes by files' times, so the user's next build must not find ours in its folder.
      ...(process.env.CARGO_TARGET_DIR && { CARGO_TARGET_DIR: git.scratchPath("cargo") }),
    };
    return await work({ root: move.to, env });
  } finally {
    remove(folder);
  }
}

/** Builds ask git for a version or a list of files. This one reads the user's objects and refs. */
async function makeRepository(git: Git, root: string): Promise<void> {
  const gitDir = join(root, ".git");
  for (const name of ["refs", "objects/info"]) mkdirSync(join(gitDir, name), { recursive: true });
  const [[objects, shallow = ""], refs, head] = await Promise.all([
    git.list([
      "rev-parse",
      "--path-format=absolute",
      "--git-path",
      "objects",
      "--git-path",
      "shallow",
    ]),
    git.bytes([
      "for-each-ref",
      "--format=%(objectname) %(refname)",
      "refs/heads",
      "refs/remotes",
      "refs/tags",
    ]),
    git.findCommit("HEAD"),
  ]);
  writeFileSync(join(gitDir, "HEAD"), `${head ?? "ref: refs/heads/main"}\n`);
  writeFileSync(join(gitDir, "packed-refs"), refs);
  writeFileSync(
    join(gitDir, "objects/info/alternates"),
    `${objects}\n${join(processFolder(), "objects")}\n`,
  );
  if (existsSync(shallow)) cpSync(shallow, join(gitDir, "shallow"));
}

/** The user's own git does this, so that its filters and line endings apply. */
async function checkOut(git: Git, { recipe, tree }: PlaceRequest): Promise<void> {
  const env = { ...configEnv(CONFIG), GIT_INDEX_FILE: join(git.root, ".git", "index") };
  const options: GitOptions = { env, scratch: true };
  for (const { hex } of recipe.edits) {
    if (hex === undefined) continue;
    await git.bytes(["hash-object", "-w", "--stdin"], {
      ...options,
      input: Buffer.from(hex, "hex"),
    });
  }
  // Removals go first, since a file may give way to a folder of its name.
  const records = recipe.edits
    .toSorted((a, b) => Number(!!a.entry) - Number(!!b.entry))
    .map(({ path, entry }) => `${entry?.mode ?? 0} ${entry?.id ?? "0".repeat(40)}\t${path}\0`);
  await git.bytes(["read-tree", recipe.from], options);
  await git.bytes(["update-index", "-z", "--index-info"], { ...options, input: records.join("") });
  if ((await git.text(["write-tree", "--missing-ok"], options)) !== tree) {
    throw Problem.invalid("trial-unknown", "its files could not be put together");
  }
  await git.bytes(["checkout-index", "--all", "--force", "--index"], options);
}

async function copySubmodules(git: Git, { from, to }: Move): Promise<void> {
  if (!existsSync(join(to, ".gitmodules"))) return;
  for (const record of await git.list(["ls-files", "-z", "--stage"])) {
    const [, path] = /^160000 [^\t]*\t(.*)$/s.exec(record) ?? [];
    if (!path || !existsSync(join(from, path))) continue;
    const filter = (source: string): boolean => basename(source) !== ".git";
    cpSync(join(from, path), join(to, path), { recursive: true, verbatimSymlinks: true, filter });
  }
}
