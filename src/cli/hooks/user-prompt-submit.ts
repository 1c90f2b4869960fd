import { resolve } from "node:path";
import { credentialIn } from "../../core/learnings/credentials.ts";
import { MAX_QUERY_CHARS } from "../../core/learnings/limits.ts";
import type { Git } from "../git/git.ts";
import { takeSnapshot } from "../git/snapshot.ts";
import { oneLine } from "../output.ts";
import { pathWithin } from "../paths.ts";
import { briefOnce, renewScopes } from "./briefing.ts";
import { ensureTask } from "./conversation-task.ts";
import { type HookEvent, kindOfEntry, pathWords } from "./event.ts";
import { openSession } from "./open-session.ts";
import { noteTurnStart } from "./own-edits.ts";
import type { Reply } from "./reply.ts";
import { isRepeat } from "./state.ts";

const MAX_NAME_CHARS = 200;
/** It comes with every prompt, so it is shorter than the others. */
const PROMPT_BRIEF = { limit: 10, max_chars: 3000 };

/** Gives the rows that bear on the prompt, and names the task after the first one. */
export async function userPromptSubmit(event: HookEvent): Promise<Reply> {
  const session = await openSession(event, { isQuick: true });
  const { git } = session;
  if (isRepeat(git, "user-prompt-submit", event)) return {};

  const snapshot = await takeSnapshot(git);
  const { tree } = snapshot;
  noteTurnStart(git, event, tree);
  const lines = event.prompt
    .slice(0, MAX_QUERY_CHARS)
    .trim()
    .split(/\r?\n|\r/);
  const task = withoutCredentials(lines);
  const request = { ...PROMPT_BRIEF, task, paths: pathsIn(git, event.folder, task), tree };
  const [brief] = await Promise.all([
    briefOnce(session, event, { ...request, only: "relevant" }),
    ensureTask(session, snapshot, nameFrom(lines[0] ?? "")),
    renewScopes(session),
  ]);
  return { toAgent: brief };
}

/** The name goes into the log and the receipt, from which nothing can be taken back. */
function nameFrom(line: string): string | undefined {
  if (credentialIn(line)) return undefined;
  const characters = [...oneLine(line)];
  const cut = characters.length > MAX_NAME_CHARS ? "…" : "";
  return characters.slice(0, MAX_NAME_CHARS).join("") + cut || undefined;
}

/** The text goes to the service, and perhaps on to a provider of embeddings. */
function withoutCredentials(lines: readonly string[]): string {
  const safe = lines.filter((line) => !credentialIn(line));
  // Only a private key's first line can be recognised, and the rest is one long word a line.
  return safe.filter((line) => !/^[\w+/=]{40,}$/.test(line.trim())).join("\n");
}

/** The files and folders of this checkout that a text names, from its root. */
function pathsIn(git: Git, folder: string, text: string): string[] {
  return pathWords(text).flatMap((word) => {
    const full = resolve(folder, word.replace(/^@|\.$/g, ""));
    const kind = /[./]\w|\w\//.test(word) && kindOfEntry(full);
    const path = kind && pathWithin(git.root, full);
    return path ? path + (kind === "folder" ? "/" : "") : [];
  });
}
