import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** An OpenAI-compatible embeddings server on loopback. */
export async function startEmbedder(embed: (text: string) => number[] | Promise<number[]>) {
  const state = { mode: "up" as "up" | "failing" | "hanging", texts: [] as string[], key: "" };
  const server = createServer(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
    state.key = request.headers.authorization ?? "";
    if (state.mode === "hanging") return;
    if (state.mode === "failing") return void response.writeHead(500).end();
    const embeddings = await Promise.all(input.map(embed));
    state.texts.push(...input);
    const data = embeddings.map((embedding, index) => ({ index, embedding }));
    response.end(JSON.stringify({ data }));
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const base_url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return Object.assign(state, {
    settings: { provider: "openai-compatible" as const, base_url, name: "mock" },
    [Symbol.dispose]() {
      server.closeAllConnections();
      server.close();
    },
  });
}
