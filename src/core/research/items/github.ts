import * as z from "zod";
import { Problem } from "../../problem.ts";
import { isSameName } from "../../text.ts";
import type { Item } from "../context.ts";

const text = z.string().nullish();
const account = z.object({ login: text }).nullish();

// The REST API says `html_url` and `user` where `gh issue view --json` says `url` and `author`.
const post = { body: text, html_url: text, url: text, user: account, author: account };

export const githubCommentSchema = z.object({
  ...post,
  id: z.union([z.string(), z.number()]).nullish(),
});

export const githubIssueSchema = z.object({
  ...post,
  number: z.number().nullish(),
  title: z.string(),
  labels: z.array(z.union([z.string(), z.object({ name: z.string() })])).nullish(),
  type: z.object({ name: z.string() }).nullish(),
  /** The REST API gives only their number. */
  comments: z.union([z.number(), z.array(githubCommentSchema)]).nullish(),
});

export function githubItem(issue: z.infer<typeof githubIssueSchema>): Item {
  const { number, title, labels, type, comments } = issue;
  return {
    context: {
      item: { ...fieldsOf(issue), id: number, key: number ? `#${number}` : undefined, title },
      comments: Array.isArray(comments)
        ? comments.map((comment) => ({ ...fieldsOf(comment), id: comment.id }))
        : [],
    },
    labels: [...(labels ?? []), type ?? ""].map((label) =>
      typeof label === "string" ? label : label.name,
    ),
  };
}

function fieldsOf(
  given: z.infer<typeof githubCommentSchema>,
): Record<"text" | "url" | "author", string | null | undefined> {
  const { body, html_url, url, user, author } = given;
  return { text: body, url: html_url ?? url, author: (user ?? author)?.login };
}

/**
 * The number of the issue that a URL names. The URL is never requested. It must be of this
 * repository, or an agent could borrow the forge token, or pass off an issue that it wrote elsewhere.
 */
export function issueNumber(url: string, forge: { apiUrl: string; repository: string }): number {
  const { hostname = "", pathname = "" } = URL.canParse(url) ? new URL(url) : {};
  const [, repository, number] =
    /^\/([^/]+\/[^/]+)\/(?:issues|pull)\/(\d{1,10})\/?$/.exec(pathname) ?? [];
  const apiHost = new URL(forge.apiUrl).hostname;
  const hosts = ["github.com", "www.github.com", apiHost, apiHost.replace(/^api\./, "")];
  if (hosts.includes(hostname) && isSameName(repository, forge.repository)) {
    return Number(number);
  }
  throw Problem.invalid(
    "issue-url",
    `Expected the URL of a GitHub issue of ${forge.repository}. Save any other and pass it as the item.`,
  );
}
