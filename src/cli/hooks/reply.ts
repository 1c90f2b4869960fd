import { EVENT_NAMES, type HookName } from "./names.ts";

/** Hosts cut longer output where they like, or hand the agent a file's name instead. */
export const MAX_OUTPUT_CHARACTERS = 6000;

const MAX_NOTICE_CHARACTERS = 600;
const CUT = "\n[The rest is left out.]";

/** What a hook has to say. An empty one means that all is well. */
export interface Reply {
  /** Context for the agent, unless it `blocks`. */
  toAgent?: string;
  /** Whether it is the reason why the agent must go on, or go back. At a stop, it always is. */
  blocks?: boolean;
  toPerson?: string;
}

/** The JSON that the host acts on, or "" if there is nothing to tell it. */
export function outputOf(name: HookName, isCursor: boolean, reply: Reply): string {
  const { toAgent, toPerson, blocks } = reply;
  const systemMessage = toPerson && startOf(toPerson, MAX_NOTICE_CHARACTERS);
  if (!toAgent) return systemMessage ? JSON.stringify({ systemMessage }) : "";

  const frame = isCursor ? forCursor : forClaudeAndCodex;
  const write = (text: string): string =>
    JSON.stringify({ ...frame(name, text, blocks), systemMessage });
  let output = write(toAgent);
  // Escapes make the JSON longer than its text, so one cut may not be enough.
  for (let kept = toAgent.length; output.length >= MAX_OUTPUT_CHARACTERS - 1; ) {
    kept = Math.floor((kept * (MAX_OUTPUT_CHARACTERS - 2 * CUT.length)) / output.length);
    output = write(startOf(toAgent, kept) + CUT);
  }
  return output;
}

/** Never half a character, which a strict JSON reader refuses. */
function startOf(text: string, length: number): string {
  return text.slice(0, length).replace(/\p{Surrogate}$/u, "");
}

function forClaudeAndCodex(name: HookName, text: string, blocks = false): object {
  if (blocks || name === "stop") return { decision: "block", reason: text };
  return { hookSpecificOutput: { hookEventName: EVENT_NAMES[name], additionalContext: text } };
}

function forCursor(name: HookName, text: string): object {
  if (name === "stop") return { followup_message: text };
  return { ...(name === "user-prompt-submit" && { continue: true }), additional_context: text };
}
