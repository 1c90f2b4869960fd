import { compactRecord } from "../storage/disk.ts";
import type { RecordContext } from "./store.ts";
import type { Timer } from "./timers.ts";

/** Time for the request that erased something to do the compaction itself. */
const GRACE_MS = 5_000;

/** Clears erased text out of the record's file. A timer makes up for a crash before that is done. */
export class Compactor {
  static readonly calls = { name: "compactor", updates: ["compactIfDue"] } as const;

  readonly #context: RecordContext;
  readonly #timer: Timer;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#timer = context.timers.kind("compaction", () => this.compactIfDue());
  }

  /** Call it in the transaction that erases something which must not be recovered. */
  schedule(): void {
    if (this.#context.env.DISK) this.#timer.set("", Date.now() + GRACE_MS);
  }

  async compactIfDue(): Promise<void> {
    if (!this.#timer.isSet("")) return;
    await compactRecord(this.#context.env, this.#context.state);
    this.#timer.clear("");
  }
}
