import { hasEnded } from "../../../../core/runs/document.ts";
import type { RepoIdentity } from "../../../platform/durable-objects.ts";
import { logError } from "../../../platform/log.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { needsTurn, type RunRow } from "./row.ts";

/** What a run's Workflow is started with. */
export interface RunParams extends Pick<RunRow, "id" | "generation"> {
  repo: RepoIdentity;
}

const ENDED = new Set(["errored", "terminated", "complete"]);

/** Starts and wakes runs' Workflows. An event carries nothing: the Workflow then reads the record. */
export class Workflows {
  readonly #context: RecordContext;
  /** Looking an instance up reads its whole history, which costs more than the event does. */
  readonly #handles = new Map<string, WorkflowInstance>();

  constructor(context: RecordContext) {
    this.#context = context;
  }

  /** Notes the event that a Workflow will wait for next, or that it has ended. */
  expect(run: Pick<RunRow, "id" | "generation">, eventType: string | undefined): void {
    const { db } = this.#context;
    const instance = this.#instance(run);
    if (eventType)
      db.run(
        "INSERT OR REPLACE INTO run_waits (instance, event_type) VALUES (?, ?)",
        instance,
        eventType,
      );
    else {
      db.run("DELETE FROM run_waits WHERE instance = ?", instance);
      this.#handles.delete(instance);
    }
  }

  /** Not awaited by a write: if this fails, or the object dies first, the watchdog makes up for it. */
  soon(action: "start" | "wake", run: RunRow): void {
    const { env, repo } = this.#context;
    queueMicrotask(() => {
      this[action](run).catch((error) => logError(env, { repo: repo.slug, run: run.id }, error));
    });
  }

  wakeIfDue(run: RunRow): void {
    if (run.status === "running" && needsTurn(run)) this.soon("wake", run);
  }

  async start(run: RunRow): Promise<void> {
    const { env, repo } = this.#context;
    const id = this.#instance(run);
    const params: RunParams = { repo, id: run.id, generation: run.generation };
    this.#handles.set(id, await env.RUNS.create({ id, params }));
  }

  /** Starts the Workflow if there is none, as after a restore. */
  async wake(run: RunRow): Promise<void> {
    const { db } = this.#context;
    const id = this.#instance(run);
    const query = "SELECT event_type FROM run_waits WHERE instance = ?";
    const awaited = db.first<{ event_type: string }>(query, id)?.event_type;

    const instance = await this.#find(id);
    if (!instance) return this.start(run);
    // After a local restart a Workflow stands still until some event arrives, awaited or not. The
    // awaited one costs it steps, of which it has only so many, so it goes only when there is news.
    const hasNews = needsTurn(run) || hasEnded(run.status);
    const type = (hasNews && awaited) || "nudge";
    await instance.sendEvent({ type, payload: {} }).catch((error: unknown) => {
      this.#handles.delete(id);
      throw error;
    });
  }

  /** Whether the run's Workflow has ended for good. One that is gone is made again by `wake`. */
  async hasDied(run: RunRow): Promise<boolean> {
    const id = this.#instance(run);
    // Not the kept handle, which would not show that its instance is gone.
    this.#handles.delete(id);
    const instance = await this.#find(id);
    return instance !== undefined && ENDED.has((await instance.status()).status);
  }

  async #find(id: string): Promise<WorkflowInstance | undefined> {
    const { RUNS } = this.#context.env;
    const instance = this.#handles.get(id) ?? (await RUNS.get(id).catch(() => undefined));
    if (instance) this.#handles.set(id, instance);
    return instance;
  }

  #instance({ id, generation }: Pick<RunRow, "id" | "generation">): string {
    return `${this.#context.repo.id}-${id}-${generation}`;
  }
}
