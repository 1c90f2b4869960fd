// A job's clone usually has one commit, and a harness is compared with the files of its base. These
// fetch that commit alone, and move no ref. Outside a job, fetching is left to the user.

import { tolerate } from "../../core/problem.ts";
import { readJob } from "../ci-job.ts";
import type { Git } from "./git.ts";
import { describeObjects } from "./read-objects.ts";

const FLAGS = [
  "--depth=1",
  "--no-tags",
  "--no-write-fetch-head",
  "--no-auto-gc",
  "--no-recurse-submodules",
];

const tried = new Set<string>();

/** The base that the job's event names, and that of its merge, which can be a later commit. */
export async function fetchJobBase(git: Git): Promise<void> {
  const base = readJob(process.env)?.base;
  if (!base || tried.has(base)) return;
  const parent = /^parent (\w+)$/m.exec(await git.text(["cat-file", "commit", "HEAD"]))?.[1];
  await fetchInJob(git, [base, parent ?? base]);
}

export async function fetchInJob(git: Git, commits: readonly string[]): Promise<void> {
  const wanted = [...new Set(commits)].filter((id) => !tried.has(id));
  for (const id of wanted) tried.add(id);
  if (wanted.length === 0 || !readJob(process.env)) return;
  if ((await git.text(["rev-parse", "--is-shallow-repository"])) !== "true") return;

  const held = new Set((await describeObjects(git, wanted)).map(({ id }) => id));
  const lacking = wanted.filter((id) => !held.has(id));
  if (lacking.length === 0) return;
  // A job that may not fetch is told what it lacks by the verdict.
  await git
    .bytes(["fetch", ...FLAGS, "origin", ...lacking], { env: { GIT_TERMINAL_PROMPT: "0" } })
    .catch(tolerate("git-failed"));
}
