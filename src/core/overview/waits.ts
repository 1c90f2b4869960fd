import * as z from "zod";

/** Something that no agent can settle. */
export const waitSchema = z.object({
  kind: z
    .enum(["question", "research", "task", "commit", "review", "learning", "handover"])
    .describe("`question` is a run's. A `task` or a `commit` changes its checks or its rules"),
  id: z.string().describe("Of the run, task, commit, review or learning"),
  title: z.string(),
});
export type Wait = z.infer<typeof waitSchema>;
