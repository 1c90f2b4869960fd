import type { Page } from "../../../api/paging.ts";
import type { BackupItem } from "../../../core/backup/items.ts";
import type { Env } from "../../platform/env.ts";
import type { HeldObject } from "../../platform/object-store/stored-objects.ts";
import type { Repo } from "../../platform/repo.ts";
import { invalidCursor, seqAfter, takeBounded } from "../../platform/storage/page.ts";
import { backupQueries } from "./git-queries.ts";
import { BackupStore } from "./store/backup.ts";

type Section = (env: Env, repo: Repo, after: string) => Promise<Page<BackupItem>>;

/** Events come first, so that whatever they refer to is in the sections read after them. */
const SECTIONS: readonly Section[] = [
  async (_, repo, after) => {
    const page = await repo.read(BackupStore).events(seqAfter(after || undefined));
    return { ...page, items: page.items.map((event) => ({ kind: "event", ...event })) };
  },
  async (_, repo, after) => {
    const page = await repo.git(backupQueries).exportObjects(after);
    return { ...page, items: page.items.map(objectItem) };
  },
  (_, repo, after) => repo.git(backupQueries).exportVouched(after),
  runData,
];

/** One page of a backup. A cursor is a section's number, a colon, and a place in that section. */
export async function backupPage(env: Env, repo: Repo, cursor = "0:"): Promise<Page<BackupItem>> {
  const [, number, after = ""] = /^(\d):(.*)$/s.exec(cursor) ?? [];
  const index = Number(number);
  const section = SECTIONS[index];
  if (!section) throw invalidCursor();

  const { items, next_cursor } = await section(env, repo, after);
  if (next_cursor !== null) return { items, next_cursor: `${index}:${next_cursor}` };
  return { items, next_cursor: index + 1 < SECTIONS.length ? `${index + 1}:` : null };
}

function objectItem({ id, type, size, data }: HeldObject): BackupItem {
  if (data.length < size) return { kind: "large-file", id, size };
  return { kind: "object", id, type, base64: data.toBase64() };
}

async function runData(env: Env, repo: Repo, after: string): Promise<Page<BackupItem>> {
  const prefix = `${repo.id}/`;
  const listing = await env.RUN_DATA.list({ prefix, startAfter: prefix + after, limit: 200 });
  const { rows, more } = takeBounded(listing.objects, ({ size }) => size);
  const items: BackupItem[] = [];
  for (const { key } of rows) {
    const bytes = await (await env.RUN_DATA.get(key))?.bytes();
    if (bytes) {
      items.push({ kind: "run-data", key: key.slice(prefix.length), base64: bytes.toBase64() });
    }
  }
  const last = rows.at(-1)?.key.slice(prefix.length);
  return { items, next_cursor: last && (more || listing.truncated) ? last : null };
}
