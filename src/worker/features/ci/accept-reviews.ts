import type { Actor } from "../../../core/actor.ts";
import type { PullReview } from "../../../core/ci/facts.ts";
import type { Env } from "../../platform/env.ts";
import { fetchMissing } from "../../platform/forge/fetch-missing.ts";
import { openForge } from "../../platform/forge/open.ts";
import { Outbox } from "../../platform/record/outbox.ts";
import type { Repo } from "../../platform/repo.ts";
import { acceptancesFor } from "../gates/approve.ts";
import { judge } from "../gates/judge.ts";
import { ApprovalStore } from "../gates/store/approvals.ts";
import { judgeWaitingAgain } from "../gates/waiting.ts";
import { DeliveryStore } from "./store/deliveries.ts";

/** Takes each approving review of a commit, by someone who may write, as accepting its harness. */
export async function acceptReviews(repo: Repo, commit: string, env: Env): Promise<void> {
  const reviews = await repo.read(DeliveryStore).reviewsOf(commit);
  const dismissed = reviews.filter((review) => review.dismissed);
  for (const review of dismissed)
    await repo.update(ApprovalStore).withdraw(actorOf(review), review.id);

  const standing = reviews.filter(({ id }) => !dismissed.some((review) => review.id === id));
  const forge = standing.length > 0 && (await openForge(env, repo));
  if (!forge) return;
  const judgement = await fetchMissing(forge, repo, () => judge(repo, { commit }));
  if (!judgement) return repo.update(Outbox).add({ kind: "accept", key: commit });
  if (judgement.survey.landed) return;

  // A reviewer has read the diff, and need not wait for CI to say which tests it alters.
  const acceptances = acceptancesFor(
    judgement,
    (status) => status !== "unchanged" && status !== "holds",
  );
  for (const review of acceptances.length > 0 ? standing : []) {
    if (!(await forge.mayWrite(review.by))) continue;
    await repo.update(ApprovalStore).acceptByReview(actorOf(review), review.id, acceptances);
    await judgeWaitingAgain(env, repo);
  }
}

function actorOf({ by }: PullReview): Actor {
  return { id: `github:${by}`, name: by, role: "reader" };
}
