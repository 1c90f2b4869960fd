// A gate that others require leaves output in the checkout, which git ignores and no hash covers.
// This note says which inputs that output was made from.

import type { Git } from "../git/git.ts";
import { readNote, writeNote } from "../git/notes.ts";

const NOTE = "built";

/** By gate, the inputs' hash of its last run in this checkout, if that run passed. */
export function readBuilt(git: Git): Record<string, string> {
  const lines = readNote(git, NOTE).split("\n");
  return Object.fromEntries(lines.filter(Boolean).map((line) => line.split(" ")));
}

/** Call it without a hash before a gate starts, since one that is cut short leaves half a build. */
export function noteBuilt(git: Git, gate: string, hash?: string): void {
  const built = Object.entries({ ...readBuilt(git), [gate]: hash });
  writeNote(git, NOTE, built.map(([id, at]) => (at ? `${id} ${at}\n` : "")).join(""));
}
