import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Claim, ClaimAnswer } from "../../api/runs.ts";
import { promptCommand } from "../agent-command.ts";
import { pathWithin } from "../paths.ts";

export interface Job {
  command: string;
  root: string;
  runId: string;
  claim: Claim;
  signal: AbortSignal;
}

/** Gives a claim to a command, and makes an answer of what it does. Nothing if the lease ran out. */
export function answerWithCommand(job: Job): Promise<ClaimAnswer | undefined> {
  const { command, root, runId, claim, signal } = job;
  const cwd = resolve(root, claim.cwd ?? ".");
  if (pathWithin(root, cwd) === undefined || !existsSync(cwd)) {
    return Promise.resolve({
      error: `The node's cwd, ${claim.cwd}, is not a folder of the checkout.`,
    });
  }
  return promptCommand(command, inputOf(claim), {
    cwd,
    env: environment(runId, claim),
    timeoutMs: claim.limits.timeoutMs,
    maxBytes: claim.response.maxBytes,
    signal,
  });
}

/** A command takes one text, so the system prompt and the thread go before the prompt. */
function inputOf({ system, history, prompt }: Claim): string {
  const lines = history.map((message) => JSON.stringify(message));
  const earlier =
    lines.length > 0 && `Your conversation so far, one message a line:\n${lines.join("\n")}`;
  return `${[system, earlier, prompt].filter(Boolean).join("\n\n")}\n`;
}

function environment(runId: string, claim: Claim): NodeJS.ProcessEnv {
  return {
    PROOFHOUSE_RUN: runId,
    PROOFHOUSE_NODE: claim.nodeId,
    PROOFHOUSE_ATTEMPT: String(claim.attempt),
    PROOFHOUSE_TOOLS: claim.tools.join(","),
    PROOFHOUSE_NODE_MODEL: claim.model ?? "",
  };
}
