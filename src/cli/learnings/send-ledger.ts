import { LINE_TOO_LONG, type LineError, numberedLines } from "../../core/learnings/json-lines.ts";
import type { ImportCounts } from "../../core/learnings/learning.ts";
import { MAX_IMPORT_LINE_BYTES } from "../../core/learnings/limits.ts";
import { MIB } from "../../core/limits.ts";
import { toBytes } from "../../core/text.ts";
import { progress } from "../output.ts";
import type { Session } from "../session.ts";

// Well under the service's limits, so that an import does not hold up the team's other calls.
const BATCH_ROWS = 2000;
const BATCH_BYTES = 4 * MIB;
const NEWLINE = toBytes("\n");

/** Imports a file of JSON Lines in batches. Each error has its line in the file. */
export async function sendLedger(
  session: Session,
  file: string,
  content: Uint8Array,
  dry_run: boolean,
): Promise<ImportCounts & { errors: LineError[] }> {
  const imported = { added: 0, duplicates: 0, withdrawn: 0, errors: [] as LineError[] };
  let batch: [line: number, content: Uint8Array][] = [];
  let bytes = 0;

  async function flush(): Promise<void> {
    const body = Buffer.concat(batch.flatMap(([, row]) => [row, NEWLINE]));
    const answer = await session.client.importLearnings({ query: { dry_run }, body });
    imported.added += answer.added;
    imported.duplicates += answer.duplicates;
    imported.withdrawn += answer.withdrawn;
    for (const error of answer.errors) {
      imported.errors.push({ ...error, line: batch[error.line - 1]?.[0] ?? 0 });
    }
    progress(`Importing ${file}: line ${batch.at(-1)?.[0]}`);
    batch = [];
    bytes = 0;
  }

  for (const [line, row] of numberedLines(content)) {
    if (row.length > MAX_IMPORT_LINE_BYTES) {
      imported.errors.push({ ...LINE_TOO_LONG, line });
      continue;
    }
    batch.push([line, row]);
    bytes += row.length;
    if (batch.length === BATCH_ROWS || bytes >= BATCH_BYTES) await flush();
  }
  await flush();
  imported.errors.sort((a, b) => a.line - b.line);
  return imported;
}
