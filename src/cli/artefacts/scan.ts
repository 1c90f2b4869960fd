import { existsSync, statSync } from "node:fs";
import { relative } from "node:path";
import { type ArtefactVerdict, checkArtefact, verdictOf } from "../../core/artefacts/check.ts";
import { MAX_ARTEFACT_BYTES } from "../../core/artefacts/limits.ts";
import type { ArtefactSchema } from "../../core/artefacts/schema.ts";
import { Problem } from "../../core/problem.ts";
import { usageError } from "../exit.ts";
import { readText } from "../input.ts";
import { progress } from "../output.ts";
import { findFiles } from "./find-files.ts";
import { Project } from "./project.ts";

export interface Scanned {
  /** As the user's shell would find it. */
  file: string;
  /** From the repository's root. */
  path: string;
  verdict: ArtefactVerdict;
}

/** Checks every claimed file under the paths or, with none, in the whole repository. */
export async function scan(paths: readonly string[]): Promise<Scanned[]> {
  const scanned = new Map<string, Scanned>();
  let project: Project | undefined;
  for (const target of paths.length > 0 ? paths : [Project.rootOf(".") ?? "."]) {
    const stats = statSync(target, { throwIfNoEntry: false });
    if (!stats) throw usageError(`${target} does not exist.`);
    const root = Project.rootOf(target, ".");
    if (!project || project.root !== root) project = await Project.open(target, ".");

    for (const found of stats.isDirectory() ? await findFiles(target) : [target]) {
      const fromRoot = project.pathOf(found);
      const schema = project.catalog.claiming(fromRoot);
      if (!schema || !existsSync(found)) continue;
      const file = relative(".", found);
      const path = root === undefined ? file : fromRoot;
      progress(`Checking ${file}`);
      scanned.set(file, { file, path, verdict: checkOrExplain(file, schema) });
    }
  }
  progress("");
  return [...scanned.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** One file that cannot be read is drift like any other, and does not stop the scan. */
function checkOrExplain(file: string, schema: ArtefactSchema): ArtefactVerdict {
  try {
    return checkArtefact(readText(file, MAX_ARTEFACT_BYTES), schema);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const { message } = error;
    const hint = "Nothing in it was checked.";
    return verdictOf(schema, [{ code: "file-unreadable", path: file, message, line: 1, hint }]);
  }
}
