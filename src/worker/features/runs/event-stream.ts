import { toBytes } from "../../../core/text.ts";
import type { Repo } from "../../platform/repo.ts";
import { RunStore } from "./store/runs.ts";

/** Proxies, and our own client, give up on a connection that is silent for long. */
const HEARTBEAT_MS = 20_000;
const HEARTBEAT = ":\n\n";

/** A run's progress as server-sent events. The stream closes after the run's last. */
export function eventStream(repo: Repo, id: string, after: number): ReadableStream<Uint8Array> {
  let seen = after;
  return new ReadableStream({
    start: (stream) => stream.enqueue(toBytes(HEARTBEAT)),
    async pull(stream) {
      const { events, more } = await repo.read(RunStore).events(id, seen, HEARTBEAT_MS);
      seen = events.at(-1)?.id ?? seen;
      const text = events.map((event) => `id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`);
      stream.enqueue(toBytes(text.join("") || HEARTBEAT));
      if (!more) stream.close();
    },
  });
}
