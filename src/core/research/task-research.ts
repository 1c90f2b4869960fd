import * as z from "zod";
import { groupBy } from "../lists.ts";
import { MAX_ATTEMPTS } from "./limits.ts";
import { gapSchema } from "./state.ts";
import { strictnessOf } from "./strictness.ts";
import { submissionSchema } from "./submission.ts";
import { type TaskSources, taskSourcesSchema } from "./task-sources.ts";
import { gapVerdictSchema, questionsSchema, verdictSchema } from "./verdict.ts";

const attemptSchema = z.object({ research: submissionSchema, verdict: verdictSchema });
export type Attempt = z.infer<typeof attemptSchema>;

/** Format 1 kept no sentences, so the passages around its quotes stand in for them. */
export function upgradedAttempt({ research, verdict }: Attempt): Attempt {
  if (verdict.gaps.every((gap) => "support" in gap)) return { research, verdict };
  const findings = groupBy(research.findings, ({ gap }) => gap);
  const gaps = verdict.gaps.map((gap) => ({
    ...gap,
    sentences: gap.sources.flatMap(({ code, excerpt = [] }) =>
      code === "verified" ? excerpt : [],
    ),
    support: "unchecked" as const,
    answer: (findings.get(gap.id) ?? []).map(({ answer }) => answer).join("\n"),
  }));
  return { research, verdict: { ...verdict, gaps } };
}

/** A task that waits for a person. */
export const askingSchema = z.object({ task_id: z.string(), questions: questionsSchema });
export type Asking = z.infer<typeof askingSchema>;

/** A task's research as it stands. */
export const taskResearchSchema = taskSourcesSchema.extend({
  gaps: z.array(
    gapSchema
      .extend(gapVerdictSchema.pick({ category: true, cue: true, status: true }).shape)
      .extend(
        gapVerdictSchema.pick({ sentences: true, support: true, answer: true }).partial().shape,
      ),
  ),
  requirement_paths: z.array(z.string()).describe("Files that can close a strict gap."),
  attempts_left: z.int(),
  unanswered: questionsSchema.describe("The questions of the last attempt that wait for a person."),
  latest: attemptSchema.nullable().describe("The last submission that was recorded."),
});
export type TaskResearch = z.infer<typeof taskResearchSchema>;

export function describeResearch(
  sources: TaskSources,
  { spent, ...progress }: Pick<TaskResearch, "latest" | "unanswered"> & { spent: number },
  requirement_paths: string[],
): TaskResearch {
  const closed = progress.latest?.verdict.gaps.filter(({ status }) => status === "closed");
  const answers = new Map(
    closed?.map(({ id, status, sentences, support, answer }) => [
      id,
      { status, sentences, support, answer },
    ]),
  );
  const gaps = sources.gaps.map((gap) => ({
    ...gap,
    ...strictnessOf(gap),
    ...(answers.get(gap.id) ?? { status: "open" as const }),
  }));
  return { ...sources, gaps, requirement_paths, attempts_left: MAX_ATTEMPTS - spent, ...progress };
}
