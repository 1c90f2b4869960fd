import { cutText } from "../runs/values.ts";
import { isSameName } from "../text.ts";
import { validate } from "../validation.ts";
import { STATUS_CONTEXT } from "./commit-status.ts";
import {
  type Fact,
  type JobReport,
  NO_COMMIT,
  type Reading,
  type RunReport,
  type Target,
} from "./facts.ts";
import * as payloads from "./github-payloads.ts";
import { MAX_PULL_REQUEST_TEXT_BYTES } from "./limits.ts";
import { assertRepository } from "./payload.ts";

export interface GithubHook {
  /** `owner/name`. */
  repository: string;
  /** The logins and app slugs whose checks and statuses count. */
  senders: readonly string[];
}

type Reader = (payload: unknown, hook: GithubHook) => Reading;

const SUBJECT = "The payload";
const BRANCHES = "refs/heads/";

const READERS = new Map<string, Reader>([
  ["workflow_job", readJob],
  ["workflow_run", readRun],
  ["check_run", readCheck],
  ["status", readStatus],
  ["push", readPush],
  ["pull_request", readPullRequest],
  ["pull_request_review", readReview],
]);

export function readGithubDelivery(event: string, payload: unknown, hook: GithubHook): Reading {
  if (event === "ping") return readPing(payload, hook);
  const read = READERS.get(event);
  if (!read) return { ignored: `\`${event}\` events say nothing about gates` };

  const { repository } = validate(payloads.aboutRepository, payload, SUBJECT);
  assertRepository(repository.full_name, hook.repository);
  return read(payload, hook);
}

/** An organisation's ping names no repository. */
function readPing(payload: unknown, hook: GithubHook): Reading {
  const named = payloads.aboutRepository.safeParse(payload).data?.repository.full_name;
  if (named && !isSameName(named, hook.repository)) {
    return { ignored: `a ping from ${named}, whose other deliveries will be refused` };
  }
  return { ignored: "a ping: the URL and the secret are right" };
}

function readJob(payload: unknown): Reading {
  const job = validate(payloads.workflowJobEvent, payload, SUBJECT).workflow_job;
  const ending = { conclusion: job.conclusion, steps: job.steps ?? [] };
  return only({
    kind: "job",
    source: "actions",
    commit: job.head_sha,
    at: job.completed_at ?? job.started_at ?? 0,
    run: String(job.run_id),
    attempt: job.run_attempt,
    id: String(job.id),
    name: job.name,
    workflow: job.workflow_name,
    branch: job.head_branch,
    url: job.html_url,
    ...(job.status === "completed" ? ending : {}),
  });
}

function readRun(payload: unknown): Reading {
  const event = validate(payloads.workflowRunEvent, payload, SUBJECT);
  const run = event.workflow_run;
  let untrusted: RunReport["untrusted"];
  const own = event.repository.id;
  // A fork's own pull requests from this branch are listed too.
  const bases = (run.pull_requests ?? []).flatMap((request) => request?.base ?? []);
  // A deleted fork leaves no head repository at all.
  if (run.head_repository?.id !== own) untrusted = "fork";
  else if (run.event === "pull_request_target") untrusted = "pull_request_target";
  return only({
    kind: "run",
    source: "actions",
    commit: run.head_sha,
    at: run.updated_at,
    run: String(run.id),
    attempt: run.run_attempt,
    workflow: event.workflow?.name || run.name,
    path: run.path,
    // A run that waits for approval is `requested` and already has a status of `completed`.
    conclusion: event.action === "completed" ? run.conclusion : undefined,
    untrusted,
    trigger: run.event,
    targets: targetsOf(bases.filter(({ repo }) => (repo?.id ?? own) === own)),
  });
}

function targetsOf(bases: readonly payloads.PullTarget[]): Target[] {
  return bases.flatMap(({ ref, sha }) => (sha ? { branch: ref, commit: sha } : []));
}

function readCheck(payload: unknown, hook: GithubHook): Reading {
  const { action, sender, check_run: check } = validate(payloads.checkRunEvent, payload, SUBJECT);
  if (check.app.slug === "github-actions") {
    return { ignored: `check \`${check.name}\` repeats a job of GitHub Actions` };
  }
  if (action !== "created" && action !== "completed") {
    return { ignored: `check \`${check.name}\` was ${action}, which is no result` };
  }
  if (!isNamed(sender.login, hook) && !isNamed(check.app.slug, hook)) {
    return unnamedSender(`check \`${check.name}\``, check.app.slug || sender.login);
  }
  return onlyCheck({
    commit: check.head_sha,
    at: check.completed_at ?? check.started_at ?? 0,
    run: `app ${check.app.id}`,
    name: check.name,
    workflow: check.app.slug || check.app.name,
    branch: check.check_suite?.head_branch ?? "",
    conclusion: check.conclusion || undefined,
    url: check.html_url,
  });
}

function readStatus(payload: unknown, hook: GithubHook): Reading {
  const { sender, ...status } = validate(payloads.statusEvent, payload, SUBJECT);
  if (status.context.toLowerCase() === STATUS_CONTEXT) {
    return { ignored: "the service's own commit status" };
  }
  if (!isNamed(sender.login, hook)) {
    return unnamedSender(`status \`${status.context}\``, sender.login);
  }
  return onlyCheck({
    commit: status.sha,
    at: status.updated_at,
    run: sender.login,
    name: status.context,
    workflow: sender.login,
    branch: status.branches.find(({ commit }) => commit.sha === status.sha)?.name ?? "",
    conclusion: status.state === "pending" ? undefined : status.state,
    url: status.target_url,
  });
}

function readPush(payload: unknown): Reading {
  const { ref, before, after, repository } = validate(payloads.pushEvent, payload, SUBJECT);
  if (!ref.startsWith(BRANCHES)) return { ignored: `\`${ref}\` is not a branch` };
  const branch = ref.slice(BRANCHES.length);
  if (after === NO_COMMIT) return { ignored: `branch \`${branch}\` was deleted` };
  return only({ kind: "push", commit: after, at: repository.pushed_at, branch, before });
}

function readPullRequest(payload: unknown): Reading {
  const request = validate(payloads.pullRequestEvent, payload, SUBJECT).pull_request;
  const { state, title, body, head, base } = request;
  const open = {
    branch: head.ref,
    // A deleted fork leaves no head repository at all.
    isFork: !head.repo || head.repo.id !== base.repo?.id,
    text: cutText(`${title}\n${body}`.trim(), MAX_PULL_REQUEST_TEXT_BYTES),
  };
  return only({
    kind: "pull-request",
    commit: request.head.sha,
    at: request.updated_at ?? 0,
    number: request.number,
    mergedInto: request.merged ? request.base.ref : undefined,
    open: state === "open" ? open : undefined,
    targets: targetsOf([request.base]),
  });
}

function readReview(payload: unknown): Reading {
  const { action, review, pull_request } = validate(payloads.reviewEvent, payload, SUBJECT);
  const by = review.user?.login ?? "";
  const dismissed = action === "dismissed" || undefined;
  if (!dismissed && (action !== "submitted" || review.state.toLowerCase() !== "approved")) {
    return { ignored: "a review that is no new approval" };
  }
  if (!dismissed && (!by || isSameName(by, pull_request.user?.login))) {
    return { ignored: "an approval by the pull request's own author, or by nobody" };
  }
  const at = review.submitted_at ?? 0;
  return only({
    kind: "review",
    commit: review.commit_id,
    at,
    id: String(review.id),
    by,
    dismissed,
  });
}

function only(fact: Fact): Reading {
  return { facts: [fact] };
}

/** Checks and statuses have no attempts: a later one of the same name takes the earlier's place. */
function onlyCheck(check: Omit<JobReport, "kind" | "source" | "attempt" | "id">): Reading {
  return only({ kind: "job", source: "check", attempt: 1, id: check.name, ...check });
}

function isNamed(sender: string, { senders }: GithubHook): boolean {
  return senders.some((named) => isSameName(named, sender));
}

function unnamedSender(what: string, sender: string): Reading {
  return { ignored: `${what} is from \`${sender}\`, who is not in the setting webhooks.senders` };
}
