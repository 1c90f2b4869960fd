import { EMBEDDING_PROVIDERS } from "../../../../core/learnings/settings.ts";
import { providerSchema } from "../../../../core/models/settings.ts";

export type Setting = { path: string; label: string; hint?: string } & (
  | { type: "text" | "number" | "list" | "flag" | "secret" }
  | { type: "choice"; options: readonly string[] }
);

/** Settings that are shown, and saved, together. */
export interface Group {
  title: string;
  about: string;
  settings: Setting[];
}

export const GROUPS: Group[] = [
  {
    title: "Forge",
    about: "With a token, the service reads trees and issues from GitHub and posts a status there.",
    settings: [
      {
        path: "forge.api_url",
        label: "API URL",
        type: "text",
      },
      { path: "forge.token", label: "Token", type: "secret" },
      { path: "forge.post_status", label: "Post the commit status", type: "flag" },
    ],
  },
  {
    title: "CI",
    about: "Whose reports count as ci, besides those of a ci token and of your own workflows.",
    settings: [
      {
        path: "oidc.repository_id",
        label: "GitHub repository id",
        type: "text",
        hint: "Lets Actions jobs report with their OIDC token.",
      },
      {
        path: "webhooks.senders",
        label: "Senders of checks and statuses",
        type: "list",
        hint: "GitHub logins and app slugs, one to a line.",
      },
    ],
  },
  {
    title: "Model",
    about: "Hosted runs call this model. Runs that your own agents work on need none.",
    settings: [
      {
        path: "model.provider",
        label: "Provider",
        type: "choice",
        options: providerSchema.options,
      },
      { path: "model.name", label: "Model", type: "text" },
      {
        path: "model.base_url",
        label: "Base URL",
        type: "text",
      },
      { path: "model.api_key", label: "API key", type: "secret" },
      { path: "ceilings.maxCostUsd", label: "Most that one run may cost, in USD", type: "number" },
    ],
  },
  {
    title: "Embedding",
    about: "With an embedding model, the ledger ranks by meaning as well as by words.",
    settings: [
      {
        path: "embedding.provider",
        label: "Provider",
        type: "choice",
        options: EMBEDDING_PROVIDERS,
      },
      { path: "embedding.name", label: "Model", type: "text" },
      {
        path: "embedding.base_url",
        label: "Base URL",
        type: "text",
      },
      { path: "embedding.api_key", label: "API key", type: "secret" },
    ],
  },
  {
    title: "Judging",
    about: "What changes are measured from, and what research and reviews must meet.",
    settings: [
      { path: "default_branch", label: "Default branch", type: "text" },
      { path: "task_idle_days", label: "Days until an idle task is abandoned", type: "number" },
      { path: "review.threshold", label: "Lowest passing review score", type: "number" },
      {
        path: "research.requirement_paths",
        label: "Files that state requirements",
        type: "list",
        hint: "Folders or globs, one to a line.",
      },
      { path: "research.judge", label: "Have the model judge answers", type: "flag" },
      {
        path: "research.refuse_caller",
        label: "Refuse sources that an agent supplied",
        type: "flag",
      },
    ],
  },
];
