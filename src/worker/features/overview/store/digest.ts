import { type Digest, MonthTally } from "../../../../core/overview/digest.ts";
import type { RecordContext } from "../../../platform/record/store.ts";

interface CountedEvent {
  type: "verdict.given" | "research.judged" | "review.concluded";
  data: string;
}

/** It keeps its last tally in memory and writes nothing, so a refresh reads only the new events. */
export class DigestStore {
  static readonly calls = { name: "digest", reads: ["of"] } as const;

  readonly #context: RecordContext;
  #last: { tally: MonthTally; throughSeq: number } | undefined;

  constructor(context: RecordContext) {
    this.#context = context;
  }

  of(month: string): Digest {
    const { tally, throughSeq } =
      this.#last?.tally.digest.month === month
        ? this.#last
        : { tally: new MonthTally(month), throughSeq: this.#lastBefore(month) };
    // No day is the 32nd, so this sorts after all of the month's times.
    const lastSeq = this.#lastBefore(`${month}-32`);
    const events = this.#context.db.each<CountedEvent>(
      `SELECT type, data FROM events WHERE seq > ? AND seq <= ?
       AND type IN ('verdict.given', 'research.judged', 'review.concluded')`,
      throughSeq,
      lastSeq,
    );
    for (const event of events) {
      const data = JSON.parse(event.data);
      if (event.type === "verdict.given") tally.addVerdict(data);
      else if (event.type === "review.concluded") tally.digest.findings_fixed += data.fixed;
      else if (data.standing.state === "refused") tally.digest.refused.research++;
    }
    this.#last = { tally, throughSeq: lastSeq };
    return tally.digest;
  }

  /** By halving, since an index of times would cost a write for every event. */
  #lastBefore(time: string): number {
    const { db, log } = this.#context;
    let [low, high] = [0, log.head().seq];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (db.first("SELECT 1 FROM events WHERE seq = ? AND at < ?", middle, time)) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
