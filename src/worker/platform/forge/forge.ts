import type { CheckDetails } from "../../../core/ci/check-run.ts";
import type { CommitStatus } from "../../../core/ci/commit-status.ts";
import type { Commit } from "../../../core/git/commit.ts";
import type { GitObject } from "../../../core/git/object.ts";
import type { Item } from "../../../core/research/context.ts";

/**
 * The service that hosts one repository.
 *
 * No method retries, since only the caller knows whether anyone is waiting. Each throws a problem:
 * `forge-rate-limited` (with `retry_after`), `forge-unavailable` and `forge-not-found`, which time
 * may mend, or `forge-refused` and `forge-unusable`, which it will not.
 */
export interface Forge {
  /** A commit and its nearest ancestors. */
  history(commit: string): Promise<Commit[]>;
  /** One tree object, and the ids of the trees directly inside it. */
  folder(tree: string): Promise<{ objects: GitObject[]; subfolders: string[] }>;
  /** A tree and every tree below it, or none if that is more than the forge lists at once. */
  allFolders(tree: string): Promise<GitObject[]>;
  blob(id: string): Promise<Uint8Array>;
  mayWrite(login: string): Promise<boolean>;
  /** An issue with all of its comments, never a part of them. */
  issue(number: number): Promise<Item>;
  /** Whether it shows a status's details, as only an App's check run can. */
  readonly showsDetails: boolean;
  postStatus(
    commit: string,
    status: CommitStatus,
    details: CheckDetails,
    link?: string,
  ): Promise<void>;
}
