import * as z from "zod";
import { isObject } from "../../json.ts";
import type { Item } from "../context.ts";

const text = z.string().nullish();
const id = z.union([z.string(), z.number()]).nullish();
const person = z.object({ displayName: text }).nullish();
/** Wiki markup in version 2 of the API, and a document tree in version 3. */
const richText = z.unknown().optional().transform(plainText);
const linked = z.object({ key: text, fields: z.object({ summary: text }).nullish() }).nullish();

export const jiraIssueSchema = z.object({
  id,
  key: text,
  self: text,
  /** The fields' display names, when it was saved with `expand=names`. */
  names: z.record(z.string(), z.string()).nullish(),
  fields: z.looseObject({
    summary: text,
    description: richText,
    reporter: person,
    issuetype: z.object({ name: z.string() }).nullish(),
    labels: z.array(z.string()).nullish(),
    comment: z
      .object({ comments: z.array(z.object({ id, author: person, body: richText })) })
      .nullish(),
    issuelinks: z.array(z.object({ inwardIssue: linked, outwardIssue: linked })).nullish(),
  }),
});

/** Teams often keep these in custom fields of their own. */
const DESCRIBING_FIELD = /acceptance criteria|definition of done|steps to reproduce|expected/i;

export function jiraItem({ id, key, self, names, fields }: z.infer<typeof jiraIssueSchema>): Item {
  const site = self?.split("/rest/")[0];
  const urlOf = (issue: string | null | undefined): string | undefined =>
    site && issue ? `${site}/browse/${issue}` : undefined;
  const url = urlOf(key);
  const sections = Object.entries(names ?? {})
    .filter(([field, name]) => DESCRIBING_FIELD.test(name) && plainText(fields[field]) !== "")
    .map(([field, name]) => `## ${name}\n\n${plainText(fields[field])}`);

  return {
    context: {
      item: {
        id,
        key,
        url,
        title: fields.summary,
        text: [fields.description, ...sections].join("\n\n").trim(),
        author: fields.reporter?.displayName,
      },
      comments: fields.comment?.comments.map((comment) => ({
        id: comment.id,
        url: url && `${url}?focusedCommentId=${comment.id}`,
        text: comment.body,
        author: comment.author?.displayName,
      })),
      related: fields.issuelinks
        ?.flatMap((link) => link.inwardIssue ?? link.outwardIssue ?? [])
        .map((issue) => ({ key: issue.key, url: urlOf(issue.key), title: issue.fields?.summary })),
    },
    labels: [fields.issuetype?.name ?? "", ...(fields.labels ?? [])],
  };
}

/** The words of an Atlassian document, with enough Markdown to keep its structure. */
function plainText(value: unknown): string {
  return (typeof value === "string" ? value : textOf(value)).trim();
}

function textOf(node: unknown): string {
  if (!isObject(node)) return "";
  const children = Array.isArray(node.content) ? node.content.map(textOf) : [];
  const blocks = children.map((child) => child.trim());
  const attrs = isObject(node.attrs) ? node.attrs : {};
  switch (node.type) {
    case "text":
      return isStruck(node.marks) ? `~~${String(node.text).trim()}~~ ` : String(node.text ?? "");
    case "hardBreak":
      return "\n";
    case "date":
      return new Date(Number(attrs.timestamp)).toJSON()?.slice(0, 10) ?? "";
    case "heading":
      return `## ${children.join("")}`;
    case "paragraph":
    case "codeBlock":
    case "taskItem":
    case "decisionItem":
      return children.join("");
    case "bulletList":
    case "taskList":
      return blocks.map((block) => `- ${block}`).join("\n");
    case "orderedList":
      return blocks.map((block, index) => `${index + 1}. ${block}`).join("\n");
    case "tableRow":
      return blocks.join(" | ");
    default:
      // Mentions, emoji, statuses and cards have no children.
      return blocks.join("\n\n") || String(attrs.text ?? attrs.url ?? attrs.shortName ?? "");
  }
}

function isStruck(marks: unknown): boolean {
  return Array.isArray(marks) && marks.some((mark) => isObject(mark) && mark.type === "strike");
}
