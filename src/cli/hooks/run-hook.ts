import { readFileSync } from "node:fs";
import { oneLine, warn } from "../output.ts";
import { type HookEvent, parseEvent } from "./event.ts";
import type { HookName } from "./names.ts";
import { outputOf, type Reply } from "./reply.ts";

const STDIN = 0;

const UNDONE: Record<HookName, string> = {
  "session-start": "Proofhouse could not brief the agent.",
  "user-prompt-submit": "Proofhouse could not brief the agent on this prompt.",
  "post-tool-use": "Proofhouse could not check this file.",
  stop: "Proofhouse could not judge this work, so it is unverified.",
};

/**
 * An agent that `work --exec` started has one node to answer. The task is not its to finish, and a
 * session's brief would hand a reviewer the learnings that its own brief keeps from it.
 */
function isInNode(): boolean {
  return Boolean(process.env.PROOFHOUSE_RUN && process.env.PROOFHOUSE_NODE);
}

/** Answers the host. Whatever goes wrong is told to the person: silence would read as a pass. */
export async function runHook(
  name: HookName,
  hook: (event: HookEvent) => Promise<Reply>,
): Promise<void> {
  let event: HookEvent | undefined;
  let reply: Reply;
  try {
    event = parseEvent(new TextDecoder().decode(readFileSync(STDIN)));
    if (!isInNode()) reply = await hook(event);
    else reply = name === "post-tool-use" ? await hook({ ...event, touched: [] }) : {};
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    reply = { toPerson: oneLine(`${UNDONE[name]} ${cause} Run \`proofhouse status\`.`) };
  }

  const output = outputOf(name, event?.isCursor ?? false, reply);
  if (output) process.stdout.write(`${output}\n`);
  // Cursor has no message for the person, but keeps this in its log of hooks.
  if (reply.toPerson) warn(reply.toPerson);
}
