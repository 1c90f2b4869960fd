import * as z from "zod";

/** What a row was drawn from, when nobody simply typed it in. */
export const originSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("rule-file"), file: z.string() }),
  z.object({ type: z.literal("gate"), gate: z.string() }),
  z.object({ type: z.literal("run"), run_id: z.string() }),
  z.object({ type: z.literal("review"), finding_id: z.string(), run_id: z.string().optional() }),
]);
export type Origin = z.infer<typeof originSchema>;

export function describeOrigin(origin: Origin): string {
  switch (origin.type) {
    case "rule-file":
      return origin.file;
    case "gate":
      return `mending gate ${origin.gate}`;
    case "run":
      return `approved run ${origin.run_id}`;
    case "review":
      return `review finding ${origin.finding_id}`;
  }
}

/** When and to whom a rule file's own tool gives it. Its rows keep to the same. */
export const reachSchema = z.object({
  loading: z
    .enum(["always", "on-request"])
    .optional()
    .describe("`always` is a standing rule; `on-request` is briefed only where it is relevant"),
  audience: z.enum(["agent", "reviewer"]).optional().describe("Briefed to this side only"),
});
export type Reach = z.infer<typeof reachSchema>;
