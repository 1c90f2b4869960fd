import { existsSync } from "node:fs";
import { BUILT_IN_GRAPHS } from "../../core/runs/built-in.ts";
import { PROJECT_GRAPHS } from "../../core/runs/policy.ts";
import { usageError } from "../exit.ts";
import { Git } from "../git/git.ts";
import { readablePath } from "../git/sparse.ts";
import { readJson } from "../input.ts";

/** A name has no slash and no `.json`, so that a stray file can never stand in for a built-in. */
export function isGraphFile(source: string): boolean {
  return source === "-" || /[/\\]|\.json$/i.test(source);
}

/** The graph in a file, a built-in one, or one of this working copy's, without the service. */
export async function readGraph(source: string): Promise<unknown> {
  if (isGraphFile(source)) return readJson(source);
  if (BUILT_IN_GRAPHS.has(source)) return BUILT_IN_GRAPHS.get(source);
  const path = readablePath((await Git.find())?.root ?? ".", `${PROJECT_GRAPHS}/${source}.json`);
  if (existsSync(path)) return readJson(path);
  throw usageError(
    `No graph named "${source}" is built in or in ${PROJECT_GRAPHS}/. For a file, give ./${source}.`,
  );
}
