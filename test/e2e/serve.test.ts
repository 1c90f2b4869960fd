import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { tempFolder } from "../support/checkout.ts";
import { runCli } from "../support/cli.ts";
import { Service } from "../support/service.ts";
import { createTeam, Member } from "../support/team.ts";

test("a root token is made, shown and kept, and all state outlives kill -9", async () => {
  await using service = await Service.start({ PROOFHOUSE_ADMIN_TOKEN: "" });
  await expect.poll(() => service.output).toContain("PROOFHOUSE_TOKEN=");
  const root = new Member(
    service.url,
    "team/repo",
    /PROOFHOUSE_TOKEN=(\S+)/.exec(service.output)[1],
  );
  await root.client.registerRepo();
  const agent = await root.invite("agent");
  await root.client.updateSettings({ body: { default_branch: "trunk" } });
  const before = await agent.client.getRepo();

  await service.restart();
  expect(await agent.client.getRepo()).toEqual(before);
  expect((await root.client.getSettings()).default_branch).toBe("trunk");
});

test("each token has its own rate limit, and the log holds no token or text", async () => {
  await using service = await Service.start({
    PROOFHOUSE_RATE_LIMIT: "8",
    PROOFHOUSE_LOG: "requests",
  });
  const { agent, reader } = await createTeam({ url: service.url });
  const answers = [];
  // Twice the limit and more, in case a minute ends on the way.
  for (let count = 0; count < 17; count++)
    answers.push(await agent.http("GET R?note=private-words"));
  const limited = answers.find(({ status }) => status === 429);
  expect(answers[7].status).toBe(200);
  expect(limited.headers.get("retry-after")).toBe("60");
  expect((await reader.http("GET R")).status).toBe(200);

  await expect.poll(() => service.output).toContain(limited.body.request_id);
  const line = service.output.split("\n").find((text) => text.includes(limited.body.request_id));
  expect(JSON.parse(line)).toMatchObject({
    status: 429,
    code: "rate-limited",
    route: "GET /v1/repos/:owner/:name",
  });
  expect(service.output).not.toMatch(/ph_|private-words/);
});

test("a port that is taken, or is no port, is named", async () => {
  const { url } = await createTeam();
  const serve = (PORT) => runCli(["serve"], { env: { PORT, PROOFHOUSE_STATE: tempFolder() } });
  expect(await serve(new URL(url).port)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("in use"),
  });
  expect(await serve("http")).toMatchObject({ code: 2, stderr: expect.stringContaining("PORT") });
});

test("a second server on one state folder refuses, and no server outlives its command", async () => {
  await using service = await Service.start();
  const env = { PORT: "0", PROOFHOUSE_STATE: service.state };
  expect(await runCli(["serve"], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`already using ${service.state}`),
  });

  const isServing = () => fetch(`${service.url}/healthz`).then(Boolean, () => false);
  const childOf = (pid) => Number.parseInt(execFileSync("pgrep", ["-P", `${pid}`]).toString(), 10);
  for (const victim of [() => service.pid, () => childOf(service.pid)]) {
    expect(await isServing()).toBe(true);
    process.kill(victim(), "SIGKILL");
    await expect.poll(isServing, { timeout: 20_000 }).toBe(false);
    await service.restart();
  }
});

test("the port answers for the service alone, and for none of the local runtime's tools", async () => {
  const { root } = await createTeam();
  const tools = [
    "explorer",
    "local/explorer",
    "platform-proxy",
    "mf/scheduled",
    "handler/scheduled",
    "handler/email",
  ];
  for (const tool of tools) {
    expect((await root.http(`GET /cdn-cgi/${tool}`)).body.code).toBe("route-not-found");
  }
  const headers = {
    "MF-Original-URL": "http://127.0.0.1/openapi.json",
    "MF-Route-Override": "core:entry",
    "MF-Op": "GET",
  };
  expect((await root.http("GET /healthz", undefined, headers)).body).toEqual(
    (await root.http("GET /healthz")).body,
  );
});

test("--host says where it listens, and a bad host or public URL is named", async () => {
  const env = { PORT: "0", PROOFHOUSE_STATE: tempFolder() };
  const refused = (stderr) => ({ code: 2, stderr: expect.stringContaining(stderr) });
  expect(await runCli(["serve", "--host", ""], { env })).toMatchObject(refused("--host"));
  expect(await runCli(["serve", "--public-url", "https://example.com/ph"], { env })).toMatchObject(
    refused("no path"),
  );

  await using service = await Service.start({}, ["--host", "localhost"]);
  expect((await fetch(`${service.url}/healthz`)).status).toBe(200);
});
