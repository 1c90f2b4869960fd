// Reads SQLite's own counters, which are what Cloudflare bills, for every Durable Object in this isolate.

export interface Rows {
  read: number;
  written: number;
}

/** By the table that a statement names first. */
export type RowCounts = Record<string, Rows>;

const TABLE = /\b(?:INTO|UPDATE|FROM)\s+(\w+)/i;

let statements:
  | { table: string; cursor: Pick<SqlStorageCursor<never>, "rowsRead" | "rowsWritten"> }[]
  | undefined;

/** Gives the counts since the last call. Nothing is counted before the first, so no timing pays for it. */
export function takeRowCounts(storage: DurableObjectStorage): RowCounts {
  if (!statements) watch(storage);
  const counts: RowCounts = {};
  for (const { table, cursor } of statements ?? []) {
    const { read = 0, written = 0 } = counts[table] ?? {};
    counts[table] = { read: read + cursor.rowsRead, written: written + cursor.rowsWritten };
  }
  statements = [];
  return counts;
}

function watch(storage: DurableObjectStorage): void {
  const sql: SqlStorage = Object.getPrototypeOf(storage.sql);
  sql.exec = new Proxy(sql.exec, {
    apply(exec, self, args) {
      const cursor = Reflect.apply(exec, self, args);
      statements?.push({ table: TABLE.exec(args[0])?.[1] ?? "none", cursor });
      return cursor;
    },
  });
  // Setting an alarm is billed as one row written.
  const alarms: DurableObjectStorage = Object.getPrototypeOf(storage);
  alarms.setAlarm = new Proxy(alarms.setAlarm, {
    apply(setAlarm, self, args) {
      statements?.push({ table: "alarm", cursor: { rowsRead: 0, rowsWritten: 1 } });
      return Reflect.apply(setAlarm, self, args);
    },
  });
}
