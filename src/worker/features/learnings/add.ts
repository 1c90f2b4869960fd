import type { Actor } from "../../../core/actor.ts";
import { citationProblem } from "../../../core/learnings/citations.ts";
import type {
  Addition,
  At,
  Citation,
  HeldCitation,
  NewLearning,
} from "../../../core/learnings/learning.ts";
import { Problem } from "../../../core/problem.ts";
import type { Repo } from "../../platform/repo.ts";
import { learningQueries } from "./git-queries.ts";
import { LedgerStore } from "./store/ledger.ts";

/** Records a learning, once its citations are found in the snapshot that it names. */
export async function addLearning(
  repo: Repo,
  actor: Actor,
  { tree, commit, citations = [], ...fields }: NewLearning & At & { supersedes?: string },
): Promise<Addition> {
  const held = citations.length > 0 ? await verify(repo, { tree, commit }, citations) : [];
  return repo.write(LedgerStore).add(actor, { ...fields, citations: held });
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
