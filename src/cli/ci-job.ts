import { readFileSync } from "node:fs";

type Env = Record<string, string | undefined>;

/** What a CI job's environment says about the change. A shallow clone may lack these commits. */
export interface CiJob {
  /** What was checked out: for a pull request, usually a merge that the forge made. */
  commit: string;
  /** The commit to credit: the pull request's head, else `commit`. */
  head: string;
  /** What the change is measured from, if the event says. */
  base?: string;
  branch?: string;
}

/** The fields that are read from the events that name a change. */
interface GithubEvent {
  before?: string;
  repository?: { default_branch?: string };
  pull_request?: { head: Side; base: Side };
}

interface Side {
  sha: string;
  ref?: string;
  /** Null once a fork has been deleted. */
  repo?: { id: number } | null;
}

export function readJob(env: Env): CiJob | undefined {
  if (env.GITHUB_ACTIONS === "true" && env.GITHUB_SHA) return githubJob(env, env.GITHUB_SHA);
  if (env.GITLAB_CI === "true" && env.CI_COMMIT_SHA) return gitlabJob(env, env.CI_COMMIT_SHA);
  return undefined;
}

/** How the forge knows this job. Outside CI it is empty. */
export function identifyJob(env: Env): { run?: string; name?: string; url?: string } {
  if (env.GITLAB_CI === "true") {
    return { run: env.CI_PIPELINE_ID, name: env.CI_JOB_NAME, url: env.CI_JOB_URL };
  }
  if (env.GITHUB_ACTIONS !== "true") return {};
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repo, GITHUB_RUN_ID: run } = env;
  const url = server && repo && run ? `${server}/${repo}/actions/runs/${run}` : undefined;
  return { run, name: env.GITHUB_JOB, url };
}

/** GitHub gives a job for a fork's pull request neither secrets nor an OIDC token. */
export function isForkJob(env: Env): boolean {
  const request = testedRequest(env, githubEvent(env));
  return request?.head.repo?.id !== request?.base.repo?.id;
}

function githubEvent({ GITHUB_EVENT_PATH: path }: Env): GithubEvent {
  return path ? JSON.parse(readFileSync(path, "utf8")) : {};
}

/** `pull_request_target` and a merged pull request name one too, but run on the base branch. */
function testedRequest(env: Env, event: GithubEvent): GithubEvent["pull_request"] {
  return env.GITHUB_REF?.startsWith("refs/pull/") ? event.pull_request : undefined;
}

function githubJob(env: Env, commit: string): CiJob {
  const event = githubEvent(env);
  const defaultBranch = event.repository?.default_branch;
  const request = testedRequest(env, event);
  if (request) {
    const { head, base: target } = request;
    const base = requestBase(target.sha, target.ref, defaultBranch);
    const branch = env.GITHUB_HEAD_REF || undefined;
    return { commit, head: head.sha, base, branch };
  }
  const branch = env.GITHUB_REF?.match(/^refs\/heads\/(.+)/)?.[1];
  // A merge queue's `base_sha` is left aside: it is the entry before this one, which may yet fail.
  const base = pushBase(event.before, branch, defaultBranch);
  return { commit, head: commit, base, branch };
}

function gitlabJob(env: Env, commit: string): CiJob {
  const branch = env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME || env.CI_COMMIT_BRANCH || undefined;
  // These two are set, and not empty, only when the job tests a merge.
  const head = env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA || commit;
  // Like a merge queue's entry, a train's car answers for those ahead of it.
  if (env.CI_MERGE_REQUEST_EVENT_TYPE === "merge_train") return { commit, head, branch };
  const target = env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA || env.CI_MERGE_REQUEST_DIFF_BASE_SHA;
  const base = target
    ? requestBase(target, env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME, env.CI_DEFAULT_BRANCH)
    : pushBase(env.CI_COMMIT_BEFORE_SHA, branch, env.CI_DEFAULT_BRANCH);
  return { commit, head, base, branch };
}

/**
 * A pull request's author picks its target. Measured from a branch of their own, a docs edit on top
 * of a failing commit or a weakened model would make a green job.
 */
function requestBase(commit: string, target?: string, defaultBranch?: string): string | undefined {
  return target && defaultBranch && target !== defaultBranch ? undefined : commit;
}

/**
 * On any other branch the change is all that the default branch lacks, not only the last push:
 * a failing commit followed by a docs edit must not look like a docs edit.
 */
function pushBase(before?: string, branch?: string, defaultBranch?: string): string | undefined {
  if (branch === undefined || branch !== defaultBranch) return undefined;
  return before && !/^0+$/.test(before) ? before : undefined;
}
