import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { nodeTransport } from "../../src/cli/node-transport.ts";
import { proxyAgentFor } from "../../src/cli/proxy.ts";
import { createClient } from "../../src/client/client.ts";

/** Answers each request with the next of these, and then with a success. */
async function serve(...answers: RequestListener[]) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    (answers.shift() ?? (() => response.end('{"ok":true}')))(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, requests, url: `http://127.0.0.1:${server.address().port}` };
}

const failure =
  (status: number, headers = {}): RequestListener =>
  (_, response) =>
    response.writeHead(status, headers).end(JSON.stringify({ status, code: "c", detail: "No." }));

const write = (url: string, silenceMs?: number) =>
  createClient({ url, repo: "a/b", transport: nodeTransport(silenceMs) }).startTask({
    body: { task: "Work" },
  });

function useProxy(variables: Record<string, string>) {
  for (const name of ["http_proxy", "https_proxy", "all_proxy", "no_proxy"]) {
    vi.stubEnv(name, "").stubEnv(name.toUpperCase(), variables[name.toUpperCase()] ?? "");
  }
  onTestFinished(() => void vi.unstubAllEnvs());
}

test("a 5xx, a 429 and a cut connection are tried again under one idempotency key", async () => {
  const cut: RequestListener = (request) => request.socket.destroy();
  const { url, requests } = await serve(failure(503), failure(429), cut);
  expect(await write(url)).toEqual({ ok: true });
  expect(requests).toHaveLength(4);
  const keys = new Set(requests.map(({ headers }) => headers["idempotency-key"]));
  expect([...keys]).toEqual([expect.stringMatching(/^\w{32}$/)]);
  expect(requests[0].headers["user-agent"]).toMatch(/^proofhouse\/\d/);
});

test("the last failure is the one reported", async () => {
  const { url, requests } = await serve(...Array(4).fill(failure(500)), failure(502));
  await expect(write(url)).rejects.toMatchObject({ document: { status: 502, detail: "No." } });
  expect(requests).toHaveLength(5);
});

test.each([
  ["a refusal", failure(409)],
  ["a full disk", failure(507)],
  ["a wait that is longer than the caller's patience", failure(429, { "retry-after": "60" })],
])("%s is not tried again", async (_, answer) => {
  const { url, requests } = await serve(answer);
  await expect(write(url, 5000)).rejects.toThrow("No.");
  expect(requests).toHaveLength(1);
});

test("HTTP_PROXY carries a request, with its password, unless NO_PROXY names the host", async () => {
  const [proxy, service] = [await serve(), await serve()];
  const HTTP_PROXY = proxy.url.replace("//", "//ann:secret@");
  useProxy({ HTTP_PROXY });
  await write(service.url);
  expect(proxy.requests[0].url).toBe(`${service.url}/v1/repos/a/b/tasks`);
  expect(proxy.requests[0].headers["proxy-authorization"]).toBe(`Basic ${btoa("ann:secret")}`);

  useProxy({ HTTP_PROXY, NO_PROXY: "example.com, 127.0.0.1" });
  await write(service.url);
  expect([proxy.requests.length, service.requests.length]).toEqual([1, 1]);
});

test("HTTPS_PROXY is asked for a tunnel, and a silent one is given up on", async () => {
  const [proxy, service] = [await serve(), await serve()];
  const asked = once(proxy.server, "connect");
  useProxy({ HTTPS_PROXY: proxy.url });
  await expect(write(service.url.replace("http", "https"), 500)).rejects.toThrow("timed out");
  const [request, socket] = await asked;
  socket.destroy();
  expect(request.url).toBe(new URL(service.url).host);
  expect(request.headers.authorization).toBeUndefined();
});

test("a proxy on another machine is not asked for this one's loopback", async () => {
  useProxy({ HTTP_PROXY: "http://proxy.example:3128" });
  const agentFor = (url: string) => proxyAgentFor(new URL(url), new AbortController().signal);
  expect(await agentFor("http://127.0.0.1:8787")).toBeUndefined();
  expect(await agentFor("http://proofhouse.example")).toBeDefined();
});
