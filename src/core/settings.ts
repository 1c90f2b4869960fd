import * as z from "zod";
import { ciSettings } from "./ci/settings.ts";
import { branchSchema } from "./git/schemas.ts";
import { isObject } from "./json.ts";
import { embeddingSettingsSchema } from "./learnings/settings.ts";
import { researchSettingsSchema } from "./research/settings.ts";
import { runSettings } from "./runs/settings.ts";

export const settingsSchema = z.strictObject({
  default_branch: branchSchema.default("main"),
  task_idle_days: z
    .number()
    .positive()
    .max(365)
    .default(7)
    .describe("A task in which nothing has happened for this long is closed as abandoned"),
  ...ciSettings,
  ...runSettings,
  embedding: embeddingSettingsSchema.optional(),
  research: researchSettingsSchema.prefault({}),
});
export type Settings = z.output<typeof settingsSchema>;

/**
 * Settings that are written and never read back, each with where it is sent. Changing that place
 * drops the secret, or a maintainer could read it by pointing it at a server of their own.
 */
export const SECRET_SETTINGS = [
  { section: "forge", key: "token", sentTo: ({ forge }: Settings): string => forge.api_url },
  {
    section: "model",
    key: "api_key",
    sentTo: ({ model }: Settings): string => `${model.provider} ${model.base_url}`,
  },
  {
    section: "embedding",
    key: "api_key",
    sentTo: ({ embedding }: Settings): string => `${embedding?.provider} ${embedding?.base_url}`,
  },
] as const;

/** RFC 7396: objects merge, `null` removes a key, and anything else replaces. */
export function mergePatch(target: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch;
  const merged = new Map(isObject(target) ? Object.entries(target) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, mergePatch(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}
