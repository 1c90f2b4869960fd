import { readFileSync, statSync } from "node:fs";
import { parseJson } from "../core/json.ts";
import { formatBytes, MAX_JSON_BYTES } from "../core/limits.ts";
import { Problem } from "../core/problem.ts";
import { usageError } from "./exit.ts";

const STDIN = 0;
const decoder = new TextDecoder("utf-8", { fatal: true });

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

/** A file that the user named, or stdin for `-`. */
export function readBytes(path: string, maxBytes = MAX_JSON_BYTES): Uint8Array {
  let bytes: Uint8Array | undefined;
  try {
    if (path === "-") bytes = readFileSync(STDIN);
    else if (statSync(path).size <= maxBytes) bytes = readFileSync(path);
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw usageError(`Cannot read ${path}: ${CAUSES[code] ?? message}.`);
  }
  if (bytes && bytes.length <= maxBytes) return bytes;
  throw Problem.tooLarge("too-large", `${path} is over the limit of ${formatBytes(maxBytes)}.`);
}

export function readText(path: string, maxBytes?: number): string {
  const bytes = readBytes(path, maxBytes);
  try {
    return decoder.decode(bytes);
  } catch {
    throw usageError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}

export function readJson(path: string, maxBytes?: number): unknown {
  return parseJson(readText(path, maxBytes), path);
}
