// Whether the ledger may have rows for a file, answered from a list of its scopes kept on disk.

import { readFileSync, rmSync, statSync } from "node:fs";
import { relative, sep } from "node:path";
import { globBase } from "../../core/glob.ts";
import { writeJson } from "../write-file.ts";
import type { HookEvent } from "./event.ts";
import { Given } from "./given.ts";
import { placeAbove } from "./quick-git.ts";
import { type StatePlace, statePath } from "./state.ts";

/** Each prompt renews the list. In a long turn, a teammate's new scope is seen after this long. */
const FRESH_MS = 60_000;

export interface KeptScope {
  scope: string;
  rows: number;
  globs: string[];
}

/** A scope that gains a row has something to say again. */
export function scopeKey({ scope, rows }: KeptScope): string {
  return `${rows} ${scope}`;
}

export function keepScopes(place: StatePlace, scopes: KeptScope[]): void {
  writeJson(statePath(place, "scopes"), scopes);
}

export function forgetScopes(place: StatePlace): void {
  rmSync(statePath(place, "scopes"), { force: true });
}

export function keptScopes(place: StatePlace): KeptScope[] | undefined {
  try {
    const path = statePath(place, "scopes");
    const isFresh = Date.now() - statSync(path).mtimeMs < FRESH_MS;
    return isFresh ? JSON.parse(readFileSync(path, "utf8")) : undefined;
  } catch {
    return undefined;
  }
}

/** The files, from the root, that the tool has touched for the first time and that may have rows. */
export function filesToBrief(event: HookEvent): string[] {
  const place = event.conversation && event.touched.length > 0 && placeAbove(event.folder);
  if (!place) return [];
  const { files, spent } = new Given(place, event).read();
  const globs = keptScopes(place)?.flatMap((kept) => (spent.has(scopeKey(kept)) ? [] : kept.globs));
  return event.touched
    .map((file) => relative(place.root, file).replaceAll(sep, "/"))
    .filter((path) => !path.startsWith("../") && !files.has(path))
    .filter((path) => globs?.some((glob) => mayCover(glob, path)) ?? true);
}

/** By the glob's plain start and end alone, which spares the hook loading the matcher. */
function mayCover(glob: string, path: string): boolean {
  const [, head = glob, choices = ""] = /^(.*)\{([^{}]*)\}$/.exec(glob) ?? [];
  const endings = choices.split(",").map((choice) => (head + choice).split(/[*?\]}\\/]/).at(-1));
  // A scope also covers all that is under a folder that it matches.
  return path.startsWith(globBase(glob)) && endings.some((end) => `${path}/`.includes(`${end}/`));
}
