import { RETENTION_DAYS } from "../../../../core/limits.ts";
import { HeadStore } from "../../../platform/record/heads.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Timer } from "../../../platform/record/timers.ts";
import { openRepo } from "../../../platform/repo.ts";
import { takeBounded } from "../../../platform/storage/page.ts";
import { deleteUnder } from "../../../platform/storage/r2.ts";
import { HarnessStore } from "../../gates/store/harnesses.ts";
import { RunTestStore } from "../../gates/store/run-tests.ts";
import { RunStore } from "../../runs/store/runs.ts";
import { TaskStore } from "../../tasks/store/tasks.ts";
import { collectionQueries } from "../git-queries.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const INTERVAL_MS = 7 * DAY_MS;
const ERASED_PER_STEP = 1_000;
const RUNS_PER_STEP = 20;

/** Events whose erasable part is the tail of a command's output. */
const WITH_OUTPUT = ["gate.ran", "task.evidence"];

/**
 * Each week, removes the bulk that has not been used for RETENTION_DAYS: git objects, commands'
 * output and runs' transcripts. No event goes, and so no verdict changes. It works in short steps,
 * because every other timer waits for the one that is firing.
 */
export class Collector {
  readonly #context: RecordContext;
  readonly #timer: Timer;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#timer = context.timers.kind("collection", async () => {
      const isDone = await this.step();
      this.#timer.set("", Date.now() + (isDone ? INTERVAL_MS : 0));
    });
    if (!this.#timer.isSet("")) this.#timer.set("", Date.now() + INTERVAL_MS);
  }

  /** Does some of the work, and says whether that was the last of it. */
  async step(): Promise<boolean> {
    const cutoff = new Date(Date.now() - RETENTION_DAYS * DAY_MS);
    if (this.#eraseOutput(cutoff) || (await this.#deleteRunData(cutoff))) return false;
    return this.#collectObjects(cutoff);
  }

  #eraseOutput(cutoff: Date): boolean {
    const { db, log, store } = this.#context;
    const old = db.all<{ seq: number }>(
      `SELECT seq FROM erasable_parts CROSS JOIN events USING (seq)
       WHERE type IN (SELECT value FROM json_each(?)) AND at < ? LIMIT ?`,
      JSON.stringify(WITH_OUTPUT),
      cutoff.toISOString(),
      ERASED_PER_STEP,
    );
    for (const { seq } of old) {
      log.erase(seq);
      store(RunTestStore).erase(seq);
    }
    return old.length > 0;
  }

  /** Transcripts, and any checkpoint that a crash or a restore left behind. */
  async #deleteRunData(cutoff: Date): Promise<boolean> {
    const { db, env, repo } = this.#context;
    const began = new Date();
    const runs = db.all<{ id: string; checkpoint: string }>(
      `SELECT id, document ->> 'checkpoint' AS checkpoint FROM runs
       WHERE ended_at < ? AND id NOT IN (SELECT id FROM collected_runs) LIMIT ?`,
      cutoff.toISOString(),
      RUNS_PER_STEP,
    );
    for (const { id, checkpoint } of runs) {
      // The run may be resumed meanwhile, and write more.
      const keeps = ({ key, uploaded }: R2Object): boolean =>
        uploaded >= began || key === `${repo.id}/${checkpoint}`;
      for (const folder of ["transcripts", "checkpoints"]) {
        await deleteUnder(env.RUN_DATA, `${repo.id}/${id}/${folder}/`, keeps);
      }
      db.run("INSERT OR IGNORE INTO collected_runs (id) VALUES (?)", id);
    }
    return runs.length > 0;
  }

  async #collectObjects(cutoff: Date): Promise<boolean> {
    const { db, env, log, repo, store } = this.#context;
    const tip = store(HeadStore).trustedTip();
    const readTo = db.first<{ read_to: number }>("SELECT read_to FROM collection")?.read_to;
    const start = readTo ?? this.#lastEventBefore(cutoff);
    // Each step reads on to the log's end, so that what was used a moment ago is marked too.
    const { rows: events, more } = takeBounded(log.after(start), ({ data }) => data.length);
    const naming = [...events.map(({ data }) => data), ...(more ? [] : this.#stillInUse())];

    const objects = openRepo(env, repo).git(collectionQueries);
    const isFirst = readTo === undefined;
    if (isFirst && tip) {
      naming.push(...(await objects.bases({ tip, heads: store(TaskStore).activeObjects() })));
    }
    const isDone = await objects.collectObjects({
      isFirst,
      roots: [...new Set(naming.join(" ").match(/\b[0-9a-f]{40}\b/g))],
      storedBefore: more ? undefined : cutoff.getTime(),
    });
    if (isDone) db.run("DELETE FROM collection");
    else
      db.run(
        "INSERT OR REPLACE INTO collection (id, read_to) VALUES (1, ?)",
        events.at(-1)?.seq ?? start,
      );
    return isDone;
  }

  #lastEventBefore(cutoff: Date): number {
    const query = "SELECT seq FROM events WHERE at < ? ORDER BY seq DESC LIMIT 1";
    return this.#context.db.first<{ seq: number }>(query, cutoff.toISOString())?.seq ?? 0;
  }

  /** Text that names what stays however old it is. */
  #stillInUse(): string[] {
    const { store } = this.#context;
    return [
      store(HeadStore).trustedTip() ?? "",
      ...store(TaskStore).activeObjects(),
      ...store(HarnessStore).activeTrees(),
      ...store(RunStore).activeObjects(),
    ];
  }
}
