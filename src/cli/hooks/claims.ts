import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { BUILT_IN_SCHEMAS, OWN_SCHEMAS_FOLDER } from "../../core/artefacts/catalog.ts";
import type { ArtefactSchema } from "../../core/artefacts/schema.ts";
import { globBase } from "../../core/glob.ts";
import { readablePath } from "../git/sparse.ts";
import { writeJson } from "../write-file.ts";
import { rootAbove, stateFolderOf } from "./quick-git.ts";

/** The paths that a repository's schemas claim, kept since parsing its own costs a Node start. */
interface Claims {
  stamp: string;
  globs: string[];
}

/** False only if it is certain, without a parser or a git process, that no schema claims the file. */
export function mayBeArtefact(file: string): boolean {
  const root = rootAbove(dirname(file));
  const own = root && keptGlobs(root);
  if (!own) return true;
  const path = relative(root, file).replaceAll(sep, "/");
  return [...globsOf(BUILT_IN_SCHEMAS), ...own].some((glob) => mayMatch(glob, path));
}

/** By the glob's plain start and end alone, which spares the hook loading the matcher. */
export function mayMatch(glob: string, path: string): boolean {
  const ending = glob.split(/[*?\]}\\/]/).at(-1) ?? "";
  return path.startsWith(globBase(glob)) && path.endsWith(ending);
}

/** Changes whenever the repository's own schemas do. Empty if it has none. */
export function stampOf(root: string): string {
  const folder = readablePath(root, OWN_SCHEMAS_FOLDER);
  const stamps = (existsSync(folder) ? readdirSync(folder) : []).map((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return `${name} ${stats?.size} ${stats?.ctimeMs}`;
  });
  return stamps.join("\n");
}

/** `stamp` must be from before the schemas were read. */
export function keepClaims(root: string, stamp: string, schemas: readonly ArtefactSchema[]): void {
  try {
    writeJson(claimsPath(root), { stamp, globs: globsOf(schemas) } satisfies Claims);
  } catch {
    // With nowhere to keep them, the hook is only slower.
  }
}

function keptGlobs(root: string): string[] | undefined {
  try {
    const stamp = stampOf(root);
    if (stamp === "") return [];
    const claims: Claims = JSON.parse(readFileSync(claimsPath(root), "utf8"));
    return claims.stamp === stamp ? claims.globs : undefined;
  } catch {
    return undefined;
  }
}

function globsOf(schemas: readonly ArtefactSchema[]): string[] {
  return schemas.flatMap(({ files }) => files ?? []);
}

function claimsPath(root: string): string {
  return join(stateFolderOf(root), "claims.json");
}
