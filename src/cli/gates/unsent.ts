// Runs that could not be reported when they ended. Each waits in a file, with the git objects that
// the service will ask for, since the working copy will have moved on by then.

import { readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Input } from "../../api/calls.ts";
import type { Operations } from "../../api/operations.ts";
import type { Client } from "../../client/client.ts";
import { MAX_BLOB_BYTES } from "../../core/limits.ts";
import { Problem } from "../../core/problem.ts";
import type { Git } from "../git/git.ts";
import { asLines } from "../git/read-objects.ts";
import { oneLine, warn } from "../output.ts";
import { writeWhole } from "../write-file.ts";

/** With its key, a run whose answer alone was lost is not recorded twice. */
export interface RunReport {
  body: Input<Operations["recordGateRun"]>["body"];
  idempotencyKey: string;
}

interface Unsent extends RunReport {
  /** A git pack, in base 64. */
  pack: string;
}

/** The parts of a session that this needs. */
interface Sender {
  git: Git;
  client: Client;
  speaker: string;
}

/** Whether the service gave no answer, so that the same request may work later. */
export function isOutage(error: unknown): error is Problem {
  if (!(error instanceof Problem)) return false;
  const { status, code } = error.document;
  return (status >= 500 && code !== "git-failed") || status === 429;
}

export async function keepUnsentRun(sender: Sender, report: RunReport): Promise<void> {
  const { git } = sender;
  const { before, after } = report.body;
  // `--local` leaves out what the repository has itself.
  const choice = ["--revs", "--local", "--missing=allow-any"];
  const pack = await git.bytes(
    ["pack-objects", ...choice, `--filter=blob:limit=${MAX_BLOB_BYTES + 1}`, "--stdout"],
    { scratch: true, input: asLines([before.tree, after.tree]) },
  );
  const body = { ...report.body, ran_at: new Date().toISOString() };
  const unsent: Unsent = { ...report, body, pack: pack.toString("base64") };
  const name = `${Date.now()}-${report.idempotencyKey}.json`;
  writeWhole(join(git.statePath(folderOf(sender)), name), JSON.stringify(unsent));
}

/** Reports them in the order in which they ended, for as long as the service answers. */
export async function sendUnsentRuns(sender: Sender): Promise<void> {
  const files = sender.git
    .statePaths(folderOf(sender))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((file) => file.endsWith(".json"))
    .sort((a, b) => basename(a).localeCompare(basename(b)));
  for (const file of files) {
    try {
      await send(sender, JSON.parse(readFileSync(file, "utf8")));
    } catch (error) {
      // The command itself will meet the same fault, and name it.
      if (isOutage(error)) return;
      if (error instanceof Problem && error.document.code !== "idempotency-key-reused") {
        warn(oneLine(`A gate run that was kept for later was not recorded. ${error.message}`));
      }
    }
    try {
      rmSync(file, { force: true });
    } catch {
      // In a sandbox it stays, and its key keeps it from counting twice.
    }
  }
}

async function send(sender: Sender, { pack, ...report }: Unsent): Promise<void> {
  const input = Buffer.from(pack, "base64");
  await sender.git.bytes(["index-pack", "--stdin"], { scratch: true, input });
  await sender.client.recordGateRun(report);
}

/** Another credential must not send them: a `ci` token would lend an agent's runs its trust. */
function folderOf({ speaker }: Sender): string {
  return `unsent-${speaker}`;
}
