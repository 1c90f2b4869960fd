import { existsSync } from "node:fs";
import type { Completion } from "../../core/gates/completion.ts";
import { modelOrNone } from "../../core/gates/read-model.ts";
import { listed } from "../../core/gates/wording.ts";
import { readModelFile } from "../gates/offline.ts";
import type { Session } from "../session.ts";
import { writeWhole } from "../write-file.ts";
import { statePath } from "./state.ts";

const RUNS_READ = 200;

/** Once in a task that has put a failing gate right: asks what the next agent should know. */
export async function lessonQuestion(
  session: Session,
  { task, gates }: Completion,
): Promise<string | undefined> {
  const asked = task && statePath(session.git, "lesson", task.id);
  if (!asked || existsSync(asked)) return undefined;
  const { items } = await session.client.listGateRuns({
    query: { task: task.id, limit: RUNS_READ },
  });
  const failed = new Set(items.filter(({ exit }) => exit !== 0).map(({ gate }) => gate));
  const mended = gates.filter(({ id, status }) => status === "pass" && failed.has(id));
  const [first] = mended;
  if (!first || modelOrNone(readModelFile(session.git.root)).askForLessons === false)
    return undefined;

  writeWhole(asked, "");
  return [
    `Proofhouse: the work may end here. In this task ${listed(mended.map(({ id }) => id))} went from failing to passing.`,
    "Is there a lasting lesson in why it failed, which the code does not show and the next agent would need? If so, record it with its cause:",
    `proofhouse learn add "THE LESSON" --kind fact --why "THE CAUSE" --scope GLOB --gate ${first.id}`,
    'For a slip or the plain course of the work, "no" is a fine answer. You will not be asked again.',
  ].join("\n");
}
