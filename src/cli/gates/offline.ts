import { lstatSync } from "node:fs";
import type { Plan } from "../../core/gates/completion.ts";
import { MODEL_PATHS } from "../../core/gates/model.ts";
import { fromRoot, planGates } from "../../core/gates/plan.ts";
import {
  describeModelError,
  expandModel,
  isPerPackage,
  type ModelError,
  type ModelRead,
  parseModel,
  requireModel,
  unreadableModel,
} from "../../core/gates/read-model.ts";
import { type Schedule, scheduleAfresh } from "../../core/gates/schedule.ts";
import { type TakenPath, takePaths } from "../../core/harness/changed-paths.ts";
import { MAX_BLOB_BYTES } from "../../core/limits.ts";
import { plural } from "../../core/text.ts";
import { baseOf, changedPaths } from "../git/changed-paths.ts";
import { Git } from "../git/git.ts";
import { askCheckout } from "../git/read-objects.ts";
import { takeSnapshot } from "../git/snapshot.ts";
import { readablePath } from "../git/sparse.ts";
import { readText } from "../input.ts";
import { oneLine } from "../output.ts";

export interface Validation {
  ok: boolean;
  model: string;
  gates: number;
  errors: ModelError[];
  findings: string[];
}

export async function validateModel(file: string | undefined): Promise<Validation> {
  const git = await Git.find();
  const read = file === undefined ? await readOwnModel(git) : parse(file, file);
  if (read.status === "broken") {
    return { ok: false, model: read.path, gates: 0, errors: read.errors, findings: [] };
  }
  const { path, gates, findings } = requireModel(read);
  return { ok: true, model: path, gates: gates.length, errors: [], findings };
}

export function renderValidation({ ok, model, gates, errors, findings }: Validation): string[] {
  if (!ok) return errors.map((error) => oneLine(describeModelError(model, error)));
  return [`${model} is valid, with ${plural(gates, "gate")}.`, ...findings];
}

export interface PlanOptions {
  base?: string;
  changed?: string[];
  onDemand?: boolean;
}

/** The plan, and how each changed path was taken. */
export async function explainPlan(options: PlanOptions): Promise<Plan & { paths: TakenPath[] }> {
  const git = await Git.open();
  const [plan, model, snapshot] = await Promise.all([
    planOffline(options),
    readOwnModel(git),
    takeSnapshot(git),
  ]);
  const from = (await baseOf(git, snapshot.head, options.base)) ?? snapshot.tree;
  const trees = { base: await git.text(["rev-parse", `${from}^{tree}`]), tree: snapshot.tree };
  const paths = await askCheckout(git, (objects) =>
    takePaths(objects, requireModel(model), plan, trees),
  );
  return { ...plan, paths };
}

async function planOffline({ base, changed, onDemand }: PlanOptions): Promise<Plan> {
  const git = await Git.open();
  const model = requireModel(await readOwnModel(git));
  return planGates(
    model,
    changed?.map(fromRoot) ?? (await changedPaths(git, await takeSnapshot(git), base)),
    onDemand,
  );
}

/** What to run when the service cannot say what has passed already: all that the change plans. */
export async function scheduleOffline(
  git: Git,
  named: readonly string[],
  options: PlanOptions,
): Promise<Schedule> {
  const { selected } = await planOffline(options);
  return scheduleAfresh(requireModel(await readOwnModel(git)), named, Object.keys(selected));
}

export function readOwnModel(git: Git | undefined): Promise<ModelRead> {
  return withPackages(git, readModelFile(git?.root ?? "."));
}

/** With a gate for each of the working copy's packages, where the model has `each: package`. */
export async function withPackages(git: Git | undefined, read: ModelRead): Promise<ModelRead> {
  if (!git || !isPerPackage(read)) return read;
  const { tree } = await takeSnapshot(git);
  return askCheckout(git, (objects) => expandModel(objects, tree, read.model));
}

export function readModelFile(root: string): ModelRead {
  for (const path of MODEL_PATHS) {
    const file = readablePath(root, path);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats) continue;
    if (stats.isFile()) return parse(file, path);
    return unreadableModel(path, stats.isSymbolicLink() ? "symlink" : "not-a-file");
  }
  return { status: "absent" };
}

function parse(file: string, path: string): ModelRead {
  return parseModel(readText(file, MAX_BLOB_BYTES), { id: "", path });
}
