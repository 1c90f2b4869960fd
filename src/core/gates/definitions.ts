import { sha256Hex } from "../digest.ts";
import { findEntry } from "../git/files.ts";
import { isWithin } from "../git/paths.ts";
import type { ObjectSource } from "../git/reader.ts";
import { MODEL_PATHS } from "./model.ts";

/** What tells CI what to run. A folder stands for everything under it. */
const CI_PATHS = [".github/workflows", ".github/actions", ".gitlab-ci.yml"];
export const CI_PATHSPECS = [".github/workflows/**", ".github/actions/**", ".gitlab-ci.yml"];

export function isCiDefinition(path: string): boolean {
  return CI_PATHS.some((root) => isWithin(path, root));
}

/** The model and the CI definitions: together, the rules that a snapshot is judged by. */
export interface Definitions {
  /** Equal for two snapshots exactly when those files are. A maintainer approves this id. */
  id: string;
  modelPath?: string;
}

/** It reads trees only, so keeping a blob back cannot hide a change. */
export function readDefinitions(objects: ObjectSource, tree: string): Definitions | undefined {
  const entries = new Map(
    [...MODEL_PATHS, ...CI_PATHS].map((path) => [path, findEntry(objects, tree, path)]),
  );
  if ([...entries.values()].includes(undefined)) return undefined;

  const modelPath = MODEL_PATHS.find((path) => entries.get(path));
  const files = [modelPath ?? "", ...CI_PATHS].map((path) => {
    const entry = entries.get(path);
    return [path, entry?.kind, entry?.id];
  });
  return { id: sha256Hex(JSON.stringify(files)), modelPath };
}

/** Equal for two commits exactly when their CI definitions are. Nothing if a tree is missing. */
export function ciDefinitionsAt(objects: ObjectSource, commit: string): string | undefined {
  const tree = objects.commit(commit)?.tree;
  const entries = CI_PATHS.map((path) => (tree ? findEntry(objects, tree, path) : undefined));
  return entries.includes(undefined) ? undefined : entries.map((entry) => entry?.id).join();
}
