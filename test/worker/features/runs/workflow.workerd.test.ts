import { env, type WorkflowStep } from "cloudflare:workers";
import { expect, it, vi } from "vitest";
import { SERVICE } from "../../../../src/core/actor.ts";
import { newId } from "../../../../src/core/digest.ts";
import { KIB } from "../../../../src/core/limits.ts";
import { SERVICE_CEILINGS } from "../../../../src/core/runs/limits.ts";
import { RunData } from "../../../../src/worker/features/runs/data.ts";
import { runDocument } from "../../../../src/worker/features/runs/document.ts";
import { GraphRun } from "../../../../src/worker/features/runs/graph-run.ts";
import { startRun } from "../../../../src/worker/features/runs/start.ts";
import { Workflows } from "../../../../src/worker/features/runs/store/workflows.ts";
import { SettingStore } from "../../../../src/worker/platform/record/settings.ts";
import { openRepo } from "../../../../src/worker/platform/repo.ts";
import { agent, graphOf, set } from "../../../support/graphs.ts";

// These tests run the Workflow's code themselves, to see what it hands to the platform.
let wake = Promise.withResolvers<void>();
vi.spyOn(Workflows.prototype, "start").mockResolvedValue();
vi.spyOn(Workflows.prototype, "wake").mockResolvedValue();

/** Runs a graph on a stand-in for Workers AI. Each step is done `times` times, as after a crash. */
async function drive(graph: object, input: Record<string, unknown>, times: number) {
  const identity = { id: newId("repo"), slug: "team/repo" };
  const repo = openRepo(env, identity);
  const model = {
    provider: "workers-ai",
    name: "@cf/small",
    prices: { "@cf/small": { input: 1, output: 1 } },
  };
  await repo.write(SettingStore).update(SERVICE, { model }, new Map());
  const events = [
    { response: "Hello" },
    { response: "", usage: { prompt_tokens: 3, completion_tokens: 2 } },
  ];
  const stream = [...events.map((event) => JSON.stringify(event)), "[DONE]"].map(
    (data) => `data: ${data}\n\n`,
  );
  const run = vi.fn(
    async () => new Response(stream.join(""), { headers: { "content-type": "text/event-stream" } }),
  );
  const bound = { ...env, AI: { run } as unknown as Ai };
  const { id } = await startRun(bound, repo, SERVICE, {
    graph,
    input,
    executor: "hosted",
    interactive: false,
    confirm: false,
  });

  const sizes: number[] = [];
  const step = {
    async do(name: string, _config: unknown, work: () => Promise<unknown>) {
      for (let lost = 1; lost < times; lost++) await work();
      const result = await work();
      sizes.push(JSON.stringify(result ?? null).length);
      if (name.startsWith("call")) wake.resolve();
      return result;
    },
    async waitForEvent() {
      await wake.promise;
      wake = Promise.withResolvers();
    },
  };
  const event = { payload: { repo: identity, id, generation: 1 } };
  await GraphRun.prototype.run.call({ env: bound }, event, step as unknown as WorkflowStep);
  return {
    document: await runDocument(new RunData(bound, repo, id)),
    sizes,
    calls: run.mock.calls.length,
  };
}

const edges = [{ from: "a", to: "b" }];

it("keeps every step's result small with the state at its limit", async () => {
  const { maxStateBytes } = SERVICE_CEILINGS;
  const graph = graphOf(
    { a: set({ path: "copy", from: "input.big" }), b: agent() },
    { edges, limits: { maxStateBytes } },
  );
  const { document, sizes } = await drive(graph, { big: "x".repeat(maxStateBytes / 2 - 50) }, 1);
  expect(document).toMatchObject({ status: "completed", result: { outputs: { b: "Hello" } } });
  expect(Math.max(...sizes)).toBeLessThan(KIB);
});

it("neither calls the model again nor counts its cost twice when a finished step is repeated", async () => {
  const { document, calls } = await drive(graphOf({ a: agent(), b: agent() }, { edges }), {}, 2);
  expect(document).toMatchObject({
    status: "completed",
    nodeRuns: 2,
    usage: { inputTokens: 6, outputTokens: 4, turns: 2 },
  });
  expect(calls).toBe(2);
});
