import { type AnyInput, type Calls, callsThrough } from "../api/calls.ts";
import { IDEMPOTENCY_HEADER, LACKS_OBJECTS_HEADER, type Operation } from "../api/operation.ts";
import { operations } from "../api/operations.ts";
import { randomHex } from "../core/digest.ts";
import { Problem } from "../core/problem.ts";
import { type Endpoint, send } from "./send.ts";
import { fetchTransport, type Transport } from "./transport.ts";
import { type Objects, uploadInBatches } from "./upload.ts";

export interface ClientOptions extends Omit<Endpoint, "transport"> {
  /**
   * Gives those of the git objects that it has. With it the client settles `objects-missing` by
   * itself; without it, that problem is thrown like any other.
   */
  supply?(ids: string[]): Objects;
  transport?: Transport;
}

export interface Client extends Calls {
  /** Uploads any number of git objects, and gives how many there were. */
  upload(objects: Objects): Promise<number>;
  /** Uploads them if this token may. A reader's may not, and is answered from what is there. */
  offer(objects: Objects): Promise<number>;
}

/** One method for each operation. A problem is thrown as a `Problem`; a refusal is an answer. */
export function createClient({ supply, ...options }: ClientOptions): Client {
  const endpoint = { ...options, transport: options.transport ?? fetchTransport };

  function upload(objects: Objects): Promise<number> {
    return uploadInBatches(objects, async (parts) => {
      const body = await endpoint.transport.gzip(parts);
      await send(endpoint, operations.uploadObjects, { body }, {});
    });
  }

  function offer(objects: Objects): Promise<number> {
    return upload(objects).catch((error) => {
      if (error instanceof Problem && error.document.status === 403) return 0;
      throw error;
    });
  }

  async function call(operation: Operation, input: AnyInput): Promise<unknown> {
    const headers: Record<string, string> = {};
    // With a key, a transport can safely repeat a write whose answer was lost.
    if (operation.method !== "GET") {
      headers[IDEMPOTENCY_HEADER] = input.idempotencyKey ?? randomHex(16);
    }

    const asked = new Set<string>();
    for (;;) {
      try {
        return await send(endpoint, operation, input, headers);
      } catch (error) {
        const missing = error instanceof Problem ? error.document.missing : undefined;
        if (!missing || !supply || LACKS_OBJECTS_HEADER in headers) throw error;
        // Each id is offered once, so the exchange always ends.
        const fresh = missing.filter((id) => !asked.has(id));
        for (const id of fresh) asked.add(id);
        const sent = fresh.length > 0 ? await offer(supply(fresh)) : 0;
        if (sent === 0) headers[LACKS_OBJECTS_HEADER] = "true";
      }
    }
  }

  return { ...callsThrough((name, input) => call(operations[name], input)), upload, offer };
}
