import type { Actor } from "../../../core/actor.ts";
import type { Status } from "../../../core/learnings/learning.ts";
import { Compactor } from "../../platform/record/compactor.ts";
import type { Repo } from "../../platform/repo.ts";
import { RunRedaction } from "../runs/store/redaction.ts";
import { LedgerStore } from "./store/ledger.ts";

/** Erases a learning wherever the service holds it, and answers once that is done. */
export async function redactLearning(
  repo: Repo,
  actor: Actor,
  id: string,
): Promise<{ id: string; status: Status }> {
  const redacted = await repo.write(LedgerStore).change(actor, "redact", id);
  while (await repo.update(RunRedaction).step());
  await repo.update(Compactor).compactIfDue();
  return redacted;
}
