// Tells a conversation that has changed files from one that only found them changed.

import { existsSync, readFileSync } from "node:fs";
import { writeJson, writeWhole } from "../write-file.ts";
import type { HookEvent } from "./event.ts";
import { placeAbove } from "./quick-git.ts";
import { type StatePlace, statePath } from "./state.ts";

interface Found {
  /** The working copy as the conversation found it. */
  tree: string;
  /** Whether its last turn ended with nothing changed, so that later changes are someone else's. */
  isIdle: boolean;
}

/** At a conversation's start, and at each prompt. Compaction comes in the middle of a turn. */
export function noteTurnStart(place: StatePlace, event: HookEvent, tree: string): void {
  const { conversation, source } = event;
  if (!conversation || source === "compact") return;
  const isIdle = read(place, event)?.isIdle ?? source !== "resume";
  if (isIdle && !existsSync(statePath(place, "edited", conversation))) {
    writeJson(statePath(place, "found", conversation), { tree, isIdle: false } satisfies Found);
  }
}

/** A subagent in the background can edit between two turns, and that edit is the conversation's. */
export function noteEdit({ conversation, folder, files }: HookEvent): void {
  const place = conversation && files.length > 0 && placeAbove(folder);
  if (!place || !files.some((file) => file.startsWith(place.root))) return;
  const path = statePath(place, "edited", conversation);
  if (!existsSync(path)) writeWhole(path, "");
}

/** At a stop. A conversation whose start was not seen may have edited anything. */
export function madeNoEdit(place: StatePlace, event: HookEvent, tree: string | undefined): boolean {
  const found = read(place, event);
  if (!found) return false;
  const isIdle = found.tree === tree;
  writeJson(statePath(place, "found", event.conversation), { ...found, isIdle } satisfies Found);
  return isIdle;
}

function read(place: StatePlace, { conversation }: HookEvent): Found | undefined {
  try {
    return JSON.parse(readFileSync(statePath(place, "found", conversation), "utf8"));
  } catch {
    return undefined;
  }
}
