import type { Claim, ClaimAnswer } from "../../../api/runs.ts";
import type { Actor } from "../../../core/actor.ts";
import type { Usage } from "../../../core/models/usage.ts";
import { Problem } from "../../../core/problem.ts";
import { type RunSummary, runSummarySchema } from "../../../core/runs/document.ts";
import { assignmentFor } from "../../../core/runs/engine/assignment.ts";
import { openSlots } from "../../../core/runs/engine/engine.ts";
import type { AttemptOutcome } from "../../../core/runs/engine/run.ts";
import { answerError, interruptOf } from "../../../core/runs/offer.ts";
import { type Content, isAttached } from "../../platform/record/attachments.ts";
import type { RunData } from "./data.ts";
import { ClaimStore, type Filing, type Lease, NOTHING_READY } from "./store/claims.ts";
import { RunStore } from "./store/runs.ts";

export async function claimNode(
  data: RunData,
  actor: Actor,
  { wait, read_only }: { wait: number; read_only: boolean },
): Promise<Claim | null> {
  const { repo, id } = data;
  const deadline = Date.now() + wait * 1000;
  // The write comes first, so that a repeated request is given its first answer again at once.
  // It can fail again after a wait, since another worker may get to the ready node first.
  do {
    const taken = await repo
      .write(ClaimStore)
      .take(actor, id, read_only)
      .catch((error: unknown) => {
        if (!(error instanceof Problem) || error.document.code !== NOTHING_READY) throw error;
      });
    if (taken) return claimOf(data, taken);
  } while (wait > 0 && (await repo.read(ClaimStore).whenReady(id, read_only, deadline)));
  return null;
}

export async function getClaim(data: RunData, lease: string): Promise<Claim> {
  const claim = await claimOf(data, await data.repo.read(ClaimStore).held(data.id, lease));
  if (claim) return claim;
  throw Problem.conflict("lease-expired", "The run has moved on from this attempt.");
}

/** Null if the run has moved on in the moment since the record gave the lease. */
async function claimOf(data: RunData, { lease, offer }: Lease): Promise<Claim | null> {
  const { run } = await data.current();
  const slot = openSlots(run).find(({ open }) => open.id === offer.id);
  if (!slot) return null;
  const assignment = assignmentFor(run, slot);
  return { lease, ...assignment, limits: { ...assignment.limits, timeoutMs: offer.timeoutMs } };
}

export async function answerClaim(
  data: RunData,
  actor: Actor,
  lease: string,
  { output, error = "", usage }: ClaimAnswer & { usage: Usage },
): Promise<{ status: "accepted" | "duplicate" }> {
  const message = typeof error === "string" ? error : error.message;
  const failure = { code: "AGENT_FAILED", message, retryable: true };
  const { status } = await offerOutcome(
    data,
    output === undefined ? { failure } : { reply: output },
    (content) => data.repo.write(ClaimStore).settle(actor, data.id, lease, content, usage),
  );
  return { status };
}

export async function answerInterrupt(
  data: RunData,
  actor: Actor,
  { interrupt: id, value }: { interrupt: string; value: unknown },
): Promise<RunSummary> {
  // Whether the question is still open is the record's to say, inside the write.
  const interrupt = interruptOf((await data.current()).run);
  const detail = interrupt?.id === id && answerError(interrupt, value);
  if (detail) {
    throw Problem.invalid(
      "answer-invalid",
      "That does not answer the question, which still stands.",
      {
        errors: [{ pointer: "/value", detail }],
      },
    );
  }
  const checked = interrupt?.id === id ? id : undefined;
  await offerOutcome(data, { value }, (content) =>
    data.repo.write(ClaimStore).answer(actor, data.id, checked, content),
  );
  return runSummarySchema.parse(await data.repo.read(RunStore).get(data.id));
}

/** Stages an outcome for `file` to put on the record, and removes it if the record declines it. */
async function offerOutcome(
  data: RunData,
  outcome: AttemptOutcome,
  file: (content: Content) => Promise<Filing>,
): Promise<Filing> {
  const content = await data.stageOutcome(outcome);
  const filing = await file(content).catch(async (error: unknown) => {
    // After any other error, the record may well have taken it.
    if (error instanceof Problem && error.document.status < 500) await data.discard(content);
    throw error;
  });
  if (!isAttached(content, filing.kept)) await data.discard(content);
  return filing;
}
