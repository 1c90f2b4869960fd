import { isMaintainer } from "../../core/actor.ts";
import { promptJson } from "../../core/frames.ts";
import { takeSnapshot } from "../git/snapshot.ts";
import { oneLine } from "../output.ts";
import { briefOnce, FULL_BRIEF, renewScopes } from "./briefing.ts";
import { ensureTask, UNNAMED } from "./conversation-task.ts";
import type { HookEvent } from "./event.ts";
import { Given } from "./given.ts";
import { openSession } from "./open-session.ts";
import { noteTurnStart } from "./own-edits.ts";
import type { Reply } from "./reply.ts";
import { forgetOldConversations, isRepeat } from "./state.ts";

const MAX_TASK_SHOWN = 300;

const GUIDE = `Before you finish a change, run \`proofhouse gates run\`, which runs the checks that it needs and records them. To pass on something lasting that you learn: \`proofhouse learn add "ONE LINE" --kind convention --scope GLOB\`.`;

/** Gives the rows that hold everywhere, and sees to a task. Hosts run it again after compaction. */
export async function sessionStart(event: HookEvent): Promise<Reply> {
  const session = await openSession(event);
  const { git } = session;
  forgetOldConversations(git);
  if (isRepeat(git, "session-start", event)) return {};
  if (event.source === "compact" || event.source === "clear") new Given(git, event).forget();

  const snapshot = await takeSnapshot(git);
  const { tree } = snapshot;
  noteTurnStart(git, event, tree);
  const [holder, task] = await Promise.all([
    session.client.whoAmI(),
    ensureTask(session, snapshot),
    renewScopes(session),
  ]);
  const text = task.task === UNNAMED ? undefined : task.task;
  const brief = await briefOnce(session, event, {
    ...FULL_BRIEF,
    only: "global",
    task: text,
    tree,
  });

  const purpose = text ? `: ${promptJson(oneLine(text).slice(0, MAX_TASK_SHOWN))}` : "";
  const opening = `Proofhouse checks the work in this repository. The task is ${task.id}${purpose}.`;
  const risk = `Proofhouse: this agent has a ${holder.role} token, and could approve its own changes.`;
  const remedy = "Run `proofhouse init`, and start it without PROOFHOUSE_TOKEN.";
  return {
    toAgent: `${opening} ${GUIDE}\n\n${brief}`.trim(),
    toPerson: isMaintainer(holder) ? `${risk} ${remedy}` : undefined,
  };
}
