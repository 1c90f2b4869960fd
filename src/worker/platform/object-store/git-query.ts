import type { ObjectReader } from "../../../core/git/reader.ts";
import type { StoredObjects } from "./stored-objects.ts";

/**
 * Work that runs inside the object store, where reading an object costs no round trip. What it
 * reads through `objects` and does not find is asked of the caller; `store` is for the rest.
 */
export type GitQuery = (objects: ObjectReader, input: never, store: StoredObjects) => unknown;

/** One subject's queries, which the Worker calls as `repo.git(THESE).NAME(input)`. */
export interface GitQueries<Queries extends Record<string, GitQuery> = Record<string, GitQuery>> {
  subject: string;
  queries: Queries;
}

export function gitQueries<Queries extends Record<string, GitQuery>>(
  subject: string,
  queries: Queries,
): GitQueries<Queries> {
  return { subject, queries };
}
