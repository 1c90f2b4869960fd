import { addAbortSignal, Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { createParser } from "eventsource-parser";
import type { Client } from "../../client/client.ts";
import type { RunDocument } from "../../core/runs/document.ts";
import { hasEnded } from "../../core/runs/document.ts";
import type { RunEvent } from "../../core/runs/progress.ts";
import { withRetry } from "./retry.ts";

const RECONNECT_MS = 200;

export function readRun(client: Client, id: string): Promise<RunDocument> {
  return withRetry(() => client.getRun({ params: { id } }));
}

/** A run's events after `after`, across broken connections, until its last or until `signal`. */
export async function* follow(
  client: Client,
  id: string,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<RunEvent> {
  let seen = after;
  while (!signal.aborted) {
    const body = await withRetry(() =>
      client.runEvents({ params: { id }, query: { after: seen } }),
    );
    for await (const event of eventsIn(body, signal)) {
      seen = event.id;
      yield event;
    }
    if (signal.aborted) return;
    const { status, events } = await readRun(client, id);
    if (hasEnded(status) && seen >= events) return;
    await sleep(RECONNECT_MS);
  }
}

async function* eventsIn(
  body: AsyncIterable<Uint8Array>,
  signal: AbortSignal,
): AsyncGenerator<RunEvent> {
  const input = addAbortSignal(signal, body instanceof Readable ? body : Readable.from(body));
  const decoder = new TextDecoder();
  const events: RunEvent[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) });
  try {
    for await (const chunk of input) {
      parser.feed(decoder.decode(chunk, { stream: true }));
      yield* events.splice(0);
    }
  } catch {
    // The connection broke. The caller asks again, from the last event that it saw.
  }
}
