import type { Run } from "./run.ts";

/** Raise it when `Run` changes so that an older checkpoint needs converting, and convert it below. */
const VERSION = 1;

export function toCheckpoint(run: Run): string {
  return JSON.stringify({ version: VERSION, ...run });
}

/** The first release wrote version 1 without saying so. */
export function fromCheckpoint(text: string): Run {
  const { version = 1, ...run }: Run & { version?: number } = JSON.parse(text);
  if (version === VERSION) return run;
  throw new Error(`The run's checkpoint has version ${version}, which a later release wrote.`);
}
