import { checkChangedArtefacts } from "../artefacts/gate.ts";
import { mergeBase } from "../git/history.ts";
import type { ObjectSource } from "../git/reader.ts";
import { addedSuppressions } from "../harness/suppressions.ts";
import { type ReviewContent, reviewContent } from "../reviews/content.ts";
import { findBaseline, type Lineage } from "./baseline.ts";
import {
  callersChange,
  changedSinceStart,
  changeSince,
  leavesOut,
  realSubmodules,
} from "./change.ts";
import type { CheckOutcomes } from "./checks.ts";
import type { Plan } from "./completion.ts";
import { withDroppedGates } from "./dropped-gates.ts";
import { type InputHashes, inputHashes } from "./input-hashes.ts";
import type { FolderMemo } from "./input-trees.ts";
import { Inputs, isMember } from "./inputs.ts";
import type { Model } from "./model.ts";
import { obligationsOf } from "./obligation-kinds.ts";
import { planGates } from "./plan.ts";
import { type ModelRead, modelOrNone, readModel } from "./read-model.ts";
import { compareRules, type Rules } from "./rule-change.ts";
import { lastTested, standInHashes } from "./stand-in.ts";
import {
  type Harnesses,
  type HarnessRequest,
  surveyHarnesses,
  withGivenTests,
} from "./survey-harnesses.ts";

const MAX_SAMPLED_PATHS = 100;

/** The first of what may be a quarter of a million paths. */
export interface Sample {
  paths: string[];
  count: number;
}

export interface SurveyRequest extends Omit<Lineage, "committed">, HarnessRequest {
  /** Without one, the tree of `head`. */
  tree?: string;
  dirty_submodules?: string[];
  /** The caller's own account of the change. */
  changed?: string[];
  base?: string;
  onDemand?: boolean;
  /** For the commit status, which also waits for the gates that the default branch has gained. */
  forMerge?: boolean;
  /** Whether the task has a scope, so that its own part of the change has to be told apart. */
  hasScope?: boolean;
  /** Whether to ask for the files that only inform a verdict. A reader could not upload them. */
  wantsExtras?: boolean;
}

/** All that a verdict needs to know from git objects. */
export interface Survey {
  tree?: string;
  head?: string;
  /** Whether the snapshot is exactly HEAD; `undefined` if HEAD could not be read. */
  committed?: boolean;
  tip?: string;
  /** HEAD's merge base with the trusted tip. */
  fork?: string | null;
  /** Whether the snapshot is exactly a commit that the default branch holds. */
  landed: boolean;
  /** Whether that commit is judged for itself, and so answers for all that CI fails in it. */
  asLandedCommit: boolean;
  model: ModelRead;
  rules: Rules;
  base?: string;
  /** Why the change is not known, if it is not. */
  unknownChange?: string;
  /** Whether the caller's `changed` or `base` leaves out part of the service's own change. */
  narrowed: boolean;
  plan: Plan;
  /** The planned gates that come from the default branch's model; `unknown` if that is unread. */
  newerGates?: string[] | "unknown";
  /** What a task with a scope changed, if that is not the plan's change. */
  changedByTask?: string[];
  harnesses: Harnesses;
  /** Where the change adds a comment that silences a checker. */
  suppressions: string[];
  hashes: InputHashes;
  standInHashes: Map<string, string>;
  pathspecs: Map<string, string[]>;
  /** For each obligation, the changed paths that imply it. */
  implied: Map<string, Sample>;
  checks: CheckOutcomes<"snapshot">;
  /** What a review of the change is filed under, if the change is known. */
  reviewContent?: ReviewContent;
}

/** `held` has the same objects, and asks for none that it lacks. */
export function survey(
  objects: ObjectSource,
  request: SurveyRequest,
  memo: FolderMemo,
  held = objects,
): Survey {
  const extras = request.wantsExtras ? objects : held;
  const { head, tip } = request;
  const headTree = head ? objects.commit(head)?.tree : undefined;
  const tipTree = tip ? objects.commit(tip)?.tree : null;
  const tree = request.tree ?? headTree;
  const dirty = tree ? realSubmodules(objects, tree, request.dirty_submodules ?? []) : [];
  const committed = head && !headTree ? undefined : !!head && headTree === tree && !dirty.length;

  const fork = head && tip ? mergeBase(objects, head, tip) : undefined;
  const landed = committed === true && fork === head;
  const baseline = findBaseline(objects, { ...request, committed: committed === true }, fork);
  const own = changeSince(objects, baseline, { tree, dirty });
  const change = callersChange(objects, request, { tree, dirty }) ?? own;
  // With no base, the default branch's rules are the ones to meet; with neither, those of HEAD.
  const baseTree = baseline.base?.tree ?? (tipTree === null ? (headTree ?? tree) : tipTree);

  const written: ModelRead = tree ? readModel(objects, tree) : { status: "unavailable" };
  const accepted = landed ? tree : baseTree;
  const start = !landed && request.task?.head ? objects.commit(request.task.head)?.tree : undefined;
  const whole = tree ? withDroppedGates(objects, written, { tree, base: accepted }) : undefined;
  const read = whole ?? written;
  const model = modelOrNone(read);
  const plan = planGates(
    model,
    withGivenTests(objects, change.paths, request.given),
    request.onDemand,
  );
  const hashes: InputHashes = tree
    ? inputHashes(objects, model, { tree, dirty_submodules: dirty }, memo)
    : { gates: new Map(), obligations: new Map() };
  const tested = lastTested(objects, request.standIns, { head, fork });

  const surveyed: Omit<Survey, "harnesses"> = {
    tree,
    head,
    committed,
    tip,
    fork,
    landed,
    asLandedCommit: landed && request.asCommit === true,
    plan,
    changedByTask:
      request.hasScope && !request.changed
        ? changedSinceStart(objects, request.task?.head, change, { tree, dirty })
        : undefined,
    hashes,
    model: read,
    rules:
      tree && whole
        ? compareRules(objects, tree, read, { base: accepted, tip: tipTree, start })
        : { standing: "unknown", changes: [], files: [] },
    base: change.base,
    unknownChange: change.why,
    narrowed: leavesOut(change, own),
    suppressions: model.gates.length > 0 ? addedSuppressions(extras, own.files ?? []) : [],
    standInHashes:
      tree && tested
        ? standInHashes(objects, tested, { tree, model, hashes: hashes.gates, tipTree }, memo)
        : new Map(),
    pathspecs: Inputs.of(model).pathspecs,
    implied: impliedObligations(model, plan.changed),
    reviewContent: reviewContent(objects, model, {
      tree,
      own: baseline.base?.tree,
      given: request.base && objects.commit(request.base)?.tree,
    }),
    checks: {
      artefacts:
        tree && plansArtefacts(model, plan)
          ? checkChangedArtefacts(objects, { tree, baseTree, changed: change.paths })
          : undefined,
    },
  };
  // Whoever approves changed rules is shown their diff.
  for (const id of surveyed.rules.files.flatMap(({ before, after }) => [before, after])) {
    if (id) extras.blob(id);
  }
  return { ...surveyed, harnesses: surveyHarnesses(objects, surveyed, request, memo) };
}

function plansArtefacts({ gates }: Model, { selected }: Plan): boolean {
  return gates.some(({ id, check }) => check === "artefacts" && Object.hasOwn(selected, id));
}

function impliedObligations(model: Model, changed: readonly string[]): Map<string, Sample> {
  const inputs = Inputs.of(model);
  const memberships = changed.map((path) => inputs.membership(path));
  const withInputs = obligationsOf(model).filter((obligation) => obligation.inputs.length > 0);
  return new Map(
    withInputs.map(({ id }) => {
      const selection = inputs.obligations.get(id) ?? "everything";
      return [id, sample(changed.filter((_, at) => isMember(selection, memberships[at] ?? "")))];
    }),
  );
}

function sample(paths: readonly string[]): Sample {
  return { paths: paths.slice(0, MAX_SAMPLED_PATHS), count: paths.length };
}
