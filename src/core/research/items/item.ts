import { isObject } from "../../json.ts";
import { Problem } from "../../problem.ts";
import { validate } from "../../validation.ts";
import type { Item } from "../context.ts";
import { githubIssueSchema, githubItem } from "./github.ts";
import { jiraIssueSchema, jiraItem } from "./jira.ts";

/** Reads plain text, or the JSON of one GitHub or Jira issue. */
export function readItem(saved: unknown): Item {
  if (typeof saved === "string") return { context: { item: { text: saved } }, labels: [] };
  if (isObject(saved) && "fields" in saved) {
    return jiraItem(validate(jiraIssueSchema, saved, "The Jira issue"));
  }
  if (isObject(saved) && "title" in saved && "body" in saved) {
    return githubItem(validate(githubIssueSchema, saved, "The GitHub issue"));
  }
  throw Problem.invalid(
    "item-unknown",
    "The item is neither one GitHub issue (`title` and `body`) nor one Jira issue (`fields`).",
  );
}
