import * as z from "zod";
import { baseUrlSchema } from "../base-url.ts";

export const EMBEDDING_PROVIDERS = ["openai-compatible", "workers-ai"] as const;

/** Its key is the write-only setting `embedding.api_key`. */
export const embeddingSettingsSchema = z
  .strictObject({
    provider: z.enum(EMBEDDING_PROVIDERS).optional(),
    base_url: baseUrlSchema.optional(),
    name: z.string().min(1).optional(),
  })
  .describe("A model with which the ledger ranks by meaning as well as words");
export type EmbeddingSettings = z.infer<typeof embeddingSettingsSchema>;

/** Names the model that the settings choose, or nothing until they choose one in full. */
export function embeddingModelOf({
  provider,
  base_url,
  name,
}: EmbeddingSettings): string | undefined {
  if (!provider || !name) return undefined;
  return provider === "workers-ai" ? `${provider} ${name}` : base_url && `${base_url} ${name}`;
}
