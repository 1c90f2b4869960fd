import { bytesToHex } from "@noble/hashes/utils.js";
import { sha256Hex } from "../digest.ts";
import { inputHashes } from "../gates/input-hashes.ts";
import type { FolderMemo } from "../gates/input-trees.ts";
import type { Gate, Model } from "../gates/model.ts";
import { readModel } from "../gates/read-model.ts";
import { TreeEditor } from "../git/edit-tree.ts";
import { diffTrees, findEntry } from "../git/files.ts";
import { EMPTY_TREE } from "../git/object.ts";
import type { ObjectSource } from "../git/reader.ts";
import type { TreeEntry } from "../git/tree.ts";
import { toBytes } from "../text.ts";
import { onlyAddsTests } from "./added-tests.ts";
import { isTestPath } from "./conventions.ts";
import { candidateOf, Harness, type HarnessChange, type HarnessEdit } from "./harness.ts";
import { type HarnessFile, MAX_NAMED, type Recipe, type TrialKind } from "./schemas.ts";

/** A tree that the service has put together for a gate to be run on. */
export interface Trial {
  kind: TrialKind;
  tree: string;
  /** What a run on it is filed under. */
  hash: string;
  /** How to make the tree, if that was asked for. */
  recipe?: Recipe;
}

/** What the git objects say of one gate's harness. */
export interface HarnessSurvey {
  /** Stands for the files that differ from the base's, before and after. */
  id: string;
  /** The first of the files that differ from the base's or the task's. */
  files: HarnessFile[];
  /** The gate's own hash. */
  hash?: string;
  /** The gate's hash at the base. */
  baseHash?: string;
  /** Whether it runs tests, and all of them each time, so that two runs can be compared. */
  counts: boolean;
  crossChecks: Trial[];
  proof?: Trial;
  /** The default branch has these very files. */
  isOnTip?: boolean;
  /** Worked out only for a gate that a webhook can report. */
  onlyAddsTests?: boolean;
  /** Why none of this could be worked out. */
  unknown?: string;
}

/** A working copy that a task began with or was handed, and the base's tree at the time. */
export interface Given {
  tree: string;
  baseTree: string;
}

export interface HarnessSubject {
  tree: string;
  baseTree: string;
  model: Model;
  tipTree?: string | null;
  given?: readonly Given[];
  withRecipes?: boolean;
}

const NOT_UPLOADED = "some of the files to compare have not been uploaded";
const UNCHANGED: HarnessSurvey = { id: sha256Hex("[]"), files: [], counts: false, crossChecks: [] };

export function unknownHarness(why: string): HarnessSurvey {
  return { ...UNCHANGED, unknown: why };
}

/** Compares harnesses for the gates of one snapshot, which share its diffs and hashes. */
export class HarnessSurveyor {
  readonly #objects: TreeEditor;
  readonly #subject: HarnessSubject;
  readonly #diff;
  readonly #hashes;
  readonly #modelAt;
  readonly #baseHasTests;

  constructor(source: ObjectSource, subject: HarnessSubject, memo: FolderMemo) {
    const objects = new TreeEditor(source);
    const { model, baseTree } = subject;
    this.#objects = objects;
    this.#subject = subject;
    this.#diff = memoised((from, to) => diffTrees(objects, from, to)?.map(candidateOf));
    this.#hashes = memoised((tree) => inputHashes(objects, model, { tree }, memo).gates);
    this.#modelAt = memoised((tree) => readModel(objects, tree));
    this.#baseHasTests = memoised((folder) =>
      holdsTests(objects, findEntry(objects, baseTree, folder)?.id, ""),
    );
  }

  survey(gate: Gate): HarnessSurvey {
    const { tree, baseTree, model, given = [] } = this.#subject;
    if (baseTree === EMPTY_TREE || (tree === baseTree && given.length === 0)) return UNCHANGED;
    const baseModel = this.#modelAt(baseTree);
    if (baseModel.status === "unavailable") return unknownHarness(NOT_UPLOADED);

    const rules = baseModel.status === "ok" ? baseModel.model : model;
    const harness = new Harness(this.#objects, model, gate, { tree: baseTree, rules });
    const own = this.#changes(harness, baseTree, tree);
    const fromGiven = given.map((start) => this.#changesFromGiven(harness, start));
    const crossChecks = [
      this.#crossCheck("base", harness, this.#undoable(harness, own)),
      ...fromGiven.map((changes) => this.#crossCheck("task", harness, changes)),
    ].filter((trial) => trial !== undefined);
    const changes = uniqueBy([...fromGiven.flat(), ...own], ({ path }) => path);

    const survey: HarnessSurvey = {
      id: sha256Hex(JSON.stringify(own.map((change) => [change.path, harness.identityOf(change)]))),
      files: changes.slice(0, MAX_NAMED).map(({ path, kind, before, after }) => {
        return { path, kind, before: before?.id, after: after?.id };
      }),
      hash: this.#hashes(tree).get(gate.id),
      baseHash: this.#hashes(baseTree).get(gate.id),
      counts: !harness.route.selective,
      crossChecks: uniqueBy(crossChecks.toReversed(), ({ hash }) => hash).reverse(),
      proof: this.#proof(harness, own),
      isOnTip: own.length > 0 && own.every((change) => this.#isOnTip(change)),
      onlyAddsTests: gate.job
        ? onlyAddsTests(this.#objects, [...own, ...fromGiven.flat()])
        : undefined,
    };
    return harness.incomplete ? unknownHarness(NOT_UPLOADED) : survey;
  }

  #changes(harness: Harness, from: string, to: string): HarnessChange[] {
    const candidates = this.#diff(from, to);
    harness.incomplete ||= !candidates;
    return harness.changesIn(candidates ?? []);
  }

  /** What was given is laid over today's base, so that a rebase is not taken for the task's edit. */
  #changesFromGiven(harness: Harness, start: Given): HarnessChange[] {
    const handed = this.#changes(harness, start.baseTree, start.tree);
    if (handed.length === 0) return [];
    const edits = handed.map(({ path, after }) => ({ path, entry: after }));
    const reference = this.#objects.edit(this.#subject.baseTree, edits);
    return this.#changes(harness, reference, this.#subject.tree);
  }

  /** A project's first tests, or a gate's first script, weaken nothing and cannot be run without. */
  #undoable(harness: Harness, changes: HarnessChange[]): HarnessChange[] {
    const { route, runsTests, gate } = harness;
    if (route.absent) return [];
    const isFirst =
      runsTests &&
      changes.some(({ before }) => !before) &&
      !route.tools.has("cargo test") &&
      !this.#baseHasTests(gate.cwd ?? "");
    return isFirst ? changes.filter(({ kind, before }) => before && kind !== "part") : changes;
  }

  #crossCheck(kind: TrialKind, harness: Harness, changes: HarnessChange[]): Trial | undefined {
    if (changes.length === 0) return undefined;
    const edits = changes.map((change) => harness.undo(change));
    return this.#trial(kind, harness, this.#subject.tree, edits);
  }

  #proof(harness: Harness, changes: HarnessChange[]): Trial | undefined {
    const hasTest = changes.some(
      ({ kind, path, after }) => after && (kind === "test" || path.endsWith(".rs")),
    );
    if (!hasTest || !harness.runsTests || !harness.gate.runs) return undefined;
    const edits = changes.map((change) => harness.apply(change));
    return this.#trial("proof", harness, this.#subject.baseTree, edits);
  }

  #trial(kind: TrialKind, harness: Harness, from: string, edits: HarnessEdit[]): Trial {
    const tree = this.#objects.edit(from, edits);
    const inputsHash = this.#hashes(tree).get(harness.gate.id);
    harness.incomplete ||= !inputsHash;
    // A file that is harness and no input leaves the hash as it is, so the gate's own run would
    // pass for the trial. And a proof borrows what was built from the change, so it says nothing
    // of its tree alone.
    const others = edits.filter(({ path }) => !harness.isInput(path));
    const salt = others.map(({ path, entry }) => [path, entry?.id]);
    // A branch's own `setup` could put anything in the place, so it must not speak for others.
    const setups = this.#subject.model.gates.flatMap(({ setup }) => setup ?? []);
    const isOrdinary = kind !== "proof" && others.length + setups.length === 0;
    const hash = isOrdinary
      ? inputsHash
      : sha256Hex(JSON.stringify([inputsHash, salt, ...new Set(setups)]));
    const recipe = this.#subject.withRecipes
      ? { from, edits: edits.map((edit) => this.#withData(kind, edit)) }
      : undefined;
    return { kind, tree, hash: hash ?? "", recipe };
  }

  /** No checkout has a file that was put together here, and few have what a task was given. */
  #withData(kind: TrialKind, { path, entry, text }: HarnessEdit): Recipe["edits"][number] {
    const isKept = kind === "task" && entry && entry.kind !== "submodule";
    const data = text !== undefined ? toBytes(text) : isKept && this.#objects.blob(entry.id);
    return {
      path,
      entry: entry && { mode: entry.mode, id: entry.id },
      hex: data instanceof Uint8Array ? bytesToHex(data) : undefined,
    };
  }

  #isOnTip({ path, after }: HarnessChange): boolean {
    const { tipTree } = this.#subject;
    const entry = tipTree ? findEntry(this.#objects, tipTree, path) : undefined;
    return entry !== undefined && entry?.id === after?.id;
  }
}

/** A folder that has not been uploaded may hold some. */
function holdsTests(objects: ObjectSource, tree: string | undefined, prefix: string): boolean {
  if (!tree) return false;
  const isOrHolds = ({ name, kind, id }: TreeEntry): boolean =>
    kind === "tree" ? holdsTests(objects, id, `${prefix}${name}/`) : isTestPath(prefix + name);
  return objects.tree(tree)?.some(isOrHolds) ?? true;
}

/** Of those that share a key, the last stands. */
function uniqueBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

function memoised<Value>(work: (...args: string[]) => Value): (...args: string[]) => Value {
  const values = new Map<string, Value>();
  return (...args) => {
    const key = args.join();
    if (!values.has(key)) values.set(key, work(...args));
    return values.get(key) as Value;
  };
}
