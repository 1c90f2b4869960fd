import type { ObjectSource } from "../git/reader.ts";
import { reviewContent } from "../reviews/content.ts";
import type { JudgedGate } from "./completion.ts";
import { inputHashes } from "./input-hashes.ts";
import type { FolderMemo } from "./input-trees.ts";
import { byId, type Gate, type Model } from "./model.ts";
import { include, planGates } from "./plan.ts";
import { type ModelRead, modelOrNone, readModel } from "./read-model.ts";
import { lastTested, type StandIns, standInHashes } from "./stand-in.ts";
import { isUnverified } from "./status.ts";
import type { Survey } from "./survey.ts";

const NEWER = "the default branch has come to need it since this branch left";

/**
 * Adds the gates that the default branch's model needs of this change, and its base's did not. The
 * merge will be under that model, so an old branch must not be a way round it. They are hashed
 * under that model too.
 */
export function withNewerGates(
  objects: ObjectSource,
  survey: Survey,
  standIns: StandIns,
  memo: FolderMemo,
): Survey {
  const { tree, tip, base, rules, plan, model: own } = survey;
  if (!tree || !tip || !base || survey.landed || own.status !== "ok") return survey;
  if (rules.tip && [rules.own?.id, rules.base?.id].includes(rules.tip.id)) return survey;
  const tipRead = modelAt(objects, tip);
  if (tipRead.status === "unavailable") return { ...survey, newerGates: "unknown" };

  const model = modelOrNone(tipRead);
  const changed = survey.unknownChange ? undefined : plan.changed;
  const known = [own.model, modelOrNone(modelAt(objects, base))].map((older) =>
    plannedGates(older, changed),
  );
  const newer = [...plannedGates(model, changed).values()].filter(
    (gate) => !known.some((gates) => doesTheSame(gate, gates.get(gate.id))),
  );
  if (newer.length === 0) return survey;

  const hashes = inputHashes(objects, model, { tree }, memo).gates;
  // A pull request's job checks out a merge, which has these gates if it was made late enough.
  const tested = lastTested(objects, standIns, survey);
  const tipTree = objects.commit(tip)?.tree;
  const merged =
    tested && modelOrNone(modelAt(objects, tested.standIn)).id === model.id
      ? standInHashes(objects, tested, { tree, model, hashes, tipTree }, memo)
      : new Map<string, string>();

  const ids = newer.map(({ id }) => id);
  const replaced = (mine: Map<string, string>, theirs: Map<string, string>): Map<string, string> =>
    new Map([
      ...[...mine].filter(([id]) => !ids.includes(id)),
      ...[...theirs].filter(([id]) => ids.includes(id)),
    ]);
  const content = survey.reviewContent;
  const underTip = reviewContent(objects, model, { tree, own: content?.baseTree });
  const gates = [...byId([...own.model.gates, ...newer]).values()];
  return {
    ...survey,
    newerGates: ids,
    model: { ...own, model: { ...own.model, gates } },
    plan: include(plan, ids, NEWER),
    hashes: { ...survey.hashes, gates: replaced(survey.hashes.gates, hashes) },
    reviewContent: content && {
      ...content,
      gates: replaced(content.gates, underTip?.gates ?? new Map()),
    },
    standInHashes: replaced(survey.standInHashes, merged),
  };
}

/** The branch's own model cannot run such a gate, so it has to take in the default branch. */
export function explainNewer(gate: JudgedGate, { newerGates, tip }: Survey): JudgedGate {
  const isNewer = Array.isArray(newerGates) && newerGates.includes(gate.id);
  if (!isNewer || !isUnverified(gate.status)) return gate;
  const remediation = `git fetch && git merge ${tip?.slice(0, 12)} && git push`;
  return { ...gate, reason: `${NEWER}; ${gate.reason}`, remediation };
}

function modelAt(objects: ObjectSource, commit: string): ModelRead {
  const tree = objects.commit(commit)?.tree;
  return tree ? readModel(objects, tree) : { status: "unavailable" };
}

function plannedGates(model: Model, changed: string[] | undefined): Map<string, Gate> {
  const { selected } = planGates(model, changed);
  return byId(model.gates.filter(({ id }) => Object.hasOwn(selected, id)));
}

/** Whether a run of one would be a run of the other. */
function doesTheSame(gate: Gate, other: Gate | undefined): boolean {
  const work = ({ runs, cwd, env, check, job, workflow, step, legs }: Gate): string =>
    JSON.stringify([runs, cwd, env, check, job, workflow, step, legs]);
  return other !== undefined && work(gate) === work(other);
}
