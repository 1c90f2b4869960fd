import { tokensOf, type Usage } from "../models/usage.ts";
import type { Failure } from "./failure.ts";

export interface Budget {
  maxCostUsd?: number;
  maxTokens?: number;
  maxTurns?: number;
}

/** The first limit that `usage` is past. Reaching one exactly is fine. */
export function overspend(usage: Usage, budget: Budget, of: "run" | "node"): Failure | undefined {
  const measures = [
    { code: "MAX_COST", name: "maxCostUsd", used: usage.costUsd, unit: "USD" },
    { code: "MAX_TOKENS", name: "maxTokens", used: tokensOf(usage), unit: "tokens" },
    { code: "MAX_TURNS", name: "maxTurns", used: usage.turns, unit: "turns" },
  ] as const;
  const past = measures.find(({ name, used }) => used > (budget[name] ?? Infinity));
  if (!past) return undefined;
  return {
    code: of === "node" ? `NODE_${past.code}` : past.code,
    message: `The ${of} used ${past.used} ${past.unit}; ${past.name} is ${budget[past.name]}.`,
    retryable: false,
  };
}
