import type { QueuedJob } from "../../../../core/jobs.ts";
import { type Meaning, MeaningSpace, type Vector } from "../../../../core/learnings/meaning.ts";
import { noteOf } from "../../../../core/learnings/note.ts";
import { type EmbeddingSettings, embeddingModelOf } from "../../../../core/learnings/settings.ts";
import { Outbox } from "../../../platform/record/outbox.ts";
import { SettingStore } from "../../../platform/record/settings.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Database } from "../../../platform/storage/database.ts";
import { LearningRows } from "./rows.ts";

export const EMBED_JOB: QueuedJob = { kind: "embed", key: "ledger" };

export interface Embedder {
  model: string;
  settings: EmbeddingSettings;
  /** Whether the stored vectors are this model's. */
  isStarted: boolean;
}

interface Progress {
  model: string;
  floor: number;
  through: number;
}

/** A vector for each row, made in the background by the model that the settings name. */
export class VectorStore {
  static readonly calls = {
    name: "vectors",
    reads: ["embedder", "waiting"],
    updates: ["start", "save"],
  } as const;

  readonly #context: RecordContext;
  readonly #db: Database;
  /** The stored vectors, read when they are first needed. */
  #space: MeaningSpace | undefined;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#db = context.db;
    const embedSoon = (): void => this.#embedSoon();
    context.log.listen({ "learning.added": embedSoon, "settings.changed": embedSoon });
  }

  embedder(): Embedder | undefined {
    const settings = this.#context.store(SettingStore).get().embedding;
    const model = settings && embeddingModelOf(settings);
    return model ? { model, settings, isStarted: this.#progress()?.model === model } : undefined;
  }

  /** Drops another model's vectors, which cannot be compared with this one's. */
  start(model: string, floor: number): void {
    if (this.#progress()?.model === model) return;
    this.#db.run("DELETE FROM learning_vectors");
    const replace =
      "INSERT OR REPLACE INTO learning_embedder (only, model, floor, through) VALUES (1, ?, ?, 0)";
    this.#db.run(replace, model, floor);
    this.#space = undefined;
  }

  /** The next rows to embed. None once the settings have moved on to another model. */
  waiting(model: string, limit: number): { number: number; text: string }[] {
    const progress = this.#progress();
    if (progress?.model !== model || this.embedder()?.model !== model) return [];
    const clause =
      "WHERE number > ? AND +status NOT IN ('superseded', 'redacted') ORDER BY number LIMIT ?";
    const found = this.#context.store(LearningRows).select(clause, progress.through, limit);
    return Array.from(found, ([number, { row }]) => ({
      number,
      text: (row && noteOf(row)) || "-",
    }));
  }

  save(model: string, numbers: readonly number[], vectors: readonly Vector[]): void {
    if (this.#progress()?.model !== model) return;
    for (const [at, number] of numbers.entries()) {
      const vector = vectors[at] as Vector;
      // The row may have been redacted while the provider worked.
      const isSaved = this.#db.run(
        `INSERT OR IGNORE INTO learning_vectors (number, vector)
         SELECT number, ? FROM learnings WHERE number = ? AND status != 'redacted'`,
        new Uint8Array(vector),
        number,
      );
      if (isSaved) this.#space?.set(number, vector);
    }
    this.#db.run("UPDATE learning_embedder SET through = max(through, ?)", Math.max(...numbers));
  }

  erase(id: string): void {
    const number = "SELECT number FROM learnings WHERE id = ?";
    this.#db.run(`DELETE FROM learning_vectors WHERE number = (${number})`, id);
    this.#space = undefined;
  }

  /** The vectors of the model in use; with a `meaning`, only if that is the model which made it. */
  space(meaning?: Meaning): MeaningSpace | undefined {
    const model = this.embedder()?.model;
    if (!model) return undefined;
    // The provider has just answered, so this is the time to catch up after an outage or a restore.
    if (meaning) this.#embedSoon();
    const progress = this.#progress();
    if (progress?.model !== model || (meaning && meaning.model !== model)) return undefined;
    this.#space ??= this.#load(progress.floor);
    return this.#space;
  }

  #embedSoon(): void {
    const embedder = this.embedder();
    if (!embedder || (embedder.isStarted && this.waiting(embedder.model, 1).length === 0)) return;
    this.#context.store(Outbox).add(EMBED_JOB);
  }

  #load(floor: number): MeaningSpace {
    const space = new MeaningSpace(floor);
    const query = "SELECT number, vector FROM learning_vectors ORDER BY number";
    for (const { number, vector } of this.#db.each<{ number: number; vector: ArrayBuffer }>(
      query,
    )) {
      space.set(number, new Int8Array(vector));
    }
    return space;
  }

  #progress(): Progress | undefined {
    return this.#db.first("SELECT model, floor, through FROM learning_embedder");
  }
}
