import { existsSync, readFileSync } from "node:fs";
import { sha256Hex } from "../../core/digest.ts";
import { EMPTY_TREE, type GitObject, OBJECT_ID } from "../../core/git/object.ts";
import { progress } from "../output.ts";
import { writeWhole } from "../write-file.ts";
import type { Git } from "./git.ts";
import { fetchJobBase } from "./job-base.ts";
import { asLines, describeObjects, fetchPromised, readBlobs, readObjects } from "./read-objects.ts";

/** Enough history for nearly every merge base. The service asks if it needs more. */
const COMMITS_UP_FRONT = 1_000;
const COMMITS_WHEN_ASKED = 10_000;
const REMEMBERED = 8;

export interface Roots {
  trees?: readonly string[];
  commits?: readonly string[];
}

/**
 * Chooses which of a checkout's objects to send. It remembers the last few trees and commits that
 * went up, so as to send only what differs. That is a guess and never more: whatever the service
 * turns out to lack, it asks for.
 */
export class Supplier {
  readonly #git: Git;
  readonly #notePath: string;
  #sent: string[];

  /** `destination` names the service and the repository. */
  constructor(git: Git, destination: string) {
    this.#git = git;
    this.#notePath = git.scratchPath(`sent-${sha256Hex(destination).slice(0, 16)}`);
    const note = existsSync(this.#notePath) ? readFileSync(this.#notePath, "utf8") : "";
    this.#sent = note.split("\n").filter((id) => OBJECT_ID.test(id));
  }

  /** The trees and history that a question about these will need. No file's contents. */
  async *upFront({ trees = [], commits = [] }: Roots): AsyncGenerator<GitObject> {
    const isNew = (id: string): boolean => !this.#sent.includes(id);
    const newTrees = trees.filter(isNew);
    const newCommits = commits.filter(isNew);
    if (newTrees.length + newCommits.length === 0) return;

    const args = ["rev-parse", ...newCommits.map((id) => `${id}^{tree}`)];
    const commitTrees = newCommits.length > 0 ? await this.#git.list(args) : [];
    const roots = [...new Set([...commitTrees, ...newTrees])];
    yield* await this.#withDescendants(roots, newCommits, COMMITS_UP_FRONT);
    this.#sent = [...new Set([...roots.reverse(), ...newCommits, ...this.#sent])];
  }

  /** Call once what `upFront` gave has arrived. */
  remember(): void {
    writeWhole(this.#notePath, asLines(this.#sent.slice(0, 2 * REMEMBERED)));
  }

  /** What the service asked for, with the subtrees and ancestors that it would ask for next. */
  async *missing(ids: readonly string[]): AsyncGenerator<GitObject> {
    // The service has lost what we sent (a new deployment, say), so the note misleads.
    if (ids.some((id) => this.#sent.includes(id))) this.#sent = [];

    await fetchPromised(this.#git, ids);
    await fetchJobBase(this.#git);
    const held = await describeObjects(this.#git, ids);
    const ofType = (type: string): typeof held => held.filter((object) => object.type === type);
    const [trees, commits] = [ofType("tree"), ofType("commit")].map((all) =>
      all.map(({ id }) => id),
    );
    yield* await this.#withDescendants(trees ?? [], commits ?? [], COMMITS_WHEN_ASKED);

    const blobs = ofType("blob");
    let count = 0;
    for await (const blob of readBlobs(this.#git, blobs)) {
      if (++count % 100 === 0) progress(`Uploading files: ${count} of ${blobs.length}`);
      yield blob;
    }
    progress("");
  }

  async #withDescendants(
    trees: readonly string[],
    commits: readonly string[],
    maxCommits: number,
  ): Promise<Iterable<GitObject>> {
    if (trees.length + commits.length === 0) return [];
    // An earlier command's snapshot went with it.
    const sent = await describeObjects(this.#git, this.#sent);
    const [subtrees, history] = await Promise.all([
      this.#subtrees(trees, sent.find(({ type }) => type === "tree")?.id),
      this.#history(
        commits,
        sent.filter(({ type }) => type === "commit").map(({ id }) => id),
        maxCommits,
      ),
    ]);
    return readObjects(this.#git, [...new Set([...trees, ...subtrees, ...commits, ...history])]);
  }

  /** The subtrees of each tree that the one before it lacks, starting from one already sent. */
  async #subtrees(trees: readonly string[], sent: string | undefined): Promise<string[]> {
    if (trees.length === 0) return [];
    const pairs = trees.map((tree, at) => `${trees[at - 1] ?? sent ?? EMPTY_TREE} ${tree}`);
    const args = ["diff-tree", "--stdin", "-r", "-t", "--no-renames", "--diff-filter=AMT"];
    const diff = await this.#git.text(args, { input: asLines(pairs) });
    return diff.match(/(?<=^:\d{6} 040000 \w{40} )\w{40}/gm) ?? [];
  }

  async #history(commits: readonly string[], sent: string[], max: number): Promise<string[]> {
    if (commits.length === 0) return [];
    const list = (stops: string[]): Promise<string[]> =>
      this.#git.list(["rev-list", `--max-count=${max}`, "--stdin"], {
        input: asLines([...commits, ...stops.map((id) => `^${id}`)]),
      });
    const unsent = await list(sent);
    // Behind a commit that was sent lies all that the cap cut off then.
    return unsent.length > 0 || max === COMMITS_UP_FRONT ? unsent : list([]);
  }
}
