// Chooses the base that a snapshot's harness is held to, and compares each planned gate's with it.

import { diffTrees } from "../git/files.ts";
import { mergeBase } from "../git/history.ts";
import type { ObjectSource } from "../git/reader.ts";
import { isTestPath } from "../harness/conventions.ts";
import {
  type Given,
  type HarnessSurvey,
  HarnessSurveyor,
  unknownHarness,
} from "../harness/survey.ts";
import type { Plan } from "./completion.ts";
import type { FolderMemo } from "./input-trees.ts";
import { byId, type Gate } from "./model.ts";
import { type ModelRead, modelOrNone, readModel } from "./read-model.ts";
import { lastTested, type StandIns } from "./stand-in.ts";

export interface HarnessRequest {
  standIns: StandIns;
  /** The base of the CI event, from a `ci` credential only. */
  jobBase?: string;
  given?: Given[];
  /** `contents` asks for the changed files, to show or keep; `recipes` says how to make each trial. */
  harnessDetail?: "contents" | "recipes";
}

/** What the rest of the survey has found. */
interface Surveyed {
  tree?: string;
  head?: string;
  tip?: string;
  fork?: string | null;
  base?: string;
  landed: boolean;
  narrowed: boolean;
  unknownChange?: string;
  model: ModelRead;
  plan: Plan;
  standInHashes: Map<string, string>;
}

export interface Harnesses {
  /** The commit that they are compared with, and its tree. */
  base?: string;
  baseTree?: string;
  /** By planned gate: this snapshot's, and then that of the merge that CI tested in its place. */
  gates: Map<string, [HarnessSurvey, ...HarnessSurvey[]]>;
}

export function surveyHarnesses(
  objects: ObjectSource,
  survey: Surveyed,
  request: HarnessRequest,
  memo: FolderMemo,
): Harnesses {
  const { tree, tip, plan } = survey;
  const model = modelOrNone(survey.model);
  const planned = model.gates.filter(
    ({ id, check, onDemand }) => !check && !onDemand && Object.hasOwn(plan.selected, id),
  );
  if (!tree || planned.length === 0) return { gates: new Map() };

  const tipTree = tip && objects.commit(tip)?.tree;
  const base = baseOf(objects, survey, request);
  // With no base, a harness can still be seen to be the default branch's, or else HEAD's.
  const reference = base ?? tip ?? survey.head;
  const baseTree = reference ? objects.commit(reference)?.tree : tree;
  const subject = { tree, model, tipTree, given: request.given };
  const withRecipes = request.harnessDetail === "recipes";
  const surveyor =
    baseTree && new HarnessSurveyor(objects, { ...subject, baseTree, withRecipes }, memo);
  const ofMerge = mergeSurveyor(objects, survey, request, memo);

  function own(gate: Gate): HarnessSurvey {
    if (!surveyor) return unknownHarness("the base has not been uploaded");
    const found = surveyor.survey(gate);
    const isAdrift = !base && tip && found.files.length > 0;
    return isAdrift ? unknownHarness(survey.unknownChange ?? "the base is not known") : found;
  }
  const gates: Harnesses["gates"] = new Map(
    planned.map((gate) => [gate.id, [own(gate), ...ofMerge(gate)]]),
  );
  if (request.harnessDetail === "contents") {
    for (const [{ files }] of gates.values()) {
      for (const id of files.flatMap(({ before, after }) => [before, after]))
        if (id) objects.blob(id);
    }
  }
  return { base: reference, baseTree, gates };
}

/**
 * A job and the commit status must choose alike, or the job's cross-check would be of another tree
 * than the one that the status looks for. An event's own base can lag behind its merge's.
 */
function baseOf(
  objects: ObjectSource,
  { head, fork, landed, base, tip, narrowed }: Surveyed,
  { standIns, jobBase }: HarnessRequest,
): string | undefined {
  const [target, source] = (head && jobBase && objects.commit(head)?.parents) || [];
  if (head && source && standIns.get(head) === source) return target;
  if (fork && !landed) return fork;
  return narrowed && tip && !landed ? undefined : base;
}

function mergeSurveyor(
  objects: ObjectSource,
  survey: Surveyed,
  { standIns }: HarnessRequest,
  memo: FolderMemo,
): (gate: Gate) => HarnessSurvey[] {
  const { tip, standInHashes, landed } = survey;
  const merge = standInHashes.size > 0 && !landed && lastTested(objects, standIns, survey)?.standIn;
  const fork = merge && tip && mergeBase(objects, merge, tip);
  const [tree, baseTree] = [merge, fork].map((id) => id && objects.commit(id)?.tree);
  if (!tree || !baseTree) return () => [];

  const model = modelOrNone(readModel(objects, tree));
  const gates = byId(model.gates);
  const surveyor = new HarnessSurveyor(objects, { tree, baseTree, model }, memo);
  return ({ id }) => {
    const gate = standInHashes.has(id) && gates.get(id);
    const found = gate && surveyor.survey(gate);
    return found && !found.unknown ? [found] : [];
  };
}

/** Deleting the tests that a task was given leaves no difference from the base, and is a change. */
export function withGivenTests(
  objects: ObjectSource,
  changed: string[] | undefined,
  given: readonly Given[] = [],
): string[] | undefined {
  const handed = given.flatMap(({ tree, baseTree }) => diffTrees(objects, baseTree, tree) ?? []);
  return changed && [...changed, ...handed.map(({ path }) => path).filter(isTestPath)];
}
