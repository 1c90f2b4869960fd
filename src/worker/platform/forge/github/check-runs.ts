import * as z from "zod";
import type { Annotation } from "../../../../core/ci/annotations.ts";
import type { CheckDetails } from "../../../../core/ci/check-run.ts";
import { type CommitStatus, STATUS_CONTEXT } from "../../../../core/ci/commit-status.ts";
import type { GithubApi } from "./api.ts";

const ANNOTATIONS_A_REQUEST = 50;
const MAX_TITLE_LENGTH = 255;

const checkRunSchema = z.object({ id: z.int() });

/**
 * Each verdict is a new check run, of which GitHub counts the latest. Updating one would not do:
 * its annotations can only be added to.
 */
export async function postCheckRun(
  api: GithubApi,
  commit: string,
  check: CommitStatus & CheckDetails & { link?: string },
): Promise<void> {
  const { state, description: title, summary, link } = check;
  const unsent = check.annotations.map(toGithub);
  const nextOutput = (): object => ({
    title,
    summary,
    annotations: unsent.splice(0, ANNOTATIONS_A_REQUEST),
  });
  const standing =
    state === "pending" ? { status: "in_progress" } : { status: "completed", conclusion: state };

  const made = { name: STATUS_CONTEXT, head_sha: commit, details_url: link, ...standing };
  const { id } = await api.write(
    "POST",
    "/check-runs",
    { ...made, output: nextOutput() },
    checkRunSchema,
  );
  while (unsent.length > 0) {
    await api.write("PATCH", `/check-runs/${id}`, { output: nextOutput() }, checkRunSchema);
  }
}

function toGithub({ path, line, level, title, message }: Annotation): object {
  const start_line = Math.max(line, 1);
  return {
    path,
    start_line,
    end_line: start_line,
    annotation_level: level,
    title: title.slice(0, MAX_TITLE_LENGTH).toWellFormed(),
    message,
  };
}
