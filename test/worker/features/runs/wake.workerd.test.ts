import { expect, it } from "vitest";
import type { RunRow } from "../../../../src/worker/features/runs/store/row.ts";
import { Workflows } from "../../../../src/worker/features/runs/store/workflows.ts";
import { inRecord } from "../../../support/record.ts";

it.each([
  ["is in a long model call", {}, "nudge"],
  ["has a report to take in", { urgent: 2 }, "wake-1"],
  ["has been cancelled", { status: "cancelled" }, "wake-1"],
])("a Workflow whose run %s gets the event that it needs", (_, fields, expected) =>
  inRecord(async (record) => {
    const sent: string[] = [];
    const instance = { sendEvent: async ({ type }: { type: string }) => sent.push(type) };
    const RUNS = { get: async () => instance } as unknown as typeof record.env.RUNS;
    const workflows = new Workflows({ ...record, env: { ...record.env, RUNS } });
    const run = { id: "run_1", generation: 1, status: "running", taken: 1, urgent: 1, ...fields };
    workflows.expect(run, "wake-1");
    await workflows.wake(run as RunRow);
    expect(sent).toEqual([expected]);
  }),
);
