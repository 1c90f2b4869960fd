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
  readonly #erasedParts = new Set<unknown>();

  see({ seq, type, data, erasable, erasable_hash }: StoredEvent): void {
    const isErased = erasable_hash !== null && erasable === null;
    if (type === "learning.redacted") {
      this.#lacking.delete(fieldOf(data, "id"));
    } else if (type.startsWith("learning.")) {
      if (isErased) this.#note(fieldOf(data, "id"), seq);
    } else if (type.startsWith("research.")) {
      const parts = [fieldOf(data, "parts")].flat();
      const lost = isErased ? seq : parts.find((part) => this.#erasedParts.has(part));
      if (typeof lost === "number") this.#note("research", lost);
    } else if (type === "attachment.part" && isErased) {
      this.#erasedParts.add(seq);
    }
  }

  /** For when the whole log has been seen. */
  faults(): string[] {
    return [...this.#lacking.values()].map(
      (seq) => `The text of event ${seq} is gone, and no redaction accounts for that.`,
    );
  }

  #note(subject: unknown, seq: number): void {
    if (!this.#lacking.has(subject)) this.#lacking.set(subject, seq);
  }
}

function fieldOf(data: string, name: string): unknown {
  const value = parseJson(data, "An event's data");
  return isObject(value) ? value[name] : undefined;
}
