import * as z from "zod";
import { time } from "../../../core/ci/payload.ts";
import { tolerate } from "../../../core/problem.ts";
import type { AppApi } from "../../platform/forge/github/app-api.ts";

/** GitHub redelivers nothing older. */
const KEPT_MS = 3 * 24 * 60 * 60_000;
/** A delivery is listed only some time after it was made. */
const OVERLAP_MS = 5 * 60_000;
const MAX_ATTEMPTS = 5;
/** GitHub allows an App about 180 writes a minute. The rest wait for the next pass. */
const MAX_PER_PASS = 150;

const deliverySchema = z.object({
  /** Past 2^53, Octokit gives a bigint. */
  id: z.union([z.int(), z.bigint()]),
  guid: z.string(),
  delivered_at: time,
  status_code: z.int(),
});
type Delivery = z.output<typeof deliverySchema>;

export interface RedeliveryState {
  /** Every delivery before this time has arrived, has been asked for again, or was given up. */
  settledUntil: number;
  /** How often each of the deliveries that are still missing has been asked for, by guid. */
  attempts: Map<string, number>;
}

/** Asks GitHub again for each delivery that never reached the service or that it could not take. */
export async function redeliverMissed(
  api: AppApi,
  before: RedeliveryState | undefined,
): Promise<{ state: RedeliveryState; count: number }> {
  const now = Date.now();
  const since = Math.max((before?.settledUntil ?? 0) - OVERLAP_MS, now - KEPT_MS);
  const state: RedeliveryState = { settledUntil: now, attempts: new Map() };
  let count = 0;

  for (const { id, guid, delivered_at } of await missedSince(api, since)) {
    let attempts = before?.attempts.get(guid) ?? 0;
    if (attempts < MAX_ATTEMPTS && count === MAX_PER_PASS) {
      state.settledUntil = Math.min(state.settledUntil, delivered_at);
    } else if (attempts < MAX_ATTEMPTS) {
      const route = "POST /app/hook/deliveries/{delivery_id}/attempts";
      await api
        .call(route, { delivery_id: String(id) }, z.unknown())
        .catch(tolerate("forge-refused"));
      attempts++;
      count++;
    }
    if (attempts > 0) state.attempts.set(guid, attempts);
  }
  return { state, count };
}

/** Oldest first. A redelivery has its original's guid, and the latest attempt speaks for them all. */
async function missedSince(api: AppApi, since: number): Promise<Delivery[]> {
  const seen = new Set<string>();
  const missed: Delivery[] = [];
  for await (const page of api.pages("GET /app/hook/deliveries", {}, deliverySchema.array())) {
    for (const delivery of page) {
      if (delivery.delivered_at < since) return missed.reverse();
      if (!seen.has(delivery.guid) && isMissed(delivery)) missed.push(delivery);
      seen.add(delivery.guid);
    }
  }
  return missed.reverse();
}

/** A delivery that the service read and refused would only be refused again. */
function isMissed({ status_code: status }: Delivery): boolean {
  return (status < 200 || status >= 300) && ![400, 413, 422].includes(status);
}
