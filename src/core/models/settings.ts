import * as z from "zod";
import { baseUrlSchema } from "../base-url.ts";

/** About 64 KiB of text, which is a graph node's longest reply by default. */
export const DEFAULT_MAX_OUTPUT_TOKENS = 16_384;

export const providerSchema = z.enum(["anthropic", "openai-compatible", "workers-ai"]);
export type Provider = z.infer<typeof providerSchema>;

const dollarsPerMillionTokens = z.number().nonnegative();

const priceSchema = z.strictObject({
  input: dollarsPerMillionTokens,
  output: dollarsPerMillionTokens,
  cache_read: dollarsPerMillionTokens.optional(),
  cache_write: dollarsPerMillionTokens.optional(),
});
export type Price = z.infer<typeof priceSchema>;

/** Its key is the write-only setting `model.api_key`. */
export const modelSettingsSchema = z.strictObject({
  provider: providerSchema.optional(),
  base_url: baseUrlSchema.optional(),
  name: z.string().min(1).optional(),
  max_output_tokens: z.int().positive().optional().describe("The most that one call may write"),
  prices: z
    .record(z.string(), priceSchema)
    .optional()
    .describe("By model name, in US dollars for a million tokens"),
});
export type ModelSettings = z.infer<typeof modelSettingsSchema>;
