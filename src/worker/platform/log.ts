import type { Env } from "./env.ts";

/** Ids, names and numbers only: never a token, a header, a query or anything from a body. */
export type LogFields = Record<string, string | number | undefined>;

export function logInfo(fields: LogFields): void {
  console.log(JSON.stringify({ level: "info", ...fields }));
}

/** An exception's message can quote a user's text, so only its name and frames are kept. */
export function logError(env: Env, fields: LogFields, error: unknown): void {
  const { name, message, stack = "" } = error instanceof Error ? error : new Error(String(error));
  const frames = stack.slice(stack.indexOf(message) + message.length).match(/(?<=^ +at ).*/gm);
  const debug = env.PROOFHOUSE_LOG === "debug" ? { message } : {};
  console.error(JSON.stringify({ level: "error", ...fields, error: name, ...debug, frames }));
}
