import type { Audit } from "../../../core/learnings/audit.ts";
import type { BriefRow } from "../../../core/learnings/brief.ts";
import type { At } from "../../../core/learnings/learning.ts";
import { MAX_AUDIT_FINDINGS } from "../../../core/learnings/limits.ts";
import type { Repo } from "../../platform/repo.ts";
import { checkRows } from "./brief.ts";
import { learningQueries } from "./git-queries.ts";
import { AuditStore } from "./store/audit.ts";

/** What in the ledger needs a person's eye. With no snapshot, its citations and scopes are not checked. */
export async function auditOf(repo: Repo, at: At): Promise<Audit> {
  const hasSnapshot = Boolean(at.tree || at.commit);
  const unmatched_scopes = hasSnapshot ? await unmatchedScopes(repo, at) : null;
  const { stale, unchecked } = hasSnapshot
    ? await staleRows(repo, at)
    : { stale: null, unchecked: 0 };
  const contradictions = await repo.read(AuditStore).contradictions(MAX_AUDIT_FINDINGS);
  const near_duplicates = await repo.read(AuditStore).nearDuplicates(MAX_AUDIT_FINDINGS);
  const never_briefed = await repo.read(AuditStore).neverBriefed(MAX_AUDIT_FINDINGS);
  const lists = [stale, unmatched_scopes, contradictions];
  const truncated = lists.some((list) => list?.length === MAX_AUDIT_FINDINGS);
  return {
    stale,
    unchecked,
    unmatched_scopes,
    contradictions,
    near_duplicates,
    never_briefed,
    truncated,
  };
}

async function unmatchedScopes(repo: Repo, at: At): Promise<Audit["unmatched_scopes"]> {
  const scopes = await repo.read(AuditStore).scopes();
  const unmatched = await repo.git(learningQueries).scopesWithoutFiles({ at, scopes });
  return unmatched ? repo.read(AuditStore).rowsIn(unmatched.slice(0, MAX_AUDIT_FINDINGS)) : null;
}

async function staleRows(repo: Repo, at: At): Promise<{ stale: BriefRow[]; unchecked: number }> {
  const stale: BriefRow[] = [];
  let unchecked = 0;
  for (let after: number | null = 0; after !== null && stale.length < MAX_AUDIT_FINDINGS; ) {
    const page = await repo.read(AuditStore).citedAfter(after);
    for (const row of await checkRows(repo, at, page.learnings)) {
      if (row.freshness === "stale") stale.push(row);
      if (row.freshness === "unchecked") unchecked++;
    }
    after = page.next as number | null;
  }
  return { stale: stale.slice(0, MAX_AUDIT_FINDINGS), unchecked };
}
