import type * as z from "zod";
import { Problem } from "../../../core/problem.ts";
import {
  githubCommentSchema,
  githubIssueSchema,
  githubItem,
  issueNumber,
} from "../../../core/research/items/github.ts";
import type { Item } from "../../../core/research/items/item.ts";
import { MAX_ISSUE_CHARACTERS, MAX_ISSUE_COMMENTS } from "../../../core/research/limits.ts";
import type { Env } from "../../platform/env.ts";
import type { Repo } from "../../platform/repo.ts";
import { openForge } from "../../platform/forge/open.ts";

/** Reads one of the repository's issues with all its comments, or nothing: never a part. */
export async function readIssue(env: Env, repo: Repo, url: string): Promise<Item> {
  const { forge } = await repo.record.settings.get();
  const number = issueNumber(url, { apiUrl: forge.api_url, repository: repo.slug });
  const github = await openForge(env, repo);
  if (!github) {
    throw Problem.conflict(
      "forge-not-configured",
      "Reading an issue needs the setting forge.token. Without it, save the issue and pass it as the item.",
    );
  }

  const issue = await github.get(`/issues/${number}`, githubIssueSchema);
  const comments: z.infer<typeof githubCommentSchema>[] = [];
  let characters = 0;
  for await (const page of github.pages(`/issues/${number}/comments`, githubCommentSchema)) {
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
