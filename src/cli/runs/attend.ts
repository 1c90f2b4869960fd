import type { Client } from "../../client/client.ts";
import { hasSucceeded, type RunDocument } from "../../core/runs/document.ts";
import { exitUnless } from "../exit.ts";
import { progress, show, warn } from "../output.ts";
import type { Session } from "../session.ts";
import { follow, readRun } from "./follow.ts";
import { askPerson, isTerminal } from "./questions.ts";
import { renderEvent, renderRun, spend } from "./render.ts";
import { Worker, type WorkerOptions } from "./worker.ts";

export type AttendOptions = Omit<WorkerOptions, "exec"> & { exec?: string; json?: boolean };

/** Stays with a run, shows it, and exits 0 only if it completed and, if it says, was approved. */
export async function attend(session: Session, id: string, options: AttendOptions): Promise<void> {
  const run = await workUntilStopped(session, id, options);
  show(options, run, renderRun);
  exitUnless(hasSucceeded(run));
}

/** Follows a run, working its nodes if given a command, until it ends or asks what nobody here can. */
export async function workUntilStopped(
  session: Session,
  id: string,
  options: AttendOptions,
): Promise<RunDocument> {
  const { client } = session;
  const { exec } = options;
  let run = await readRun(client, id);
  for (;;) {
    if (run.status === "running") {
      const worker = exec === undefined ? undefined : new Worker(session, { ...options, exec });
      const leave = new AbortController();
      const watching = watch(client, run, options, leave.signal).finally(() => worker?.stop());
      await Promise.all([watching, worker?.work(id)]).finally(() => {
        leave.abort();
        progress("");
      });
    } else if (run.interrupt && !run.interrupt.pause && isTerminal()) {
      const body = { interrupt: run.interrupt.id, value: await askPerson(run.interrupt) };
      await client.answerRun({ params: { id }, body });
    } else return run;
    run = await readRun(client, id);
  }
}

/** Shows progress on stderr until the run stops running. */
async function watch(
  client: Client,
  run: RunDocument,
  { json }: AttendOptions,
  signal: AbortSignal,
): Promise<void> {
  const working = new Map(
    run.open.filter(({ claimed }) => claimed).map(({ id, nodeId }) => [id, nodeId]),
  );
  let { usage } = run;
  for await (const event of follow(client, run.id, run.events, signal)) {
    if (event.type === "status" && event.status !== "running") break;
    if (event.type === "usage") usage = event.usage;
    if (event.type === "node-started") working.set(event.attemptId, event.nodeId);
    if (event.type === "node-ended") working.delete(event.attemptId);

    const line = renderEvent(event);
    progress("");
    if (line && !json) warn(line);
    progress(
      `${spend(usage, run.limits)}; ${[...working.values()].join(", ") || "waiting for a worker"}`,
    );
  }
}
