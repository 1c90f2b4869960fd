import { afterEach, expect, test, vi } from "vitest";
import type { QueuedJob } from "../../../../src/core/jobs.ts";
import { MAX_JOB_ATTEMPTS } from "../../../../src/core/jobs.ts";
import type { JobMessage, Outbox } from "../../../../src/worker/platform/record/outbox.ts";
import { inRecord } from "../../../support/record.ts";

const fetching: QueuedJob = { kind: "fetch", key: "a".repeat(40) };
const HOUR_MS = 3_600_000;

afterEach(() => vi.useRealTimers());

/** `after(ms)` moves the clock on and gives the jobs that were then sent to the queue. */
function withOutbox(
  work: (outbox: Outbox, after: (ms: number) => Promise<QueuedJob[]>) => Promise<void>,
) {
  // So far ahead that the runtime's own alarm never goes off.
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 1000 * HOUR_MS });
  return inRecord((record) => {
    const sent: QueuedJob[] = [];
    const JOBS = { send: async ({ job }: JobMessage) => sent.push(job) };
    Object.assign(record, { env: { ...record.env, JOBS, SLOW_JOBS: JOBS } });
    return work(record.stores.outbox, async (ms) => {
      vi.setSystemTime(Date.now() + ms);
      await record.timers.fire((error) => expect.unreachable(String(error)));
      return sent.splice(0);
    });
  });
}

test("a job is sent until it is claimed, and a doubled message finds it taken", () =>
  withOutbox(async (outbox, after) => {
    outbox.add(fetching);
    outbox.add(fetching);
    expect(await after(0)).toEqual([fetching]);
    expect(await after(10_000)).toEqual([fetching]);

    const ticket = outbox.claim(fetching) as string;
    expect(outbox.claim(fetching)).toBeUndefined();
    outbox.finish(fetching, ticket);
    expect(await after(HOUR_MS)).toEqual([]);
  }));

test("one that is added while it runs is done again", () =>
  withOutbox(async (outbox, after) => {
    outbox.add(fetching);
    await after(0);
    const ticket = outbox.claim(fetching) as string;
    outbox.add(fetching);
    outbox.finish(fetching, ticket);
    expect(await after(1000)).toEqual([fetching]);
  }));

test("a consumer whose lease ran out cannot finish the job for the next", () =>
  withOutbox(async (outbox, after) => {
    outbox.add(fetching);
    await after(0);
    const late = outbox.claim(fetching) as string;
    await after(HOUR_MS);
    expect(outbox.claim(fetching)).toBeDefined();
    outbox.finish(fetching, late);
    expect(await after(HOUR_MS)).toEqual([fetching]);
  }));

test.each([
  ["fails", { code: "forge-unavailable", detail: "502" }, "502"],
  ["kills its consumer", undefined, "No consumer lived to finish it."],
])("one that always %s becomes a dead letter, until it is revived", (_, failure, error) =>
  withOutbox(async (outbox, after) => {
    outbox.add(fetching);
    for (let attempt = 1; attempt <= MAX_JOB_ATTEMPTS; attempt++) {
      expect(await after(HOUR_MS)).toEqual([fetching]);
      const ticket = outbox.claim(fetching) as string;
      if (failure) outbox.finish(fetching, ticket, failure);
    }
    expect(await after(HOUR_MS)).toEqual([]);
    expect(outbox.deadLetters({ limit: 9 }).items).toEqual([
      { ...fetching, commit: fetching.key, attempts: MAX_JOB_ATTEMPTS, error },
    ]);

    expect(outbox.revive()).toBe(1);
    expect(await after(0)).toEqual([fetching]);
  }),
);

test("a rate limit holds back the forge's other jobs, and uses up no attempt", () =>
  withOutbox(async (outbox, after) => {
    const limit = { code: "forge-rate-limited", detail: "", retry_after: 3600 };
    outbox.add(fetching);
    for (let round = 0; round <= MAX_JOB_ATTEMPTS; round++) {
      expect(await after(HOUR_MS)).toEqual([fetching]);
      outbox.finish(fetching, outbox.claim(fetching) as string, limit);
    }

    const status: QueuedJob = { kind: "status", key: "b".repeat(40) };
    const credit: QueuedJob = { ...status, kind: "credit" };
    outbox.add(status);
    outbox.add(credit);
    await after(0);
    expect(outbox.claim(status)).toBeUndefined();
    outbox.finish(credit, outbox.claim(credit) as string);
    expect(await after(HOUR_MS - 1)).toEqual([]);
    expect(await after(1)).toEqual([fetching, status]);
  }));
