/** What a command does, as far as its words and the repository's scripts show. */
export interface Meaning {
  kind: Kind;
  /** The command less its variables and launcher: `pytest -q` for `uv run pytest -q`. */
  bare: string;
  /** What a person would call its gate. */
  name: string;
  /** The same for every form of one check, whatever its flags. */
  family: string;
  /** The paths or packages that it is narrowed to. */
  scope: string[];
  /** Whether it is a script, target or recipe of the repository's own. */
  isTask: boolean;
  /** What a task runs, where that can be read. */
  parts: Meaning[];
  /** For a part: whether the task runs it only under some condition. */
  isConditional?: boolean;
  /** For a command that runs one script in several packages. */
  across?: { script: string; filters: string[] };
}

export type Kind =
  | "check"
  | "unknown"
  | "sets-up"
  | "ships"
  | "rewrites"
  | "never-ends"
  | "compares"
  | "asks-network"
  | "measures";

export function meaningOf(bare: string, kind: Kind, more: Partial<Meaning> = {}): Meaning {
  const name = bare.split(" ")[0] ?? "";
  return { kind, bare, name, family: name, scope: [], isTask: false, parts: [], ...more };
}

/** A command and all that it runs, directly or not. */
export function everythingIn(whole: Meaning, { surely = false } = {}): Meaning[] {
  const all = new Set([whole]);
  for (const { parts } of all) {
    for (const part of parts) if (!(surely && part.isConditional)) all.add(part);
  }
  return [...all];
}

/** The programs that a command comes down to, less those that only set up. */
export function programsIn(whole: Meaning): Meaning[] {
  return everythingIn(whole).filter(({ kind, parts }) => parts.length === 0 && kind !== "sets-up");
}
