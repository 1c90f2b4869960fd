import type { ObjectReader } from "../../../core/git/reader.ts";
import type { StoredObjects } from "./stored-objects.ts";

/**
 * Work that runs inside the object store, where reading an object costs no round trip. What it
 * reads through `objects` and does not find is asked of the caller; `store` is for the rest.
 */
export type Question = (objects: ObjectReader, input: never, store: StoredObjects) => unknown;

export type Questions = Record<string, Question>;
