import type { Actor } from "../../../core/actor.ts";
import { citationProblem } from "../../../core/learnings/citations.ts";
import type {
  Addition,
  At,
  Citation,
  HeldCitation,
  NewLearning,
} from "../../../core/learnings/learning.ts";
import type { Origin } from "../../../core/learnings/origin.ts";
import { Problem } from "../../../core/problem.ts";
import type { Repo } from "../../platform/repo.ts";
import { GateRunStore } from "../gates/store/gate-runs.ts";
import { learningQueries } from "./git-queries.ts";
import { LedgerStore } from "./store/ledger.ts";

const RUNS_SEARCHED = 200;

/** Records a learning, once its citations are found in the snapshot that it names. */
export async function addLearning(
  repo: Repo,
  actor: Actor,
  {
    tree,
    commit,
    citations = [],
    gate,
    ...fields
  }: NewLearning & At & { supersedes?: string; gate?: string },
): Promise<Addition> {
  const held = citations.length > 0 ? await verify(repo, { tree, commit }, citations) : [];
  const origin = gate === undefined ? undefined : await lessonOf(repo, gate, fields.source_task);
  return repo.write(LedgerStore).add(actor, { ...fields, citations: held, origin });
}

/** An origin is the service's word, so the failure must be on its record. */
async function lessonOf(repo: Repo, gate: string, task?: string | null): Promise<Origin> {
  const runs = task
    ? await repo.read(GateRunStore).list({ gate, task, limit: RUNS_SEARCHED })
    : undefined;
  if (runs?.items.some(({ exit }) => exit !== 0)) return { type: "gate", gate };
  const detail = `Gate ${gate} has not failed in this task. Add the row without naming a gate.`;
  throw Problem.invalid("gate-never-failed", detail);
}

async function verify(repo: Repo, at: At, citations: Citation[]): Promise<HeldCitation[]> {
  if (!at.tree && !at.commit) {
    throw Problem.invalid("snapshot-required", "Citations need a snapshot to be checked in.", {
      errors: [{ pointer: "/commit", detail: "Give `commit` or `tree`" }],
    });
  }
  const verification = await repo.git(learningQueries).verifyLearning({ at, citations });
  if (!verification) {
    const detail = "The service does not have that commit. Run `proofhouse push` and add it again.";
    throw Problem.unavailable("citation-unavailable", detail);
  }
  if (verification.failed.length > 0) throw citationProblem(verification.failed);
  return verification.held;
}
