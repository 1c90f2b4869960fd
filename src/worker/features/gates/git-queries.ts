import {
  type Attested,
  attestEvidence,
  attestRun,
  type RunClaim,
  type Span,
} from "../../../core/gates/attest.ts";
import { changedInputs } from "../../../core/gates/changed-inputs.ts";
import { inputHashes } from "../../../core/gates/input-hashes.ts";
import { Inputs } from "../../../core/gates/inputs.ts";
import type { Gate } from "../../../core/gates/model.ts";
import { withNewerGates } from "../../../core/gates/newer-gates.ts";
import { type ModelRead, readModel, requireModel } from "../../../core/gates/read-model.ts";
import { type Survey, type SurveyRequest, survey } from "../../../core/gates/survey.ts";
import { walkToMergeBase } from "../../../core/git/history.ts";
import { ObjectReader } from "../../../core/git/reader.ts";
import { diffsOf, type FileDiff } from "../../../core/harness/diffs.ts";
import type { ChangedBlob } from "../../../core/harness/schemas.ts";
import { gitQueries } from "../../platform/object-store/git-query.ts";
import { inSlices } from "../../platform/object-store/history.ts";
import type { StoredObjects } from "../../platform/object-store/stored-objects.ts";
import { folderMemo } from "./store/folder-memo.ts";

export interface GateInputs {
  /** Absent if the commit is. */
  tree?: string;
  model: ModelRead["status"];
  gates: { gate: Gate; inputs_hash: string }[];
}

/** A commit's gates, each with the hash that a report about that commit counts for. */
function gateInputs(
  objects: ObjectReader,
  { commit }: { commit: string },
  store: StoredObjects,
): GateInputs {
  const tree = objects.commit(commit)?.tree;
  if (!tree) return { model: "unavailable", gates: [] };
  const read = readModel(objects, tree);
  if (read.status !== "ok") return { tree, model: read.status, gates: [] };

  const hashes = inputHashes(objects, read.model, { tree }, folderMemo(store)).gates;
  const gates = read.model.gates.flatMap((gate) => {
    const inputs_hash = hashes.get(gate.id);
    return inputs_hash ? { gate, inputs_hash } : [];
  });
  return { tree, model: "ok", gates };
}

/** It only explains a status, so it makes do with the trees that happen to be held. */
function staleFiles(
  _: ObjectReader,
  { tree, runs }: { tree: string; runs: { gate: string; tree: string }[] },
  store: StoredObjects,
): string[][] {
  const held = new ObjectReader(store);
  const model = requireModel(readModel(held, tree));
  const changed = changedInputs(held, model, tree);
  return runs.map((run) => changed(Inputs.of(model).gates.get(run.gate) ?? "everything", run.tree));
}

async function surveySnapshot(
  objects: ObjectReader,
  request: SurveyRequest,
  store: StoredObjects,
): Promise<Survey> {
  const { head, tip } = request;
  // The survey cannot pause, so its one long search is made first, and it finds that remembered.
  if (head && tip) await inSlices(walkToMergeBase(objects, head, tip));
  const surveyed = survey(objects, request, folderMemo(store), store);
  if (!request.forMerge) return surveyed;
  return withNewerGates(objects, surveyed, request.standIns, folderMemo(store));
}

/** A page cannot upload, so it makes do with the files that happen to be held. */
function harnessDiffs(
  _: ObjectReader,
  { files }: { files: ChangedBlob[] },
  store: StoredObjects,
): { items: FileDiff[] } {
  return { items: diffsOf(store, files) };
}

export const gateQueries = gitQueries("gates", {
  gateInputs,
  staleFiles,
  harnessDiffs,
  survey: surveySnapshot,
  attestRun: (objects: ObjectReader, run: RunClaim, store: StoredObjects): Attested =>
    attestRun(objects, run, folderMemo(store)),
  attestEvidence: (
    objects: ObjectReader,
    evidence: Span & { covers: string[] },
    store: StoredObjects,
  ): ReturnType<typeof attestEvidence> => attestEvidence(objects, evidence, folderMemo(store)),
});
