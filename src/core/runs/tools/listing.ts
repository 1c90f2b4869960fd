import { formatBytes } from "../../limits.ts";
import { byteLength } from "../../text.ts";
import { MAX_TOOL_BYTES } from "../limits.ts";
import { cutText } from "../values.ts";

/** Kept free for the line that says what was left out. */
const NOTICE_BYTES = 200;

/** A tool's answer, line by line. It never passes the byte limit, and says so when it is cut. */
export class Listing {
  readonly #lines: string[] = [];
  #room = MAX_TOOL_BYTES - NOTICE_BYTES;
  #notice: string | undefined;

  get length(): number {
    return this.#lines.length;
  }

  get isCut(): boolean {
    return this.#notice !== undefined;
  }

  /** `advice` is what to do about it if this is the line that does not fit. */
  add(line: string, advice = "Ask for less."): void {
    if (this.isCut) return;
    const bytes = byteLength(line) + 1;
    if (bytes > this.#room) {
      if (this.length === 0) this.#lines.push(cutText(line, this.#room));
      this.cut(`Cut at ${formatBytes(MAX_TOOL_BYTES)}. ${advice}`);
      return;
    }
    this.#room -= bytes;
    this.#lines.push(line);
  }

  cut(notice: string): void {
    this.#notice ??= `[${notice}]`;
  }

  text(ifEmpty: string): string {
    const lines = this.#notice ? [...this.#lines, this.#notice] : this.#lines;
    return lines.length > 0 ? lines.join("\n") : ifEmpty;
  }
}

export function listUpTo(limit: number, names: readonly string[], ifEmpty: string): string {
  const listing = new Listing();
  for (const name of names.slice(0, limit)) listing.add(name);
  if (names.length > limit) {
    listing.cut(`Cut at ${limit} of ${names.length}. Raise limit for more.`);
  }
  return listing.text(ifEmpty);
}
