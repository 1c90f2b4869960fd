import type { backupOperations } from "../../../api/backup.ts";
import type { Handlers } from "../../platform/handler.ts";
import { seqAfter } from "../../platform/storage/page.ts";
import { backupPage } from "./read.ts";
import { restoreLines } from "./restore.ts";
import { BackupStore } from "./store/backup.ts";

export const backupHandlers: Handlers<typeof backupOperations> = {
  readLog: ({ repo, query }) => repo.read(BackupStore).events(seqAfter(query.cursor)),

  backup: ({ env, repo, query }) => backupPage(env, repo, query.cursor),

  async restore({ env, repo, query, body }) {
    const log = await restoreLines(env, repo, body);
    if (query.last) await repo.update(BackupStore).finishRestore();
    return { log };
  },
};
