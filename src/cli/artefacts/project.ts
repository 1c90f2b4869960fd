import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { Catalog, OWN_SCHEMAS_FOLDER, schemaFileNames } from "../../core/artefacts/catalog.ts";
import type { ArtefactSchema } from "../../core/artefacts/schema.ts";
import { readablePath } from "../git/sparse.ts";
import { readText } from "../input.ts";
import { pathWithin } from "../paths.ts";

/**
 * The schemas in force around a folder. It starts no git process, and loads no parser unless the
 * repository has schemas of its own, so a hook can afford it on every edit.
 */
export class Project {
  /** Absent outside any repository. */
  readonly root: string | undefined;
  readonly catalog: Catalog;

  private constructor(root: string | undefined, catalog: Catalog) {
    this.root = root;
    this.catalog = catalog;
  }

  /** The repository that holds the first of these paths that is in one. */
  static rootOf(...paths: string[]): string | undefined {
    return paths.map(findRoot).find(Boolean);
  }

  static async open(...paths: string[]): Promise<Project> {
    const root = Project.rootOf(...paths);
    return new Project(root, new Catalog(root ? await readOwnSchemas(root) : []));
  }

  /** A path from the root with forward slashes or, for a file outside it, the absolute path. */
  pathOf(file: string): string {
    return (this.root && pathWithin(this.root, file)) ?? resolve(file).replaceAll(sep, "/");
  }

  claiming(file: string): ArtefactSchema | undefined {
    return this.catalog.claiming(this.pathOf(file));
  }

  /** What `--schema` means: a name, or the path of a schema file. */
  async schema(nameOrFile: string): Promise<ArtefactSchema> {
    const isFile = /\.(json|ya?ml|[cm]?js)$/i.test(nameOrFile) && !this.catalog.find(nameOrFile);
    if (!isFile) return this.catalog.named(nameOrFile);
    const { parseSchemaFile } = await import("../../core/artefacts/own-schemas.ts");
    return parseSchemaFile({ path: nameOrFile, text: readText(nameOrFile) });
  }
}

function findRoot(path: string): string | undefined {
  const folders = [resolve(path)];
  for (let up = dirname(resolve(path)); up !== folders.at(-1); up = dirname(up)) folders.push(up);
  const holding = (name: string): string | undefined =>
    folders.find((folder) => existsSync(join(folder, name)));
  return holding(".git") ?? holding(OWN_SCHEMAS_FOLDER);
}

async function readOwnSchemas(root: string): Promise<ArtefactSchema[]> {
  const folder = readablePath(root, OWN_SCHEMAS_FOLDER);
  const names = existsSync(folder) ? schemaFileNames(readdirSync(folder)) : [];
  if (names.length === 0) return [];
  const { parseOwnSchemas } = await import("../../core/artefacts/own-schemas.ts");
  return parseOwnSchemas(
    names.map((name) => ({
      path: `${OWN_SCHEMAS_FOLDER}/${name}`,
      text: readText(join(folder, name)),
    })),
  );
}
