import type { StoredEvent } from "./chain.ts";
import { isObject, parseJson } from "./json.ts";

/**
 * The chain holds without an event's erasable part, so it cannot show that one was taken away.
 * Secrets, output and checkpoints go in the ordinary course. A learning's text goes only with a
 * later redaction, and research never goes.
 */
export class LostTexts {
  /** The first event that lacks its text, for each learning and for research as a whole. */
  readonly #lacking = new Map<unknown, number>();

  see({ seq, type, data, erasable, erasable_hash }: StoredEvent): void {
    if (type === "learning.redacted") {
      this.#lacking.delete(learningOf(data));
    } else if (erasable_hash !== null && erasable === null && /^(learning|research)\./.test(type)) {
      const subject = type.startsWith("learning.") ? learningOf(data) : "research";
      if (!this.#lacking.has(subject)) this.#lacking.set(subject, seq);
    }
  }

  /** For when the whole log has been seen. */
  faults(): string[] {
    return [...this.#lacking.values()].map(
      (seq) => `The text of event ${seq} is gone, and no redaction accounts for that.`,
    );
  }
}

function learningOf(data: string): unknown {
  const value = parseJson(data, "An event's data");
  return isObject(value) ? value.id : undefined;
}
