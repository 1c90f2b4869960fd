/**
 * What is kept of a webhook delivery. Facts are only ever added to a set, and every rule over them
 * is a function of that set, so the order and repetition of deliveries cannot matter.
 */
export type Fact = JobReport | RunReport | Push | PullRequest | PullReview;

export const PROVIDERS = ["github", "gitlab"] as const;
export type Provider = (typeof PROVIDERS)[number];

/** `check` is a check run or commit status that some other CI posted to GitHub. */
export type Source = "actions" | "gitlab" | "check";

interface About {
  commit: string;
  /** The provider's clock, in milliseconds. */
  at: number;
}

/** One moment in the life of one job. */
export interface JobReport extends About {
  kind: "job";
  source: Source;
  /** The workflow run or pipeline; for a check, whoever posted it. */
  run: string;
  /** Higher in a rerun. */
  attempt: number;
  id: string;
  name: string;
  workflow: string;
  branch: string;
  /** In the provider's word; absent until the job has ended. */
  conclusion?: string;
  steps?: { name: string; conclusion: string }[];
  url?: string;
}

/** One moment in the life of a workflow run or pipeline. */
export interface RunReport extends About {
  kind: "run";
  source: Source;
  run: string;
  attempt: number;
  workflow: string;
  /** The file that defines the workflow. Two workflows may share a name, but not this. */
  path?: string;
  /** In the provider's word; absent until the attempt has ended. */
  conclusion?: string;
  /** Why nothing in this run may count. */
  untrusted?: "fork" | "pull_request_target";
  /** The event that started it, on GitHub. */
  trigger?: string;
  targets?: Target[];
  /** On GitLab, the target branch of the merge request that started it. */
  mergesInto?: string;
}

/** The branch that a pull request is to be merged into, and where that branch stood. */
export interface Target {
  branch: string;
  commit: string;
}

/** What a push has as `before` when it makes a branch, and as `after` when it deletes one. */
export const NO_COMMIT = "0".repeat(40);

export interface Push extends About {
  kind: "push";
  branch: string;
  before: string;
}

/** `commit` is its head. */
export interface PullRequest extends About {
  kind: "pull-request";
  number: number;
  /** The branch that it was merged into, once it is. */
  mergedInto?: string;
  /** While it is open. `text` is the start of its title and description. */
  open?: { branch: string; isFork: boolean; text: string };
  targets?: Target[];
}

/** An approving review of a pull request at `commit`, or its dismissal. */
export interface PullReview extends About {
  kind: "review";
  id: string;
  /** The reviewer's login. */
  by: string;
  dismissed?: true;
}

/** Facts, each with when it reached the service. */
export type ReceivedFacts = ReadonlyMap<Fact, string>;

/** A delivery, read: its facts, or why it holds none. */
export type Reading = { facts: Fact[] } | { ignored: string };

const FAILURES = new Set(["failure", "timed_out", "startup_failure", "error", "failed"]);

/** Any other word, even one that a provider adds later, neither passes nor erases a verdict. */
export function verdictOf(conclusion: string | undefined): "pass" | "fail" | undefined {
  if (conclusion === "success") return "pass";
  return conclusion !== undefined && FAILURES.has(conclusion) ? "fail" : undefined;
}
