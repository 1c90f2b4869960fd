import * as z from "zod";
import type { CheckDetails } from "../../../../core/ci/check-run.ts";
import type { CommitStatus } from "../../../../core/ci/commit-status.ts";
import { STATUS_CONTEXT } from "../../../../core/ci/commit-status.ts";
import { listedFolders, rebuildTrees, treeListing } from "../../../../core/ci/forge-trees.ts";
import { time } from "../../../../core/ci/payload.ts";
import type { Commit } from "../../../../core/git/commit.ts";
import type { GitObject } from "../../../../core/git/object.ts";
import { objectIdSchema } from "../../../../core/git/schemas.ts";
import { Problem, tolerate } from "../../../../core/problem.ts";
import type { Item } from "../../../../core/research/context.ts";
import {
  githubCommentSchema,
  githubIssueSchema,
  githubItem,
} from "../../../../core/research/items/github.ts";
import { MAX_ISSUE_CHARACTERS, MAX_ISSUE_COMMENTS } from "../../../../core/research/limits.ts";
import type { Forge } from "../forge.ts";
import type { GithubApi } from "./api.ts";
import { postCheckRun } from "./check-runs.ts";

const named = z.object({ sha: objectIdSchema });
const listedCommit = named
  .extend({
    parents: z.array(named),
    commit: z.object({ tree: named, committer: z.object({ date: time }).nullable() }),
  })
  .transform(
    ({ sha, parents, commit }): Commit => ({
      id: sha,
      tree: commit.tree.sha,
      parents: parents.map(({ sha }) => sha),
      time: (commit.committer?.date ?? 0) / 1000,
    }),
  );

export class Github implements Forge {
  readonly showsDetails: boolean;
  readonly #api: GithubApi;

  constructor(api: GithubApi, { isApp = false } = {}) {
    this.showsDetails = isApp;
    this.#api = api;
  }

  history(commit: string): Promise<Commit[]> {
    return this.#api.get(`/commits?sha=${commit}&per_page=100`, listedCommit.array());
  }

  async folder(tree: string): Promise<{ objects: GitObject[]; subfolders: string[] }> {
    const listing = await this.#api.get(`/git/trees/${tree}`, treeListing);
    const subfolders = listedFolders(listing).map(({ sha }) => sha);
    return { objects: rebuildTrees(tree, listing), subfolders };
  }

  async allFolders(tree: string): Promise<GitObject[]> {
    const listing = await this.#api.get(`/git/trees/${tree}?recursive=1`, treeListing);
    return listing.truncated ? [] : rebuildTrees(tree, listing);
  }

  blob(id: string): Promise<Uint8Array> {
    return this.#api.raw(`/git/blobs/${id}`);
  }

  /** GitHub gives the role `maintain` as `write`, and a 404 for a login that is no user's. */
  async mayWrite(login: string): Promise<boolean> {
    const path = `/collaborators/${encodeURIComponent(login)}/permission`;
    const access = await this.#api
      .get(path, z.object({ permission: z.string() }))
      .catch(tolerate("forge-not-found"));
    return access?.permission === "write" || access?.permission === "admin";
  }

  async issue(number: number): Promise<Item> {
    const issue = await this.#api.get(`/issues/${number}`, githubIssueSchema);
    const comments: z.infer<typeof githubCommentSchema>[] = [];
    let characters = 0;
    for await (const page of this.#api.pages(`/issues/${number}/comments`, githubCommentSchema)) {
      if (page.length === 0) break;
      comments.push(...page);
      characters += page.reduce((sum, { body }) => sum + (body?.length ?? 0), 0);
      if (comments.length > MAX_ISSUE_COMMENTS || characters > MAX_ISSUE_CHARACTERS) {
        const limit = `${MAX_ISSUE_COMMENTS} comments or ${MAX_ISSUE_CHARACTERS} characters`;
        throw Problem.tooLarge("issue-too-large", `The issue has more than the limit of ${limit}.`);
      }
    }
    return githubItem({ ...issue, comments });
  }

  postStatus(
    commit: string,
    status: CommitStatus,
    details: CheckDetails,
    link?: string,
  ): Promise<void> {
    if (this.showsDetails) return postCheckRun(this.#api, commit, { ...status, ...details, link });
    const body = { ...status, context: STATUS_CONTEXT, target_url: link };
    return this.#api.post(`/statuses/${commit}`, body);
  }
}
