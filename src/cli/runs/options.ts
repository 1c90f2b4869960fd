import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { SERVICE_CEILINGS } from "../../core/runs/limits.ts";
import { DEFAULT_JOBS } from "./worker.ts";

export const EXEC_HELP =
  "give each prompt to this shell command's stdin, and take its stdout as the reply";
export const MUTATIONS_HELP = "also take nodes whose tools can change files";

export const jobsOption = new Option("--jobs <n>", "how many commands to run at once")
  .argParser((text) => {
    const jobs = Number(text);
    if (Number.isInteger(jobs) && jobs >= 1 && jobs <= SERVICE_CEILINGS.maxConcurrency) return jobs;
    throw new InvalidArgumentError(`Give a number from 1 to ${SERVICE_CEILINGS.maxConcurrency}.`);
  })
  .default(DEFAULT_JOBS);

/** Gathers repeats of `KEY=VALUE`. A value that reads as JSON is taken as that, any other as text. */
export function collectPair(
  pair: string,
  earlier: Record<string, unknown> = {},
): Record<string, unknown> {
  const [, key, text = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (!key) throw new InvalidArgumentError("Give KEY=VALUE.");
  try {
    return { ...earlier, [key]: JSON.parse(text) };
  } catch {
    return { ...earlier, [key]: text };
  }
}
