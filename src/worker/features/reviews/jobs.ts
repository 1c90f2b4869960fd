import { SERVICE } from "../../../core/actor.ts";
import { modelOrNone } from "../../../core/gates/read-model.ts";
import { short } from "../../../core/git/object.ts";
import { Problem } from "../../../core/problem.ts";
import type { Env } from "../../platform/env.ts";
import { fetchMissing, orMissing } from "../../platform/forge/fetch-missing.ts";
import { openForge } from "../../platform/forge/open.ts";
import { HeadStore } from "../../platform/record/heads.ts";
import { Outbox } from "../../platform/record/outbox.ts";
import { openRepo, type Repo } from "../../platform/repo.ts";
import { PullRequestStore } from "../ci/store/pull-requests.ts";
import { gateQueries } from "../gates/git-queries.ts";
import { judge } from "../gates/judge.ts";
import { startReview } from "./start.ts";

/** Starts the hosted review of a pull request's latest head, if its plan has a review gate. */
export async function reviewPullRequest(repo: Repo, number: string, env: Env): Promise<void> {
  const pull = await repo.read(PullRequestStore).latest(Number(number));
  // A stranger must not be able to spend the team's money.
  if (!pull?.open || pull.open.isFork) return;
  const { commit, open } = pull;

  async function review(): Promise<true> {
    const { completion, survey } = await judge(repo, { commit, strictness: "merge" });
    const { gates } = modelOrNone(survey.model);
    const due = completion.gates.filter(({ required, status }) => required && status !== "pass");
    if (due.some(({ id }) => gates.some((gate) => gate.id === id && gate.check === "review"))) {
      const request = { commit, branch: open.branch, executor: "hosted" as const };
      await startReview(env, repo, SERVICE, request, { isUnattended: true });
    }
    return true;
  }

  const forge = await openForge(env, repo);
  if (forge) {
    const isDone = await fetchMissing(forge, repo, review);
    if (!isDone) await repo.update(Outbox).add({ kind: "review", key: number });
  } else if ("missing" in (await orMissing(review())) && (await hasReviewGate(env, repo))) {
    const detail = `The service lacks files of commit ${short(commit)}. Give it a forge token, or have CI run \`proofhouse push\`.`;
    throw Problem.unavailable("object-unavailable", detail);
  }
}

/** Whether the default branch has one, and so whether it is worth waiting for an upload. */
async function hasReviewGate(env: Env, repo: Repo): Promise<boolean> {
  const commit = await repo.read(HeadStore).trustedTip();
  if (!commit) return false;
  const held = openRepo(env, repo, { lacksObjects: true }).git(gateQueries);
  return (await held.gateInputs({ commit })).gates.some(({ gate }) => gate.check === "review");
}
