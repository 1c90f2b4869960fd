import type { Actor } from "../../../core/actor.ts";
import type { RepoIdentity } from "../durable-objects.ts";

export interface Caller {
  actor: Actor;
  /** The one repository that the credential belongs to. Root has none. */
  repo?: RepoIdentity;
}
