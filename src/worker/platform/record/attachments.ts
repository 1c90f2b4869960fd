import type { Actor } from "../../../core/actor.ts";
import { MAX_ROW_BYTES } from "../storage/database.ts";
import type { Journal } from "./event-log.ts";
import type { RecordContext } from "./store.ts";
import type { Timer } from "./timers.ts";

/**
 * How an event's data refers to a large or erasable text, of which it may have several: by the
 * events whose erasable parts hold it, or by its key in R2.
 */
export type Attachment = readonly number[] | string;

/** An attachment on its way in or out of the record: the text itself, or its key in R2. */
export type Content = { text: string } | { key: string };

/** Whether a text that was staged in R2 is this attachment's. One that is not can be discarded. */
export function isAttached(content: Content, attachment: Attachment): boolean {
  return "key" in content && content.key === attachment;
}

interface AttachmentEvents {
  "attachment.part": null;
  /** The same, in logs of format 1. */
  "research.part": null;
}

/** A UTF-16 code unit takes at most three bytes, and a part may grow by one to end a pair. */
const PART_LENGTH = Math.floor(MAX_ROW_BYTES / 3) - 1;

/** Texts of any size that belong to events. Each can be erased alone, and the chain still holds. */
export class AttachmentStore {
  readonly #context: RecordContext;
  readonly #journal: Journal<AttachmentEvents>;
  readonly #deletions: Timer;

  constructor(context: RecordContext) {
    const { env, log, repo, timers } = context;
    this.#context = context;
    this.#journal = log.journal<AttachmentEvents>({
      "attachment.part": () => {},
      "research.part": () => {},
    });
    this.#deletions = timers.kind("attachment", (key) => env.RUN_DATA.delete(`${repo.id}/${key}`));
  }

  /** Call it in the transaction of the event that will refer to the attachment. */
  add(actor: Actor, content: Content): Attachment {
    return "key" in content ? content.key : this.addText(actor, content.text);
  }

  /** Keeps a text in the record itself, where a store can read it inside a transaction. */
  addText(actor: Actor, text: string): number[] {
    const parts: number[] = [];
    for (let start = 0; start < text.length; ) {
      let part = text.slice(start, start + PART_LENGTH);
      if (/[\ud800-\udbff]$/.test(part)) part = text.slice(start, start + PART_LENGTH + 1);
      parts.push(this.#journal.append("attachment.part", actor, null, part).seq);
      start += part.length;
    }
    return parts;
  }

  /** Nothing once it has been erased from the record. */
  content(attachment: Attachment): Content | undefined {
    if (typeof attachment === "string") return { key: attachment };
    const text = this.text(attachment);
    return text === undefined ? undefined : { text };
  }

  text(parts: readonly number[]): string | undefined {
    const texts = parts.map((seq) => this.#context.log.erasable(seq));
    return texts.includes(undefined) ? undefined : texts.join("");
  }

  /** `keepInR2Ms` leaves it there for a backup under way, which reads R2 after the log. */
  erase(attachment: Attachment, keepInR2Ms = 0): void {
    if (typeof attachment === "string") this.#deletions.set(attachment, Date.now() + keepInR2Ms);
    else for (const seq of attachment) this.#context.log.erase(seq);
  }
}
