import { formatBytes, MAX_JSON_BYTES, MIB } from "../../../core/limits.ts";
import { Problem } from "../../../core/problem.ts";
import { readBounded } from "../../platform/storage/read-bounded.ts";

/** A request's bytes. One that declares too great a length is refused before it is read. */
export async function readBody(request: Request, maxBytes = MAX_JSON_BYTES): Promise<Uint8Array> {
  const declared = request.headers.get("content-length");
  let body: Uint8Array | undefined;
  if (declared === null && request.body) body = await readBounded(request.body, maxBytes);
  else if (Number(declared) <= maxBytes) body = await request.bytes();
  if (body) return body;
  throw Problem.tooLarge("too-large", `The body is over the limit of ${formatBytes(maxBytes)}.`);
}

const MAX_DISCARDED_BYTES = 64 * MIB;
const DISCARD_PATIENCE_MS = 250;

/**
 * Reads off the body of a request that is being refused. Many clients finish sending before they
 * read, and would otherwise see a broken connection in place of the problem.
 */
export async function discardBody({ body, bodyUsed }: Request): Promise<void> {
  if (!body || bodyUsed) return;
  const reader = body.getReader();
  for (let bytes = 0; bytes < MAX_DISCARDED_BYTES; ) {
    const chunk = await Promise.race([reader.read(), scheduler.wait(DISCARD_PATIENCE_MS)]);
    if (!chunk || chunk.done) return;
    bytes += chunk.value.length;
  }
}
