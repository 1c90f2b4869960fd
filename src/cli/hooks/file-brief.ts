import { compileScope } from "../../core/learnings/scope.ts";
import { Problem } from "../../core/problem.ts";
import { Git } from "../git/git.ts";
import { takeSnapshot } from "../git/snapshot.ts";
import { briefOnce, FULL_BRIEF, renewScopes } from "./briefing.ts";
import type { HookEvent } from "./event.ts";
import { Given } from "./given.ts";
import { openSession } from "./open-session.ts";
import { keepScopes, keptScopes, scopeKey } from "./scoped-files.ts";

/** The rows that are scoped to these files, which the conversation has just touched. */
export async function fileBrief(event: HookEvent, files: string[]): Promise<string> {
  try {
    const session = await openSession(event, { isQuick: true });
    const covering = (keptScopes(session.git) ?? (await renewScopes(session))).filter(({ scope }) =>
      files.some(compileScope(scope)),
    );
    if (covering.length === 0) {
      new Given(session.git, event).claim({ ids: [], files });
      return "";
    }
    const { tree } = await takeSnapshot(session.git);
    const request = { ...FULL_BRIEF, only: "scoped" as const, paths: files, tree };
    return await briefOnce(session, event, request, { files, scopes: covering.map(scopeKey) });
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    // The other hooks tell the person. This one must not wait and complain after every tool.
    const git = await Git.find(event.folder);
    if (git) keepScopes(git, []);
    return "";
  }
}
