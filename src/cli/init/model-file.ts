import { existsSync } from "node:fs";
import { MODEL_PATHS } from "../../core/gates/model.ts";
import type { Git } from "../git/git.ts";
import { readablePath } from "../git/sparse.ts";
import type { ManagedFile } from "./edits.ts";
import { type Proposal, proposeModel } from "./propose/propose-model.ts";

function findModelPath(root: string): string | undefined {
  return MODEL_PATHS.find((path) => existsSync(readablePath(root, path)));
}

/** The model that is there, which is the team's to edit, or else a proposal if one can be made. */
export async function modelFile(git: Git): Promise<{ file?: ManagedFile; proposal?: Proposal }> {
  const path = findModelPath(git.root);
  if (path) return { file: { path, merge: (text) => ({ text }) } };

  const proposal = await proposeModel(git);
  const { text } = proposal;
  if (text === undefined) return { proposal };
  return { proposal, file: { path: MODEL_PATHS[0], merge: () => ({ text }) } };
}
