import type { overviewOperations } from "../../../api/overview.ts";
import type { Handlers } from "../../platform/handler.ts";
import { DigestStore } from "./store/digest.ts";
import { WaitStore } from "./store/waits.ts";

export const overviewHandlers: Handlers<typeof overviewOperations> = {
  listWaits: ({ repo, query }) => repo.read(WaitStore).list(query),

  getDigest: ({ repo, query }) =>
    repo.read(DigestStore).of(query.month ?? new Date().toISOString().slice(0, "2026-12".length)),
};
