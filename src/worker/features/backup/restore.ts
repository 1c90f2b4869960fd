import { MAX_RESTORE_ITEMS } from "../../../api/backup.ts";
import { type BackupItem, backupItemSchema, type ItemOf } from "../../../core/backup/items.ts";
import type { LogHead } from "../../../core/chain.ts";
import { parseJson } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { toText } from "../../../core/text.ts";
import { validate } from "../../../core/validation.ts";
import type { Env } from "../../platform/env.ts";
import { objectQueries } from "../../platform/object-store/queries.ts";
import type { Repo } from "../../platform/repo.ts";
import { BackupStore } from "./store/backup.ts";

/** Loads some lines of a backup. Objects are checked as an upload's are, and events by the chain. */
export async function restoreLines(env: Env, repo: Repo, body: Uint8Array): Promise<LogHead> {
  const items = parseItems(body);
  const all = <Kind extends BackupItem["kind"]>(kind: Kind): ItemOf<Kind>[] =>
    items.filter((item): item is ItemOf<Kind> => item.kind === kind);

  // First, so that a repository which is not empty is refused before anything else is written.
  const { log, isUnderWay } = await repo.update(BackupStore).restore(all("event"), items.length);
  if (!isUnderWay) return log;
  await repo.git(objectQueries).keep({
    objects: all("object").map(({ id, type, base64 }) => ({
      id,
      type,
      data: Uint8Array.fromBase64(base64),
    })),
    vouched: all("vouched-commit"),
    large: all("large-file"),
  });
  for (const { key, base64 } of all("run-data")) {
    // What a run has already stored is never replaced.
    const onlyIf = { etagDoesNotMatch: "*" };
    await env.RUN_DATA.put(`${repo.id}/${key}`, Uint8Array.fromBase64(base64), { onlyIf });
  }
  return log;
}

function parseItems(body: Uint8Array): BackupItem[] {
  const lines = toText(body)
    .split("\n")
    .filter((line) => line.trim() !== "");
  if (lines.length > MAX_RESTORE_ITEMS) {
    const detail = `A restore request has more than the limit of ${MAX_RESTORE_ITEMS} items.`;
    throw Problem.tooLarge("too-many-items", detail);
  }
  return lines.map((line, at) => {
    const subject = `Item ${at + 1}`;
    return validate(backupItemSchema, parseJson(line, subject), subject);
  });
}
