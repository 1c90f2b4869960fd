import * as z from "zod";

export const FINISHED_OUTCOMES = ["completed", "partial", "blocked", "no_match", "failed"] as const;
export const OUTCOMES = ["active", "handed_over", "abandoned", ...FINISHED_OUTCOMES] as const;
export type FinishedOutcome = (typeof FINISHED_OUTCOMES)[number];
export type TaskOutcome = (typeof OUTCOMES)[number];

export const taskSchema = z.object({
  id: z.string(),
  task: z.string().describe("What is being worked on."),
  profile: z.string(),
  outcome: z.enum(OUTCOMES),
  scope: z.array(z.string()).describe("Globs or folders that the task means to stay within."),
  requires: z.array(z.string()).describe("Obligations to discharge before `completed`."),
  started_at: z.string(),
  started_by: z.string(),
  head: z.string().optional().describe("The starting commit."),
  branch: z.string().optional(),
  issue: z.string().optional(),
  note: z.string().optional().describe("What the last handover, or the finish, had to say."),
  left_unverified: z.string().optional().describe("Why its agent last stopped short of a verdict."),
  finished_at: z.string().optional(),
  verified: z.boolean().optional().describe("Once finished: whether its verdict was verified."),
});

export type Task = z.infer<typeof taskSchema>;
