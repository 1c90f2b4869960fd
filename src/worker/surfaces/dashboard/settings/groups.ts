import { valueAt } from "../../../../core/graphs/paths.ts";
import { EMBEDDING_PROVIDERS } from "../../../../core/learnings/settings.ts";
import { providerSchema } from "../../../../core/models/settings.ts";
import type { Fields } from "../fields.ts";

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
        hint: "Changing it drops the token.",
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
        hint: "Changing it drops the key.",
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
        hint: "Changing it drops the key.",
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
      {
        path: "research.refuse_caller",
        label: "Refuse sources that an agent supplied",
        type: "flag",
      },
    ],
  },
];

/** A setting's value as its field holds it. */
export function textOf(settings: unknown, { path }: Setting): string {
  return [valueAt(settings, path) ?? []].flat().join("\n");
}

/** The merge patch for a group's form. A blank field resets its setting, but keeps a secret. */
export function patchOf({ settings }: Group, fields: Fields): Record<string, unknown> {
  const sections = new Map<string, unknown>();
  for (const setting of settings) {
    const text = fields[setting.path];
    if (setting.type === "secret" && text === undefined) continue;
    const value = parseSetting(setting, text);
    const [section = "", key] = setting.path.split(".");
    sections.set(section, key ? { ...(sections.get(section) ?? {}), [key]: value } : value);
  }
  return Object.fromEntries(sections);
}

function parseSetting({ type }: Setting, text: string | undefined): unknown {
  if (type === "flag") return text === "true";
  if (text === undefined) return null;
  if (type === "list") return text.split(/\s*\n\s*/);
  return type === "number" ? Number(text) : text;
}
