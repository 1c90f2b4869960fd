import { parse as parseToml, TomlError } from "smol-toml";
import { Cache } from "../cache.ts";
import type { ObjectSource } from "../git/reader.ts";
import type { TreeEntry } from "../git/tree.ts";
import { isObject } from "../json.ts";
import { formatBytes, MAX_BLOB_BYTES, MIB } from "../limits.ts";
import { toText } from "../text.ts";
import { parseYaml } from "../yaml.ts";

/** A dependency by its package's name, by its folder from the manifest's, or by both. */
export interface Dependency {
  name?: string;
  path?: string;
  /** Cargo's `workspace = true`: the root's manifest says where it is. */
  inherited?: boolean;
}

/** What a package.json, pnpm-workspace.yaml or Cargo.toml says about a workspace. */
export interface Manifest {
  /** Of the blob. */
  id: string;
  /** False for a Cargo.toml that only lists members. */
  isPackage: boolean;
  name?: string;
  scripts: string[];
  dependencies: Dependency[];
  /** Globs of folders, in the manifest that lists a workspace's packages. */
  members?: { include: string[]; exclude: string[] };
  /** Cargo's `[workspace.dependencies]`. */
  shared?: Map<string, Dependency>;
}

export interface ManifestFault {
  detail: string;
  line: number;
}

type ManifestRead = Manifest | ManifestFault;

const PARSERS = {
  "package.json": fromPackageJson,
  "pnpm-workspace.yaml": fromPnpmWorkspace,
  "Cargo.toml": fromCargoToml,
};
export type ManifestName = keyof typeof PARSERS;

const NODE_TABLES = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
const CARGO_TABLE = /^((dev|build)[-_])?dependencies$/;

const byBlob = new Cache<ManifestRead>(4 * MIB);
/** A store keeps the folders that it has parsed, so an untouched package costs no read of a blob. */
const byEntry = new WeakMap<TreeEntry, ManifestRead>();

/** `undefined` if the blob is missing. The entry's name is a `ManifestName`. */
export function readManifest(objects: ObjectSource, entry: TreeEntry): ManifestRead | undefined {
  const known = byEntry.get(entry);
  if (known) return known;
  if (entry.kind !== "file") return { detail: "A manifest must be a plain file", line: 1 };
  const data = objects.blob(entry.id);
  if (data === undefined) return undefined;
  if (data === "too-large") {
    return { detail: `This is larger than the limit of ${formatBytes(MAX_BLOB_BYTES)}`, line: 1 };
  }
  const key = `${entry.id} ${entry.name}`;
  const parse = PARSERS[entry.name as ManifestName];
  const read = byBlob.get(key) ?? byBlob.set(key, parse(toText(data), entry.id), data.length);
  byEntry.set(entry, read);
  return read;
}

function fromPackageJson(text: string, id: string): ManifestRead {
  let file: Record<string, unknown>;
  try {
    file = tableOf(JSON.parse(text));
  } catch (error) {
    const { message } = error as SyntaxError;
    const offset = Number(/position (\d+)/.exec(message)?.[1] ?? 0);
    return {
      detail: `This is not JSON: ${message}`,
      line: text.slice(0, offset).split("\n").length,
    };
  }
  const { name, scripts, workspaces } = file;
  const globs = isObject(workspaces) ? workspaces.packages : workspaces;
  return {
    id,
    isPackage: true,
    name: textOf(name),
    scripts: Object.entries(tableOf(scripts)).flatMap(([key, body]) => (textOf(body) ? key : [])),
    dependencies: NODE_TABLES.flatMap((table) => Object.entries(tableOf(file[table]))).flatMap(
      ([key, range]) => [{ name: key }, ...targetOfRange(String(range))],
    ),
    members: nodeMembers(globs),
  };
}

/** A range can name another package (`workspace:other@*`) or a folder (`link:../other`). */
function targetOfRange(range: string): Dependency[] {
  const path = /^(?:file:|link:|portal:|(?:workspace:)?(?=\.))(.+)/.exec(range)?.[1];
  if (path) return [{ path }];
  const name = /^(?:workspace|npm):(@?[^@]+)/.exec(range)?.[1];
  return name ? [{ name }] : [];
}

function fromPnpmWorkspace(text: string, id: string): ManifestRead {
  const yaml = parseYaml(text);
  if (!yaml.ok) return { detail: yaml.errors[0]?.message ?? "", line: yaml.errors[0]?.line ?? 1 };
  const members = nodeMembers(tableOf(yaml.value).packages);
  return { id, isPackage: false, scripts: [], dependencies: [], members };
}

function nodeMembers(globs: unknown): Manifest["members"] {
  const all = textsOf(globs);
  if (all.length === 0) return undefined;
  return {
    include: all.filter((glob) => !glob.startsWith("!")),
    exclude: all.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)),
  };
}

function fromCargoToml(text: string, id: string): ManifestRead {
  let file: Record<string, unknown>;
  try {
    file = parseToml(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { detail: error.message.split("\n")[0] ?? "", line: error.line };
  }
  const { workspace } = file;
  const tables = [file, ...Object.values(tableOf(file.target))]
    .flatMap((scope) => Object.entries(tableOf(scope)))
    .filter(([key]) => CARGO_TABLE.test(key));
  return {
    id,
    isPackage: isObject(file.package),
    name: textOf(tableOf(file.package).name),
    scripts: [],
    dependencies: tables.flatMap(([, table]) => [...cargoDependencies(table).values()]),
    members: isObject(workspace)
      ? { include: textsOf(workspace.members), exclude: textsOf(workspace.exclude) }
      : undefined,
    shared: cargoDependencies(tableOf(workspace).dependencies),
  };
}

function cargoDependencies(table: unknown): Map<string, Dependency> {
  return new Map(
    Object.entries(tableOf(table)).map(([key, value]) => {
      const { package: renamed, path, workspace } = tableOf(value);
      return [key, { name: textOf(renamed) ?? key, path: textOf(path), inherited: !!workspace }];
    }),
  );
}

function tableOf(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() !== "" ? value : undefined;
}

function textsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.flatMap((item) => textOf(item) ?? []) : [];
}
