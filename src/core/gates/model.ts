import type { Workspace } from "../workspaces/workspace.ts";
import type { CheckName } from "./checks.ts";

export const MAX_GATES = 500;
/** Once each `each: package` gate has become one for every package. */
export const MAX_EXPANDED_GATES = 5000;
export const MAX_ID_LENGTH = 100;
export const MAX_OBLIGATIONS = 100;
export const MAX_MODEL_PATTERNS = 5000;
export const MAX_COMMAND_LENGTH = 8192;
export const MAX_JOBS = 256;
export const DEFAULT_TIMEOUT_SECONDS = 30 * 60;

/** Where a model may be, in order of precedence. */
export const MODEL_PATHS = [".proofhouse/gates.yaml", ".ai/repo/ci/gates.yaml"] as const;

export const TRUSTS = ["local", "ci"] as const;
export type Trust = (typeof TRUSTS)[number];

/** Globs that add to the files that conventions take for a harness, and that take files out. */
export interface HarnessPaths {
  paths?: string[];
  except?: string[];
}

export interface Gate {
  id: string;
  summary?: string;
  /** The command. Without one, only a webhook or the service's own `check` can settle the gate. */
  runs?: string;
  /** As written, it stands for one gate per package. `readModel` puts those in its place. */
  each?: "package";
  /** For one of those: the written gate's id, and the package's name. */
  package?: {
    gate: string;
    name: string;
    /** Only the base has this gate: the package has lost its script, or left the workspace. */
    dropped?: boolean;
  };
  /** The folder that the command runs in, if it is not the repository's root. */
  cwd?: string;
  /** Variables that the command is given, in the order of their names. */
  env?: Record<string, string>;
  timeoutSeconds?: number;
  /** Globs for the test reports that the command writes. */
  reports?: string[];
  /** Whether a test runner that runs no test may pass. */
  allowEmpty?: true;
  harness?: HarnessPaths;
  /** A command that prepares the place of a cross-check, which then borrows nothing. */
  setup?: string;
  check?: CheckName;
  job?: string;
  workflow?: string;
  step?: string;
  legs?: number;
  always: boolean;
  onDemand: boolean;
  implies: string[];
  requires: string[];
  /** The least trust that a pass needs. */
  trust: Trust;
  maxAgeSeconds?: number;
}

export interface PathClass {
  id: string;
  paths: string[];
  /** Exact paths that the globs would otherwise cover. */
  except: string[];
  gates: string[] | "full";
}

export interface ModelObligation {
  id: string;
  title?: string;
  inputs?: string[];
}

export interface Model {
  /** The id of the blob that it was read from. */
  id: string;
  path: string;
  gates: Gate[];
  /** With `each: package`: the snapshot's packages, and the gates as the file has them. */
  workspace?: { packages: Workspace; written: Gate[] };
  /** By gate, the line of its `each`, for the errors that only the workspace can show. */
  eachLines?: Record<string, number>;
  /** How many gates may run at once. */
  jobs?: number;
  /** Whether the stop hook asks for a lesson once a failing gate passes. It does unless told. */
  askForLessons?: boolean;
  harness?: HarnessPaths;
  classes: PathClass[];
  obligations: ModelObligation[];
  /** Keys that were accepted and have no effect. */
  findings: string[];
}

/** What a snapshot without a usable model is read with: its obligations still have inputs. */
export const NO_MODEL: Model = {
  id: "",
  path: MODEL_PATHS[0],
  gates: [],
  classes: [],
  obligations: [],
  findings: [],
};

/** Every id that `starts` lead to, themselves included. */
export function reachable(
  starts: Iterable<string>,
  next: (id: string) => readonly string[],
): Set<string> {
  const reached = new Set(starts);
  // A set's iterator also visits what is added while it runs.
  for (const id of reached) {
    for (const other of next(id)) reached.add(other);
  }
  return reached;
}

export function byId<T extends { id: string }>(items: readonly T[]): Map<string, T> {
  return new Map(items.map((item) => [item.id, item]));
}
