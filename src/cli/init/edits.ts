import { existsSync, statSync } from "node:fs";
import { Problem } from "../../core/problem.ts";
import { readBytes, readText } from "../input.ts";
import { resolveInside } from "../paths.ts";
import { writeWhole } from "../write-file.ts";

const BOM = "\uFEFF";

/** A file that `init` looks after. */
export interface ManagedFile {
  /** From the repository's root. */
  path: string;
  /** Its text with our settings in it, from "" if it is new. Throws a `Problem` if it cannot be. */
  merge(text: string): { text: string; caveat?: string };
}

export interface Edit {
  path: string;
  change: "created" | "updated" | "unchanged" | "skipped";
  /** Why it was skipped, or why its reader will refuse it all the same. */
  fault?: string;
}

/** Brings a file up to date or, in a dry run, says what that would take. */
export function editFile(root: string, file: ManagedFile, { dryRun }: { dryRun: boolean }): Edit {
  const { path } = file;
  try {
    const target = resolveInside(root, path);
    const exists = existsSync(target);
    const before = exists ? readText(target) : "";
    const { text, caveat: fault } = file.merge(before);
    if (text === before) return { path, change: "unchanged", fault };
    if (!dryRun) {
      const mark = exists && startsWithBom(target) ? BOM : "";
      writeWhole(target, mark + text, exists ? statSync(target).mode : undefined);
    }
    return { path, change: exists ? "updated" : "created", fault };
  } catch (error) {
    if (!(error instanceof Problem) && !isSystemError(error)) throw error;
    return { path, change: "skipped", fault: error.message.replace(/\.$/, "") };
  }
}

function startsWithBom(path: string): boolean {
  return Buffer.from(readBytes(path)).toString().startsWith(BOM);
}

function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}
