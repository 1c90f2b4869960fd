import {
  closeSync,
  createReadStream,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
} from "node:fs";
import { join } from "node:path";
import type { Writable } from "node:stream";
import type { Git } from "../git/git.ts";
import { remove } from "../scratch.ts";

/** For each checkout, how many commands' logs are kept. */
const KEPT = 10;

const OWN_FOLDER = `${Date.now()}-${process.pid}`;
let made = 0;

/** A path for a new log, outside the working files and `.git`. Files may be put beside it. */
export function newLogPath(git: Git, label: string): string {
  const logs = git.scratchPath("logs");
  const folder = join(logs, OWN_FOLDER);
  if (mkdirSync(folder, { recursive: true })) {
    for (const old of readdirSync(logs).sort().slice(0, -KEPT)) remove(join(logs, old));
  }
  return join(folder, `${++made}-${label.replace(/[^\w.-]+/g, "-")}.log`);
}

/** Copies a log at the reader's pace, for as long as there is a reader. */
export async function showLog(log: string, to: Writable): Promise<void> {
  let last: number | undefined;
  for await (const chunk of createReadStream(log) as AsyncIterable<Buffer>) {
    if (await new Promise((resolve) => to.write(chunk, resolve))) return;
    last = chunk.at(-1);
  }
  if (last !== undefined && last !== "\n".charCodeAt(0)) to.write("\n");
}

/** The last bytes of a log, as text. */
export function readEnd(log: string, maxBytes: number): string {
  const file = openSync(log, "r");
  try {
    const { size } = fstatSync(file);
    const end = Buffer.alloc(Math.min(size, maxBytes));
    readSync(file, end, 0, end.length, size - end.length);
    return end.toString();
  } finally {
    closeSync(file);
  }
}
