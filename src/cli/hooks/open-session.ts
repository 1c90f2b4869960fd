import { Session } from "../session.ts";
import type { HookEvent } from "./event.ts";

/** Well inside the time that a host allows, so that the person hears why and not just "timed out". */
const SILENCE_MS = 20_000;
/** For the hooks that a prompt or a tool waits on. */
const QUICK_SILENCE_MS = 8_000;

export function openSession(event: HookEvent, { isQuick = false } = {}): Promise<Session> {
  // The current task is looked up by this, as it is for the commands that the agent runs.
  process.env.PROOFHOUSE_CONVERSATION = event.conversation;
  return Session.open({ folder: event.folder, silenceMs: isQuick ? QUICK_SILENCE_MS : SILENCE_MS });
}
