import { createReadStream, createWriteStream, existsSync, renameSync, rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import {
  BACKUP_VERSION,
  type BackupItem,
  backupItemSchema,
  endLineSchema,
  startLineSchema,
} from "../../core/backup/items.ts";
import { brokenLink, EMPTY_LOG, type LogHead } from "../../core/chain.ts";
import { isObject, parseJson } from "../../core/json.ts";
import { LostTexts } from "../../core/lost-texts.ts";
import { Problem } from "../../core/problem.ts";
import { validate } from "../../core/validation.ts";
import { usageError } from "../exit.ts";

export interface Contents {
  items: number;
  log: LogHead;
}

/** Streams items to a file, which appears under its name only once it is whole. */
export async function writeBackup(
  path: string,
  repo: string,
  items: AsyncIterable<BackupItem>,
): Promise<Contents> {
  const contents = { items: 0, log: EMPTY_LOG };
  async function* lines(): AsyncGenerator<string> {
    const taken_at = new Date().toISOString();
    yield asLine({ kind: "proofhouse-backup", version: BACKUP_VERSION, repo, taken_at });
    for await (const item of items) {
      count(contents, item);
      yield asLine(item);
    }
    yield asLine({ kind: "end", ...contents });
  }

  const temporary = `${path}.${process.pid}.tmp`;
  try {
    await pipeline(lines, createGzip(), createWriteStream(temporary, { mode: 0o600 }));
    renameSync(temporary, path);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw asProblem(error, `Cannot write ${path}`);
  }
  return contents;
}

/** A backup's items. It throws, at the latest after the last, unless the file is whole. */
export async function* readBackup(path: string): AsyncGenerator<BackupItem> {
  const contents = { items: 0, log: EMPTY_LOG };
  const lost = new LostTexts();
  let number = 0;
  let ended = false;
  for await (const line of linesOf(path)) {
    const subject = `Line ${++number} of ${path}`;
    const value = parseJson(line, subject);
    if (number === 1) {
      validate(startLineSchema, value, subject);
    } else if (isObject(value) && value.kind === "end") {
      const end = validate(endLineSchema, value, subject);
      ended = end.items === contents.items && end.log.hash === contents.log.hash;
    } else {
      const item = validate(backupItemSchema, value, subject);
      count(contents, item);
      if (item.kind === "event") lost.see(item);
      ended = false;
      yield item;
    }
  }
  if (!ended) throw Problem.invalid("backup-incomplete", `${path} is not a whole backup.`);
  const [fault] = lost.faults();
  if (fault) throw Problem.invalid("backup-incomplete", fault);
}

function count(contents: Contents, item: BackupItem): void {
  contents.items++;
  if (item.kind !== "event") return;
  const fault = brokenLink(contents.log, item);
  if (fault) throw Problem.invalid("chain-broken", fault);
  contents.log = { seq: item.seq, hash: item.hash };
}

async function* linesOf(path: string): AsyncGenerator<string> {
  const input = createGunzip();
  // A failure of either stream reaches the reader below as the last one's.
  pipeline(createReadStream(path), input).catch(() => {});
  try {
    yield* createInterface({ input });
  } catch (error) {
    throw asProblem(error, `Cannot read ${path} as a backup`);
  }
}

/** JSON leaves two of Unicode's line breaks as they are, and some Nodes' readline splits at them. */
export function asLine(value: object): string {
  const json = JSON.stringify(value);
  return `${json.replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}\n`;
}

function asProblem(error: unknown, attempt: string): Problem {
  return error instanceof Problem ? error : usageError(`${attempt}: ${(error as Error).message}.`);
}
