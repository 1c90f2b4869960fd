import { existsSync } from "node:fs";
import { lineage } from "../../core/git/paths.ts";
import { isObject } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import { parseYaml } from "../../core/yaml.ts";
import { readablePath } from "../git/sparse.ts";
import { readText } from "../input.ts";
import { warn } from "../output.ts";

export type Mapping = Record<string, unknown>;

/** A checkout's files, each read at most once. One that cannot be read is named and passed over. */
export class Sources {
  readonly files: readonly string[];
  readonly #root: string;
  readonly #isFolder = new Map<string, boolean>();
  readonly #texts = new Map<string, string | undefined>();
  readonly #values = new Map<string, Mapping>();

  constructor(root: string, files: readonly string[]) {
    this.#root = root;
    this.files = [...new Set(files)].sort();
    for (const file of files) {
      for (const path of lineage(file)) this.#isFolder.set(path, path !== file);
    }
  }

  has(file: string): boolean {
    return this.#isFolder.get(file) === false;
  }

  hasFolder(folder: string): boolean {
    return folder === "" || this.#isFolder.get(folder) === true;
  }

  /** With its lines ended by `\n`. Empty if there is no such file. */
  text(path: string): string {
    if (!this.#texts.has(path)) this.#texts.set(path, this.#read(path));
    return this.#texts.get(path) ?? "";
  }

  /** The value of a JSON or YAML file. Empty if there is no such file. */
  value(path: string): Mapping {
    const value = this.#values.get(path) ?? this.#parse(path);
    this.#values.set(path, value);
    return value;
  }

  #read(path: string): string | undefined {
    // git also lists a file that has been deleted since it was added.
    const file = this.has(path) && readablePath(this.#root, path);
    if (!file || !existsSync(file)) return undefined;
    try {
      return readText(file).replace(/\r\n?/g, "\n");
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      warn(error.message);
      return undefined;
    }
  }

  #parse(path: string): Mapping {
    const yaml = parseYaml(this.text(path));
    if (yaml.ok) return mappingOf(yaml.value);
    const [{ line, message } = { line: 1, message: "" }] = yaml.errors;
    warn(`${path}:${line}: ${message}. No gate comes from this file.`);
    return {};
  }
}

export function mappingOf(value: unknown): Mapping {
  return isObject(value) ? value : {};
}

/** The entries of a mapping whose values are mappings too. */
export function mappingsOf(value: unknown): [string, Mapping][] {
  const entries = Object.entries(mappingOf(value));
  return entries.filter((entry): entry is [string, Mapping] => isObject(entry[1]));
}

/** YAML reads `20` and `true` as other types, where a workflow means the text. */
export function textOf(value: unknown): string | undefined {
  return ["string", "number", "boolean"].includes(typeof value) ? String(value) : undefined;
}

export function textsOf(value: unknown): string[] {
  return [value].flat().flatMap((item) => textOf(item) ?? []);
}
