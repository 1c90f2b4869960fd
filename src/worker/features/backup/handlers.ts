import type { backupOperations } from "../../../api/backup.ts";
import { backupPage } from "./read.ts";
import { restoreLines } from "./restore.ts";
import { seqAfter } from "../../platform/storage/page.ts";
import type { Handlers } from "../../platform/handler.ts";

export const backupHandlers: Handlers<typeof backupOperations> = {
  readLog: ({ repo, query }) => repo.record.backup.events(seqAfter(query.cursor)),

  backup: ({ env, repo, query }) => backupPage(env, repo, query.cursor),

  async restore({ env, repo, query, body }) {
    const log = await restoreLines(env, repo, body);
    if (query.last) await repo.record.backup.finishRestore();
    return { log };
  },
};
