import { checkArtefact } from "../../../core/artefacts/check.ts";
import { parseSchema } from "../../../core/artefacts/parse-schema.ts";
import { EMPTY_TREE } from "../../../core/git/object.ts";
import { briefRequestSchema } from "../../../core/learnings/brief.ts";
import { MAX_QUERY_CHARS } from "../../../core/learnings/limits.ts";
import { findingsSchema } from "../../../core/learnings/screen.ts";
import { Problem } from "../../../core/problem.ts";
import { submissionSchema } from "../../../core/research/submission.ts";
import { citationsIn } from "../../../core/runs/citations.ts";
import { render } from "../../../core/runs/engine/assignment.ts";
import type { AttemptOutcome, Run } from "../../../core/runs/engine/run.ts";
import type { BriefNode, ServiceNode, VerifyNode } from "../../../core/runs/format/node.ts";
import { valueAt } from "../../../core/runs/paths.ts";
import { countBlocking } from "../../../core/runs/result.ts";
import { asText } from "../../../core/runs/values.ts";
import { validate } from "../../../core/validation.ts";
import type { Repo } from "../../platform/repo.ts";
import { briefOf } from "../learnings/brief.ts";
import { screenFindings } from "../learnings/screen.ts";
import { judgeForTask } from "../research/judge.ts";
import { ResearchStore } from "../research/store/research.ts";
import { reviewStep } from "../reviews/steps.ts";
import { openArtifact } from "./artifacts.ts";
import type { RunData } from "./data.ts";
import { runQueries } from "./git-queries.ts";
import type { RunRow } from "./store/row.ts";

/** Every check's verdict has these, beside what is its own. `feedback` is for the writer. */
interface Verdict {
  ok: boolean;
  feedback: string;
  [own: string]: unknown;
}

/** Runs a node that the service answers itself. */
export async function runServiceNode(
  data: RunData,
  row: RunRow,
  run: Run,
  node: ServiceNode,
): Promise<AttemptOutcome> {
  try {
    if (node.type === "brief") return { value: await brief(data.repo, row, run, node) };
    if (node.type === "review") return { value: await reviewStep(data, run, node) };
    const value = node.from === undefined ? undefined : valueAt(run.state, node.from);
    return { value: await verify(data, row, node, await openArtifact(data, run, value)) };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const { status, detail, errors = [] } = error.document;
    const message = [detail, ...errors.map((field) => `${field.pointer}: ${field.detail}`)].join(
      "\n",
    );
    // A value that a check cannot read is the writer's to mend, like any other that it refuses.
    const isWritersFault = node.type === "verify" && [400, 413, 422].includes(status);
    if (isWritersFault) return { value: { ok: false, feedback: message } };
    return {
      failure: { code: `${node.type.toUpperCase()}_NODE_ERROR`, message, retryable: false },
    };
  }
}

async function brief(
  repo: Repo,
  { commit, tree }: RunRow,
  run: Run,
  node: BriefNode,
): Promise<string> {
  const request = {
    task: render(run, node.task).slice(0, MAX_QUERY_CHARS),
    paths: node.pathsFrom && valueAt(run.state, node.pathsFrom),
    limit: node.limit,
    reviewer: node.purpose === "reviewer",
  };
  const valid = validate(briefRequestSchema, request, "The brief's request");
  return (await briefOf(repo, { ...valid, ...(tree ? { tree } : { commit: commit ?? undefined }) }))
    .text;
}

async function verify(
  data: RunData,
  row: RunRow,
  node: VerifyNode,
  value: unknown,
): Promise<Verdict> {
  const { repo } = data;
  if (node.from !== undefined && value === undefined) {
    return { ok: false, feedback: `There is nothing at ${node.from} to check.` };
  }
  switch (node.check) {
    case "citations": {
      const question = { tree: row.tree ?? EMPTY_TREE, citations: citationsIn(value) };
      return { ...(await repo.git(runQueries).checkRunCitations(question)) };
    }
    case "artefact": {
      const { ok, feedback, violations } = checkArtefact(asText(value), parseSchema(node.schema));
      return { ok, feedback, violations };
    }
    case "research":
      return research(data, row.task_id ?? "", value);
    case "screen":
      return screen(repo, value);
  }
}

/** Judges a submission without spending one of the task's attempts, or reads the task's standing. */
async function research(
  { env, repo }: RunData,
  task: string,
  submission: unknown,
): Promise<Verdict> {
  if (submission === undefined) {
    const standing = await repo.read(ResearchStore).outcome(task);
    return {
      ok: standing?.status === "pass",
      feedback: standing?.reason ?? "The task has no research.",
    };
  }
  const valid = validate(submissionSchema, submission, "The research");
  const { verdict, feedback, gaps } = await judgeForTask(env, repo, task, valid);
  return { ok: verdict === "proceed", feedback, gaps };
}

async function screen(repo: Repo, value: unknown): Promise<Verdict> {
  const { findings } = await screenFindings(
    repo,
    validate(findingsSchema, value, "The list of findings"),
  );
  const standing = findings.flatMap(({ rejected_by, ...finding }) => (rejected_by ? [] : finding));
  const feedback = standing.map((finding) => `- ${JSON.stringify(finding)}`).join("\n");
  return { ok: standing.length === 0, feedback, findings, blocking: countBlocking(standing) };
}
