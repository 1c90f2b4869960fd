import { appendFileSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { randomHex } from "../../core/digest.ts";
import type { HookEvent } from "./event.ts";
import { type StatePlace, statePath } from "./state.ts";

/** What one run of a hook gave to a conversation. */
interface Entry {
  run: string;
  ids: string[];
  /** The files that it was for. */
  files?: string[];
  /** The scopes that then had no row left to give, as `scopeKey` spells them. */
  spent?: string[];
}

/**
 * What a conversation has been given since it began or was compacted. Agents run tools side by
 * side, so this is a file that hooks only append to, and a row belongs to the first that names it.
 */
export class Given {
  readonly #path: string;

  /** A subagent has a context of its own, which holds nothing that its parent was given. */
  constructor(place: StatePlace, { conversation, subagent }: HookEvent) {
    this.#path = statePath(place, "given", conversation, subagent);
  }

  read(): Record<"ids" | "files" | "spent", Set<string>> {
    const entries = this.#entries();
    const all = (key: "ids" | "files" | "spent"): Set<string> =>
      new Set(entries.flatMap((entry) => entry[key] ?? []));
    return { ids: all("ids"), files: all("files"), spent: all("spent") };
  }

  /** Gives those of the ids that another hook got to first. */
  claim(entry: Omit<Entry, "run">): string[] {
    const run = randomHex(8);
    mkdirSync(dirname(this.#path), { recursive: true });
    appendFileSync(this.#path, `${JSON.stringify({ run, ...entry })}\n`);
    const entries = this.#entries();
    const before = entries.slice(
      0,
      entries.findIndex((each) => each.run === run),
    );
    const taken = new Set(before.flatMap(({ ids }) => ids));
    return entry.ids.filter((id) => taken.has(id));
  }

  forget(): void {
    rmSync(this.#path, { force: true });
  }

  #entries(): Entry[] {
    try {
      // What follows the last line break is still being written.
      const lines = readFileSync(this.#path, "utf8").split("\n").slice(0, -1);
      return lines.map((line) => JSON.parse(line));
    } catch {
      return [];
    }
  }
}
