import * as z from "zod";
import { pointerTo } from "../../problem.ts";

const CODES = [
  "invalid",
  "too-large",
  "unknown-node",
  "duplicate-route",
  "unreachable",
  "never-written",
  "write-collision",
  "reviewer-not-isolated",
  "reviewer-not-read-only",
  "retry-not-idempotent",
  "endless-loop",
  "unbounded",
  "exceeds-limit",
] as const;

/** An error stops a graph from starting. A warning is something that can go wrong in a run. */
export const diagnosticSchema = z.object({
  level: z.enum(["error", "warning"]),
  code: z.enum(CODES),
  path: z.string().describe("Where in the graph, as dotted keys"),
  pointer: z.string().describe("The same place, as a JSON pointer"),
  message: z.string(),
});
export type Diagnostic = z.infer<typeof diagnosticSchema>;

export type Place = readonly (string | number)[];

export function errorAt(place: Place, code: Diagnostic["code"], message: string): Diagnostic {
  return { level: "error", code, path: place.join("."), pointer: pointerTo(place), message };
}

export function warningAt(place: Place, code: Diagnostic["code"], message: string): Diagnostic {
  return { ...errorAt(place, code, message), level: "warning" };
}
