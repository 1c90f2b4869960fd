import type { ModelMessage } from "ai";
import { EMPTY_TREE } from "../../../../core/git/object.ts";
import { formatBytes } from "../../../../core/limits.ts";
import { addUsage, NO_USAGE, type Usage } from "../../../../core/models/usage.ts";
import { Problem } from "../../../../core/problem.ts";
import { overspend } from "../../../../core/runs/budget.ts";
import { type Assignment, assignmentFor } from "../../../../core/runs/engine/assignment.ts";
import { openSlots } from "../../../../core/runs/engine/engine.ts";
import type { AttemptOutcome } from "../../../../core/runs/engine/run.ts";
import type { Failure } from "../../../../core/runs/failure.ts";
import { MAX_CONVERSATION_BYTES, MAX_MODEL_CALLS } from "../../../../core/runs/limits.ts";
import { nodeTimeout, type Offer } from "../../../../core/runs/offer.ts";
import { jsonBytes } from "../../../../core/runs/values.ts";
import {
  callModel,
  type ModelAnswer,
  type RequestedTool,
  TIMED_OUT,
} from "../../../platform/models/call.ts";
import { openModel } from "../../../platform/models/model.ts";
import type { RunData } from "../data.ts";
import type { RunRow } from "../store/row.ts";
import type { Driver } from "../store/turns.ts";
import { TurnStore } from "../store/turns.ts";
import { answerTools, toolResultsIn, toolSet } from "./tools.ts";

/** Under the Workflow step's own time-out, which would repeat the call and not fail it. */
const MAX_CALL_MS = 25 * 60_000;

const LAST_TURN = "\n\nThis is your last turn. Call no tool, and give your final reply now.";

/** An attempt's conversation, as it stood when a model call returned. */
interface Transcript {
  /**
   * What followed the prompt. The prompt is made anew from the checkpoint for each call, so a call
   * that was in flight during a redaction cannot put the redacted words back.
   */
  exchange: ModelMessage[];
  /** Format 1 kept the whole conversation here instead. */
  messages?: ModelMessage[];
  requested: RequestedTool[];
  /** Of this call. */
  from: number;
  to: number;
  usage: Usage;
  /** Of the whole attempt. */
  spent: Usage;
  elapsedMs: number;
  outcome?: AttemptOutcome;
}

/**
 * Makes an attempt's next model call, and says whether another follows. The answer is saved before
 * anything else is done, so that a step that is cut short and repeated does not pay for it twice.
 */
export async function makeCall(
  data: RunData,
  driver: Driver,
  offer: Offer,
  call: number,
): Promise<boolean> {
  const turns = data.repo.update(TurnStore);
  const nameOf = (index: number): string => `transcripts/${offer.id}/${index}`;
  let transcript = await data.get<Transcript>(nameOf(call));
  if (!transcript) {
    const standing = await turns.beginCall(driver, offer.id);
    if (!standing) return false;
    const { row, run } = await data.current(standing);
    const slot = openSlots(run).find(({ open }) => open.id === offer.id);
    if (!slot) return false;
    const earlier = call > 1 ? await data.get<Transcript>(nameOf(call - 1)) : undefined;
    transcript = await converse(data, row, offer, assignmentFor(run, slot), earlier);
    await data.put(nameOf(call), transcript);
  }
  const { from, to, usage, outcome } = transcript;
  const stored = outcome && (await data.stageOutcome(outcome));
  await turns.reportCall(driver, { attemptId: offer.id, call, from, to, usage }, stored);
  return !outcome;
}

async function converse(
  data: RunData,
  row: RunRow,
  offer: Offer,
  assignment: Assignment,
  earlier: Transcript | undefined,
): Promise<Transcript> {
  const { history, prompt, tools, limits } = assignment;
  const { spent: before = NO_USAGE, elapsedMs = 0 } = earlier ?? {};
  const from = Date.now();
  const opening: ModelMessage[] = [...history, { role: "user", content: prompt }];
  const exchange = earlier
    ? [
        ...(earlier.messages?.slice(opening.length) ?? earlier.exchange),
        await answerTools(data, row.tree ?? EMPTY_TREE, tools, earlier.requested),
      ]
    : [];
  const messages = [...opening, ...exchange];

  const isLastTurn = tools.length > 0 && before.turns + 1 === limits.maxTurns;
  const system = assignment.system + (isLastTurn ? LAST_TURN : "");
  const timeLeft = Math.max(0, Math.min(offer.timeoutMs - elapsedMs, MAX_CALL_MS));
  const answer = await askWithin(timeLeft, data, row, { ...assignment, system }, messages);

  // A timer can fire a little early, and an attempt that timed out has used all of its time.
  const isLate = "failure" in answer && answer.failure.code === TIMED_OUT;
  const to = isLate ? Math.max(Date.now(), from + timeLeft) : Date.now();
  const { usage } = answer;
  const spent = addUsage(before, usage);
  const base = {
    exchange,
    requested: [],
    from,
    to,
    usage,
    spent,
    elapsedMs: elapsedMs + to - from,
  };
  if (isLate) return { ...base, outcome: { failure: nodeTimeout(offer.timeoutMs) } };
  if ("failure" in answer) return { ...base, outcome: { failure: answer.failure } };
  if ("reply" in answer) {
    return { ...base, outcome: { reply: answer.reply, toolResults: toolResultsIn(messages) } };
  }
  // It wants another turn, so that turn counts against its limits now, before it is paid for.
  const failure = overspend({ ...spent, turns: spent.turns + 1 }, limits, "node");
  if (failure) return { ...base, outcome: { failure } };
  return { ...base, exchange: [...exchange, ...answer.said], requested: answer.requested };
}

async function askWithin(
  timeoutMs: number,
  { env, repo }: RunData,
  row: RunRow,
  { model: name, system, tools, thinking }: Assignment,
  messages: ModelMessage[],
): Promise<ModelAnswer> {
  const failure = serviceLimit(row, messages);
  if (failure) return { usage: NO_USAGE, failure };
  try {
    // A model that cannot reason refuses the parameter, even when it says "none".
    const reasoning = thinking === "off" ? undefined : thinking;
    const request = { system, messages, tools: toolSet(tools), reasoning, timeoutMs };
    return await callModel(await openModel(env, repo, name), request);
  } catch (error) {
    if (!(error instanceof Problem) || error.document.status >= 500) throw error;
    return {
      usage: NO_USAGE,
      failure: { code: "MODEL_NOT_CONFIGURED", message: error.message, retryable: false },
    };
  }
}

function serviceLimit({ usage }: RunRow, messages: ModelMessage[]): Failure | undefined {
  if (usage.turns >= MAX_MODEL_CALLS) {
    const message = `A run can make at most ${MAX_MODEL_CALLS} model calls.`;
    return { code: "MAX_MODEL_CALLS", message, retryable: false };
  }
  if (jsonBytes(messages, MAX_CONVERSATION_BYTES) <= MAX_CONVERSATION_BYTES) return undefined;
  const message = `The conversation is larger than ${formatBytes(MAX_CONVERSATION_BYTES)}.`;
  return { code: "CONTEXT_OVERFLOW", message, retryable: false };
}
