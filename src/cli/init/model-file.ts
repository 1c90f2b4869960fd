import { existsSync } from "node:fs";
import { join } from "node:path";
import { MODEL_PATHS } from "../../core/gates/model.ts";
import { Problem } from "../../core/problem.ts";
import { parseYaml } from "../../core/yaml.ts";
import type { Git } from "../git/git.ts";
import { readablePath } from "../git/sparse.ts";
import { readText } from "../input.ts";
import { warn } from "../output.ts";
import type { ManagedFile } from "./edits.ts";
import { proposeModel } from "./propose-model.ts";

export function findModelPath(root: string): string | undefined {
  return MODEL_PATHS.find((path) => existsSync(readablePath(root, path)));
}

/** The model that is there, which is the team's to edit, or else a proposal if one can be made. */
export async function modelFile(git: Git): Promise<ManagedFile | undefined> {
  const path = findModelPath(git.root);
  if (path) return { path, merge: (text) => ({ text }) };

  const files = new Set(await git.files());
  const text = proposeModel({ files, read: (source) => readSource(git.root, source) });
  return text === undefined ? undefined : { path: MODEL_PATHS[0], merge: () => ({ text }) };
}

/** JSON is YAML too. */
function readSource(root: string, path: string): unknown {
  try {
    const yaml = parseYaml(readText(join(root, path)));
    if (yaml.ok) return yaml.value;
    warn(`${path} cannot be parsed (line ${yaml.errors[0]?.line}), so no gate comes from it.`);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    warn(error.message);
  }
  return undefined;
}
