import { readFileSync, statSync } from "node:fs";
import { writeWhole } from "../write-file.ts";
import type { Git } from "./git.ts";

/** A few lines that the CLI keeps for a worktree. Empty if none were written. */
export function readNote(git: Git, name: string): string {
  const [latest] = git.statePaths(name).sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  return latest ? readFileSync(latest, "utf8") : "";
}

export function writeNote(git: Git, name: string, text: string): void {
  writeWhole(git.statePath(name), text);
}
