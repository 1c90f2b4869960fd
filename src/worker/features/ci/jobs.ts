import { orMissing } from "../../platform/forge/fetch-missing.ts";
import type { Repo } from "../../platform/repo.ts";
import type { Env } from "../../platform/env.ts";
import { openForge } from "../../platform/forge/open.ts";
import { withSupply } from "../../platform/forge/fetch-missing.ts";
import type { Repo } from "../../platform/repo.ts";
import { commitStatus, STATUS_CONTEXT } from "../../../core/ci/commit-status.ts";
import type { Env } from "../../platform/env.ts";
import { openForge } from "../../platform/forge/open.ts";
import { withSupply } from "../../platform/forge/fetch-missing.ts";
import { judgeCommit } from "../gates/judge.ts";
import type { Repo } from "../../platform/repo.ts";
import { Problem } from "../../../core/problem.ts";
import type { Repo } from "../../platform/repo.ts";




/** Turns a commit's deliveries into evidence, or puts it aside until its objects arrive. */
export async function credit(repo: Repo, commit: string): Promise<void> {
  const asked = await orMissing(repo.objects.gateInputs({ commit }));
  if ("answer" in asked) return repo.record.credits.credit(commit, asked.answer);

  const [lacks = commit] = asked.missing.keys();
  await repo.record.credits.postpone(commit, lacks);
  // An upload that came between those two calls found nothing to wake.
  if ((await repo.objects.lacking([lacks])).size === 0) await repo.record.credits.retry([commit]);
}


/** Gets from the forge what crediting a commit needs: its trees and its model. */
export async function fetchCommit(repo: Repo, commit: string, env: Env): Promise<void> {
  const github = await openForge(env, repo);
  if (!github) return;
  const inputs = await withSupply(github, repo, () => repo.objects.gateInputs({ commit }));
  if (inputs) await repo.record.credits.credit(commit, inputs);
  else await repo.record.outbox.add({ kind: "fetch", commit });
}


/** Brings a commit's status on the forge into line with its verdict. */
export async function postStatus(repo: Repo, commit: string, env: Env): Promise<void> {
  const github = await openForge(env, repo);
  if (!github) return;
  const verdict = await withSupply(github, repo, () => judgeCommit(repo, commit, { ciOnly: true }));
  if (!verdict) return repo.record.outbox.add({ kind: "status", commit });

  const status = commitStatus(verdict);
  // GitHub keeps at most 1,000 statuses for a commit and context.
  const posting = await repo.record.statuses.begin(commit, status);
  if (!posting) return;
  const target_url = posting.serviceUrl && `${posting.serviceUrl}/r/${repo.slug}/commits/${commit}`;
  await github.post(`/statuses/${commit}`, { ...status, context: STATUS_CONTEXT, target_url });
  await repo.record.statuses.posted(commit, status);
}


const CREDITED_AT_ONCE = 3;

/** After an upload, takes up the commits whose deliveries were waiting for it. */
export async function wakeCommits(repo: Repo): Promise<void> {
  const waiting = await repo.record.credits.waiting();
  if (waiting.length === 0) return;
  const lacking = await repo.objects.lacking(waiting.map(({ lacks }) => lacks));
  const woken = waiting.filter(({ lacks }) => !lacking.has(lacks)).map(({ commit }) => commit);
  if (woken.length === 0) return;
  await repo.record.credits.retry(woken);

  // The uploader is about to ask for a verdict, which should not have to race the queue. A commit
  // that cannot be credited is no fault of the upload: its job will say why.
  for (const commit of woken.slice(0, CREDITED_AT_ONCE)) {
    await credit(repo, commit).catch((error) => {
      if (!(error instanceof Problem)) throw error;
    });
  }
}
