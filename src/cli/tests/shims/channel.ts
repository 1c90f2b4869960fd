// How the CLI and the shims that it loads into test runners speak to each other. The shims run in
// the user's own processes, so they import next to nothing.

import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Found } from "../found.ts";

/** The variable that holds a `Channel`, until a runner takes it. */
export const CAPTURE = "PROOFHOUSE_CAPTURE";
/** The variable that names a run's file to the reporter of `node --test`. */
export const RUN_FILE = "PROOFHOUSE_RUN_FILE";

export interface Channel {
  folder: string;
  /** What was put at the start of each variable. */
  added: Record<string, string>;
}

/** One start of one runner. It has no `found` until the runner has ended well enough to say. */
export interface RunFile {
  runner: string;
  found?: Found;
}

/** Nothing inside a test: a runner that a test starts may be meant to fail. */
export function openChannel(): Channel | undefined {
  const { [CAPTURE]: channel, PYTEST_CURRENT_TEST } = process.env;
  return channel && !PYTEST_CURRENT_TEST ? JSON.parse(channel) : undefined;
}

/** Gives this process's children the environment that they would have had without capture. */
export function leaveChannel({ added }: Channel, keep?: string): void {
  delete process.env[CAPTURE];
  delete process.env.PROOFHOUSE_NODE;
  for (const [name, text] of Object.entries(added)) if (name !== keep) removeFrom(name, text);
}

export function removeFrom(variable: string, text: string): void {
  const rest = process.env[variable]?.replace(text, "").replace(text.trim(), "");
  if (rest) process.env[variable] = rest;
  else delete process.env[variable];
}

/** Says that a runner has started, and gives the file for its results. */
export function startRun({ folder }: Channel, runner: string): string {
  const file = join(folder, `${Date.now()}-${process.pid}.json`);
  writeRun(file, { runner });
  return file;
}

export function writeRun(file: string, run: RunFile): void {
  try {
    writeFileSync(`${file}.part`, JSON.stringify(run));
    renameSync(`${file}.part`, file);
  } catch {
    // A sandbox may forbid it, or the gate be long over. The runner's result must stand.
  }
}
