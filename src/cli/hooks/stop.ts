import { listed } from "../../core/gates/wording.ts";
import { plural } from "../../core/text.ts";
import { judgeWorkingCopy } from "../gates/judge.ts";
import { oneLine } from "../output.ts";
import type { HookEvent } from "./event.ts";
import { lessonQuestion } from "./lesson.ts";
import { openSession } from "./open-session.ts";
import { madeNoEdit } from "./own-edits.ts";
import type { Reply } from "./reply.ts";
import { isRepeat } from "./state.ts";
import { clearStops, countStop, MAX_BLOCKS } from "./stops.ts";
import { isLeftToCi, reasonFor, unsettledIn } from "./unsettled.ts";

/** Sends the agent back to what it can still settle, at most `MAX_BLOCKS` times a turn. */
export async function stop(event: HookEvent): Promise<Reply> {
  if (!event.canAct) return {};
  const session = await openSession(event);
  if (isRepeat(session.git, "stop", event)) return {};

  const completion = await judgeWorkingCopy(session);
  if (madeNoEdit(session.git, event, completion.tree)) return {};
  const unsettled = unsettledIn(completion);
  const { gates, harnesses, faults, doubts } = unsettled;
  if (gates.length + harnesses.length + faults.length === 0) {
    clearStops(session.git, event);
    const question = await lessonQuestion(session, completion);
    if (question) return { toAgent: question };
    if (doubts.length === 0) return {};
    return { toPerson: oneLine(`Proofhouse: this work is unverified. ${doubts.join(" ")}`) };
  }
  const blocks = isLeftToCi(unsettled) ? 1 : MAX_BLOCKS;
  if (countStop(session.git, event) <= blocks) return { toAgent: reasonFor(unsettled) };

  const open = [...gates, ...harnesses.map(({ id, harness }) => ({ id, status: harness.status }))];
  const left = faults[0] ?? `${listed(open.map(({ id, status }) => `${id} [${status}]`))}.`;
  const why = oneLine(`The agent stopped after ${plural(blocks, "block")}, leaving: ${left}`);
  const { task } = completion;
  if (task) await session.client.leaveTaskUnverified({ params: { id: task.id }, body: { why } });
  return {
    toPerson: `Proofhouse: this work is unverified. ${why} See \`proofhouse gates check\`.`,
  };
}
