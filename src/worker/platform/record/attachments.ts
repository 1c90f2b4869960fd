import type { Actor } from "../../../core/actor.ts";
import { MAX_ROW_BYTES } from "../storage/database.ts";
import type { EventLog, Journal } from "./event-log.ts";

/** A UTF-16 code unit takes at most three bytes, and a part may grow by one to end a pair. */
const PART_LENGTH = Math.floor(MAX_ROW_BYTES / 3) - 1;

interface DocumentEvents {
  "research.part": null;
}

/** JSON that may be too large for one event, kept as the erasable parts of several. */
export class Documents {
  readonly #log: EventLog;
  readonly #journal: Journal<DocumentEvents>;

  constructor(log: EventLog) {
    this.#log = log;
    this.#journal = log.journal<DocumentEvents>({ "research.part": () => {} });
  }

  put(actor: Actor, document: unknown): number[] {
    const json = JSON.stringify(document);
    const parts: number[] = [];
    for (let start = 0; start < json.length; ) {
      let part = json.slice(start, start + PART_LENGTH);
      if (!part.isWellFormed()) part = json.slice(start, start + PART_LENGTH + 1);
      parts.push(this.#journal.append("research.part", actor, null, part).seq);
      start += part.length;
    }
    return parts;
  }

  get<Document>(parts: readonly number[]): Document {
    return JSON.parse(parts.map((seq) => this.#log.erasable(seq)).join(""));
  }
}
