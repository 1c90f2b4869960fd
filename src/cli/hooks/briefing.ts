import type { BriefRequest } from "../../core/learnings/brief.ts";
import { MAX_BRIEF_GIVEN } from "../../core/learnings/limits.ts";
import { scopeGlobs } from "../../core/learnings/scope.ts";
import type { Session } from "../session.ts";
import type { HookEvent } from "./event.ts";
import { Given } from "./given.ts";
import { type KeptScope, keepScopes } from "./scoped-files.ts";

/** With a hook's other words and JSON's escapes, this stays within its output's limit. */
export const FULL_BRIEF = { limit: 40, max_chars: 4800 };

type Request = BriefRequest & { tree: string };

/** For a brief on files: which, and the scopes that a brief with nothing left out uses up. */
interface Covering {
  files: string[];
  scopes: string[];
}

/** The text of a brief of rows that this conversation has not had, or "" if there are none. */
export async function briefOnce(
  session: Session,
  event: HookEvent,
  request: Request,
  covering?: Covering,
): Promise<string> {
  // Without an id, one conversation cannot be told from the next.
  const given = event.conversation ? new Given(session.git, event) : undefined;
  const body = { ...request, given: [...(given?.read().ids ?? [])].slice(-MAX_BRIEF_GIVEN) };
  const { text, rows, omitted, near_duplicates } = await session.client.briefLearnings({ body });

  const ids = rows.map(({ id }) => id);
  const spent = omitted === near_duplicates ? covering?.scopes : undefined;
  const taken = given?.claim({ ids, files: covering?.files, spent }) ?? [];
  if (taken.length === ids.length) return "";
  const isTaken = (line: string): boolean => taken.some((id) => line.startsWith(`- [${id} `));
  return text
    .split("\n")
    .filter((line) => !isTaken(line))
    .join("\n");
}

/** Saves the ledger's scopes, so that the hook after each tool need not ask about every file. */
export async function renewScopes(session: Session): Promise<KeptScope[]> {
  const { items } = await session.client.listLearningScopes();
  const scopes = items.map((item) => ({ ...item, globs: scopeGlobs(item.scope) }));
  keepScopes(session.git, scopes);
  return scopes;
}
