import { Problem } from "../../core/problem.ts";
import { currentTask } from "../current-task.ts";
import { usageError } from "../exit.ts";
import { readJson } from "../input.ts";
import type { Session } from "../session.ts";
import { isGraphFile } from "./graph-source.ts";
import { confirmed, isTerminal } from "./questions.ts";

export interface StartOptions {
  graph: string;
  input?: Record<string, unknown>;
  commit?: string;
  hosted?: boolean;
  interactive?: boolean;
  yes?: boolean;
}

/** Starts a run over the working copy, for the current task if there is one, and gives its id. */
export async function startRun(
  session: Session,
  text: string,
  options: StartOptions,
): Promise<string> {
  const { yes = false } = options;
  const graph = isGraphFile(options.graph) ? readJson(options.graph) : options.graph;
  const snapshot = options.commit === undefined && session.checkout && (await session.snapshot());
  const body = {
    graph,
    input: { ...options.input, task: text },
    executor: options.hosted ? ("hosted" as const) : ("pull" as const),
    ...(snapshot
      ? { commit: snapshot.head ?? undefined, tree: snapshot.tree }
      : { commit: options.commit && (await session.commit(options.commit)) }),
    task_id: await currentTask(session),
    interactive: options.interactive || yes || isTerminal(),
    confirm: yes,
  };
  try {
    return (await session.client.startRun({ body })).id;
  } catch (error) {
    const code = error instanceof Problem ? error.document.code : undefined;
    const { message } = error as Error;
    if (code === "interactive-required") {
      throw usageError(`${message} Use a terminal, or --interactive.`);
    }
    if (code !== "confirmation-required") throw error;
    if (!isTerminal()) throw usageError(`${message} Use --yes.`);
    if (!(await confirmed(message))) throw usageError("The run was not started.");
    return (await session.client.startRun({ body: { ...body, confirm: true } })).id;
  }
}
