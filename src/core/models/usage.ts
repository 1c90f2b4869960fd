import * as z from "zod";
import type { Price } from "./settings.ts";

const amount = z.number().nonnegative().max(Number.MAX_SAFE_INTEGER).default(0);

/** `inputTokens` leaves out what was read from or written to the provider's cache. */
export const usageSchema = z.strictObject({
  inputTokens: amount,
  outputTokens: amount,
  cacheReadTokens: amount,
  cacheWriteTokens: amount,
  turns: amount,
  costUsd: amount,
});
export type Usage = z.infer<typeof usageSchema>;

export const NO_USAGE: Usage = usageSchema.parse({});

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cacheReadTokens: a.cacheReadTokens + b.cacheReadTokens,
    cacheWriteTokens: a.cacheWriteTokens + b.cacheWriteTokens,
    turns: a.turns + b.turns,
    // Rounded, or 0.1 and 0.2 would exceed a limit of 0.3.
    costUsd: Number((a.costUsd + b.costUsd).toFixed(9)),
  };
}

export function tokensOf(usage: Usage): number {
  return usage.inputTokens + usage.outputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
}

export function costOf(usage: Usage, price: Price): number {
  const millionths =
    usage.inputTokens * price.input +
    usage.outputTokens * price.output +
    usage.cacheReadTokens * (price.cache_read ?? price.input) +
    usage.cacheWriteTokens * (price.cache_write ?? price.input);
  return millionths / 1_000_000;
}

/** For a call whose provider gave no count. Prose and code run to about four characters a token. */
export function estimateTokens(characters: number): number {
  return Math.ceil(characters / 4);
}
