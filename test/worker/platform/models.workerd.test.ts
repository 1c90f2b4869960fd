import { env } from "cloudflare:workers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { SERVICE } from "../../../src/core/actor.ts";
import { newId } from "../../../src/core/digest.ts";
import { callModel } from "../../../src/worker/platform/models/call.ts";
import { openEmbedder } from "../../../src/worker/platform/models/embed.ts";
import { openModel } from "../../../src/worker/platform/models/model.ts";
import { SettingStore } from "../../../src/worker/platform/record/settings.ts";
import { openRepo } from "../../../src/worker/platform/repo.ts";

const question = {
  system: "Judge.",
  messages: [{ role: "user", content: "x".repeat(4000) }],
  maxOutputTokens: 50,
  timeoutMs: 60_000,
};

function sse(events: unknown[]): Response {
  const lines = events.map(
    (event) => `data: ${event === "[DONE]" ? event : JSON.stringify(event)}\n\n`,
  );
  return new Response(lines.join(""), { headers: { "content-type": "text/event-stream" } });
}

/** A repository whose provider answers with `respond`. No request leaves the test. */
async function provider(
  name: string,
  respond: (init: RequestInit) => Response | Promise<Response>,
) {
  const repo = openRepo(env, { id: newId("repo"), slug: "team/repo" });
  const prices = { "@cf/m": { input: 1, output: 1 } };
  const model = { provider: name, base_url: "http://127.0.0.1:9/v1", name: "@cf/m", prices };
  await repo.write(SettingStore).update(SERVICE, { model }, new Map());
  const bodies: unknown[] = [];
  const fetched = vi.spyOn(globalThis, "fetch").mockImplementation(async (_, init) => {
    bodies.push(JSON.parse(init.body));
    return respond(init);
  });
  onTestFinished(() => fetched.mockRestore());
  const run = async (_: string, body: unknown) => bodies.push(body) && respond({});
  const bound = { ...env, AI: { run } };
  return {
    bodies,
    bound,
    repo,
    ask: async (fields = {}) => callModel(await openModel(bound, repo), { ...question, ...fields }),
  };
}

const said = (content: string, finish_reason?: string) => ({
  choices: [{ delta: { content }, finish_reason }],
});
const anthropicStart = [
  {
    type: "message_start",
    message: { id: "m", usage: { input_tokens: 7, cache_read_input_tokens: 900 } },
  },
  { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
  { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Half of it" } },
];

describe("a call", () => {
  it("is streamed, has an output limit, and is counted", async () => {
    const usage = { prompt_tokens: 10, completion_tokens: 5 };
    const { ask, bodies } = await provider("openai-compatible", () =>
      sse([said("Yes", "stop"), { choices: [], usage }]),
    );
    expect(await ask()).toMatchObject({
      reply: "Yes",
      usage: { inputTokens: 10, costUsd: 0.000015 },
    });
    expect(bodies).toMatchObject([
      { stream: true, max_tokens: 50, stream_options: { include_usage: true } },
    ]);
  });

  it("is estimated when its server counts nothing", async () => {
    const { ask } = await provider("openai-compatible", () => sse([said("12345678", "stop")]));
    expect((await ask()).usage).toMatchObject({ inputTokens: 1009, outputTokens: 2 });
  });

  it("asks for Anthropic's cache, and counts a stream that breaks off without taking it", async () => {
    const { ask, bodies } = await provider("anthropic", () => sse(anthropicStart));
    expect(await ask()).toMatchObject({
      failure: { code: "PROVIDER_ERROR" },
      usage: { inputTokens: 7, cacheReadTokens: 900, outputTokens: 3 },
    });
    expect(bodies).toMatchObject([
      { messages: [{ content: [{ cache_control: { type: "ephemeral" } }] }] },
    ]);
  });

  it.each([
    ["openai-compatible", [said("Half")], "PROVIDER_ERROR"],
    ["openai-compatible", [said("Half", "abort")], "OUTPUT_CUT"],
    ["workers-ai", [{ response: "Half" }], "OUTPUT_CUT"],
    [
      "workers-ai",
      [
        { response: "Half" },
        { response: "", usage: { prompt_tokens: 1, completion_tokens: 50 } },
        "[DONE]",
      ],
      "OUTPUT_CUT",
    ],
  ])("to %s that gives %j has no reply", async (name, events, code) => {
    const { ask } = await provider(name, () => sse(events));
    expect(await ask()).toMatchObject({ failure: { code }, usage: { turns: 1 } });
  });

  it("that times out has still spent its prompt", async () => {
    const { ask } = await provider(
      "openai-compatible",
      ({ signal }) =>
        new Promise((_, reject) =>
          signal.aborted
            ? reject(signal.reason)
            : signal.addEventListener("abort", () => reject(signal.reason)),
        ),
    );
    expect(await ask({ timeoutMs: 20 })).toMatchObject({
      failure: { code: "MODEL_TIMEOUT" },
      usage: { inputTokens: 1009 },
    });
  });

  it("is not made to a model that has no price", async () => {
    const { bound, repo } = await provider("openai-compatible", () => sse([]));
    await expect(openModel(bound, repo, "other")).rejects.toThrow("has no price");
  });
});

it.each([
  ["openai-compatible", { data: [{ embedding: [1, 0] }], usage: { prompt_tokens: 2 } }],
  ["workers-ai", { data: [[1, 0]] }],
])("embeds through %s", async (name, answer) => {
  const { bound, repo } = await provider(name, () => Response.json(answer));
  const settings = { provider: name, base_url: "http://127.0.0.1:9/v1", name: "@cf/m" };
  const embed = await openEmbedder({ ...bound, AI: { run: async () => answer } }, repo, settings);
  expect(await embed(["a cart"], new AbortController().signal)).toEqual([[1, 0]]);
});
