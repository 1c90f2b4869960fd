import { type Actor, isMaintainer } from "../../../core/actor.ts";
import type { RepoIdentity } from "../durable-objects.ts";
import type { GithubUser } from "../registry/github-users.ts";

export interface Caller {
  actor: Actor;
  /** The one repository that the caller may act on. Root has none, and may act on any. */
  repo?: RepoIdentity;
  /**
   * What a session or a granted token keeps, to borrow this caller's rights for as long as they
   * last: a token's hash, or `github:` and a user's id. A CI job has none.
   */
  subject?: string;
  /** Set for a person who signed in with GitHub. */
  user?: GithubUser;
  /** Set for a person who joined by an invitation. */
  invited?: boolean;
  /** For a token that someone granted to their agent: that person's subject. */
  grantor?: string;
}

/** An agent that could make tokens could pass for several authors, and so review its own work. */
export function mayGrant({ actor, user, invited }: Caller): boolean {
  return isMaintainer(actor) || user !== undefined || invited === true;
}
