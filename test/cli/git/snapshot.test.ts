import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { Git } from "../../../src/cli/git/git.ts";
import { takeSnapshot } from "../../../src/cli/git/snapshot.ts";
import { Checkout, tempFolder } from "../../support/checkout.ts";

const FILES = { ".gitignore": "*.log\n", "src/a.ts": "one\n", "docs/b.md": "two\n" };

const snapshotOf = async (checkout) => takeSnapshot(await Git.open(checkout.root));

async function changedIn(checkout) {
  const { tree } = await snapshotOf(checkout);
  return (await Git.open(checkout.root)).list(["diff-tree", "-r", "--name-only", "HEAD", tree]);
}

test("a snapshot has edits and untracked files, and leaves the user's index alone", async () => {
  const checkout = Checkout.create(FILES);
  checkout.write({ "src/a.ts": "two\n", "new file.txt": "", "docs/b.md": null, "noise.log": "" });
  const index = () => readFileSync(join(checkout.root, ".git/index"));
  const before = index();
  expect(await changedIn(checkout)).toEqual(["docs/b.md", "new file.txt", "src/a.ts"]);
  expect(index()).toEqual(before);
});

test("a clean working copy is HEAD's tree", async () => {
  const checkout = Checkout.create(FILES);
  expect(await snapshotOf(checkout)).toEqual({
    tree: checkout.tree(),
    head: checkout.git("rev-parse", "HEAD"),
    branch: "main",
    dirty_submodules: [],
    checkout: expect.any(String),
  });
});

test("a repository with no commit has a snapshot", async () => {
  const checkout = Checkout.create();
  checkout.write(FILES);
  const { tree, head } = await snapshotOf(checkout);
  checkout.commit();
  expect({ tree, head }).toEqual({ tree: checkout.tree(), head: null });
});

test.each([["--assume-unchanged"], ["--skip-worktree"], ["--assume-unchanged --skip-worktree"]])(
  "%s hides no edit",
  async (flags) => {
    const checkout = Checkout.create(FILES);
    for (const flag of flags.split(" ")) checkout.git("update-index", flag, "src/a.ts");
    checkout.write({ "src/a.ts": "two\n" });
    // The edit keeps the size and, nearly always, the second. The snapshot comes in a later one.
    await sleep(1100);
    expect(await changedIn(checkout)).toEqual(["src/a.ts"]);
  },
);

test("files that a sparse checkout leaves out are not deleted", async () => {
  const checkout = Checkout.create(FILES);
  checkout.git("sparse-checkout", "set", "--sparse-index", "src");
  checkout.write({ "src/a.ts": "two\n" });
  expect(await changedIn(checkout)).toEqual(["src/a.ts"]);
  checkout.write({ "docs/b.md": "written outside the cone\n" });
  expect(await changedIn(checkout)).toEqual(["docs/b.md", "src/a.ts"]);
});

test("an autocrlf checkout and a linked worktree give the same tree", async () => {
  const checkout = Checkout.create(FILES);
  const windows = checkout.clone("--config", "core.autocrlf=true");
  windows.write({ "src/a.ts": "one\r\n" });
  const worktree = new Checkout(tempFolder());
  checkout.git("worktree", "add", "--quiet", "--detach", worktree.root);
  expect((await snapshotOf(windows)).tree).toBe(checkout.tree());
  expect(await snapshotOf(worktree)).toMatchObject({ tree: checkout.tree(), branch: null });
});

function withSubmodule() {
  const checkout = Checkout.create(FILES);
  const library = Checkout.create({ "lib.c": "" });
  checkout.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib");
  checkout.git("config", "--file", ".gitmodules", "submodule.lib.ignore", "dirty");
  checkout.commit();
  return checkout;
}

test("a submodule counts by its files, with its repository or without", async () => {
  const checkout = withSubmodule();
  const treeAfter = async (files) => {
    checkout.write(files);
    return (await snapshotOf(checkout)).tree;
  };
  expect(await treeAfter({})).toBe(checkout.tree());
  const one = await treeAfter({ "lib/new.c": "1" });
  const two = await treeAfter({ "lib/new.c": "2" });
  expect(new Set([checkout.tree(), one, two]).size).toBe(3);
  expect(await treeAfter({ "lib/new.c": null })).toBe(checkout.tree());
  expect(await treeAfter({ "lib/new.c": "1", "lib/.git": null })).toBe(one);
  expect((await snapshotOf(checkout.clone())).tree).toBe(checkout.tree());
});

test("git's variables for a hook reach no submodule", async () => {
  const checkout = withSubmodule();
  vi.stubEnv("GIT_DIR", join(checkout.root, ".git"));
  vi.stubEnv("GIT_INDEX_FILE", join(checkout.root, ".git/index"));
  const { tree } = await snapshotOf(checkout).finally(vi.unstubAllEnvs);
  expect(tree).toBe(checkout.tree());
});

test("untracked checkouts are no part of it, with a commit or without", async () => {
  const checkout = Checkout.create(FILES);
  checkout.git("worktree", "add", "--quiet", "--detach", ".claude/worktrees/one");
  checkout.git("init", "--quiet", "src/experiment");
  checkout.write({ ".claude/worktrees/one/src/a.ts": "", "src/experiment/x.ts": "" });
  expect(await changedIn(checkout)).toEqual([]);
});

test("skip-worktree hides no deletion outside a sparse checkout", async () => {
  const checkout = Checkout.create(FILES);
  checkout.git("update-index", "--skip-worktree", "src/a.ts");
  checkout.write({ "src/a.ts": null });
  expect(await changedIn(checkout)).toEqual(["src/a.ts"]);
});

test("a file and a folder may take each other's place", async () => {
  const checkout = Checkout.create(FILES);
  checkout.write({ "src/a.ts": null, docs: null });
  checkout.write({ "src/a.ts/inner": "", docs: "now a file" });
  const { tree } = await snapshotOf(checkout);
  checkout.commit();
  expect(tree).toBe(checkout.tree());
});

test.runIf(process.platform === "linux")("a name that is not UTF-8 hides no edit", async () => {
  const checkout = Checkout.create(FILES);
  const name = Buffer.from("caf\xe9.txt", "latin1");
  const file = Buffer.concat([Buffer.from(`${checkout.root}/`), name]);
  writeFileSync(file, "one");
  expect(await changedIn(checkout)).toHaveLength(1);
  checkout.commit();
  checkout.run(["update-index", "--assume-unchanged", "--stdin"], { input: name });
  expect(await changedIn(checkout)).toEqual([]);
  writeFileSync(file, "other");
  expect(await changedIn(checkout)).toHaveLength(1);
});

test("it writes nothing into .git", async () => {
  const checkout = withSubmodule();
  const inGit = () => readdirSync(join(checkout.root, ".git"), { recursive: true }).sort();
  const before = inGit();
  checkout.write({ "src/a.ts": "edited", "new/data.bin": "new", "lib/lib.c": "edited" });
  expect(await changedIn(checkout)).toEqual(["lib", "new/data.bin", "src/a.ts"]);
  expect(inGit()).toEqual(before);
});

test("a git that fails is an error, never a snapshot", async () => {
  const checkout = Checkout.create(FILES);
  rmSync(join(checkout.root, ".git/index"));
  checkout.write({ ".git/index": "not an index, by a long way" });
  await expect(snapshotOf(checkout)).rejects.toMatchObject({ document: { code: "git-failed" } });
});
