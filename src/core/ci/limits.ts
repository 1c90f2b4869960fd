import { MIB } from "../limits.ts";

/** A body is held as bytes, as text and parsed, all at once, inside a Worker's 128 MB. */
export const MAX_DELIVERY_BYTES = 10 * MIB;
/** How many of the newest commits that await their objects an upload checks. */
export const MAX_WAKEABLE_COMMITS = 2000;
/** How many of the latest commit statuses are judged again when evidence or rules change. */
export const MAX_REFRESHED_STATUSES = 20;
/** What is kept of a pull request's title and description, for its reviewer. */
export const MAX_PULL_REQUEST_TEXT_BYTES = 8192;
