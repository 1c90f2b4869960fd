// The manual's own nginx file, with only its port and paths changed, in front of a real service.

import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { getCACertificates, setDefaultCACertificates } from "node:tls";
import { afterAll, beforeAll, expect, test } from "vitest";
import { objectId } from "../../src/core/git/object.ts";
import { MIB } from "../../src/core/limits.ts";
import { launch, openTab, signIn } from "../browser/chromium.ts";
import { tempFolder } from "../support/checkout.ts";
import { runCli } from "../support/cli.ts";
import { agent, graphOf } from "../support/graphs.ts";
import { connect } from "../support/mcp.ts";
import { start } from "../support/runs.ts";
import { Service } from "../support/service.ts";
import { createTeam, type Team } from "../support/team.ts";
import { eventually } from "../support/webhooks.ts";

const folder = tempFolder();
const certificate = join(folder, "fullchain.pem");
let service: Service;
let nginx: ReturnType<typeof spawn>;
let team: Team;

async function freePort(): Promise<number> {
  await using probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  return probe.address().port;
}

beforeAll(async () => {
  const names = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"];
  const files = ["-keyout", join(folder, "privkey.pem"), "-out", certificate];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...names, ...files], {
    stdio: "pipe",
  });
  setDefaultCACertificates([...getCACertificates(), readFileSync(certificate, "utf8")]);

  const address = `127.0.0.1:${await freePort()}`;
  const url = `https://${address}`;
  service = await Service.start({ PROOFHOUSE_PUBLIC_URL: url });
  const site = readFileSync("examples/server/nginx.conf", "utf8")
    .replace("443", address)
    .replaceAll("/etc/ssl/proofhouse", folder)
    .replace("http://127.0.0.1:8787", service.url);
  const spools = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (name) => `${name}_temp_path ${name};`,
  );
  const config = `daemon off; master_process off; pid pid; events {} http { ${spools.join(" ")}\n${site} }`;
  writeFileSync(join(folder, "nginx.conf"), config);
  nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { stdio: "inherit" });
  await eventually(() => fetch(`${url}/healthz`));
  team = await createTeam({ url });
});
afterAll(async () => {
  nginx?.kill();
  await service?.kill();
});

test("the selftest passes through it", async () => {
  const env = { ...team.root.env, NODE_EXTRA_CA_CERTS: certificate };
  const { code, stdout } = await runCli(["selftest"], { env });
  expect(code, stdout).toBe(0);
});

test("a browser gets a secure cookie, its forms are taken, and links have the public address", async () => {
  await using browser = await launch();
  const { page, faults } = await openTab(browser, team.url, { ignoreHTTPSErrors: true });
  await signIn(page, team.maintainer, "/settings");
  expect(await page.context().cookies()).toMatchObject([
    { name: expect.stringMatching(/^__Host-/), secure: true, httpOnly: true },
  ]);
  await page.getByText("Invite a person").click();
  await page.getByLabel("Their name").fill("ada");
  await page.getByRole("button", { name: "Make the link" }).click();
  await page.getByText(`${team.url}/join/`).waitFor();
  expect(faults).toEqual([]);
});

test("a run's events arrive while it is still running", async () => {
  const id = await start(team.agent, graphOf({ a: agent() }));
  let seen = "";
  for await (const chunk of await team.reader.client.runEvents({ params: { id } })) {
    seen += Buffer.from(chunk);
    if (seen.includes("data:")) break;
  }
  expect(seen).toContain("data:");
}, 30_000);

test("a large upload arrives, and one past the limit gets the service's own refusal", async () => {
  const blobs = Array.from({ length: 20 }, () => randomBytes(MIB));
  const objects = blobs.map((data) => ({ id: objectId("blob", data), type: "blob", data }));
  expect(await team.agent.client.upload(objects)).toBe(20);
  const { status, body } = await team.agent.http("POST R/objects", new Uint8Array(30 * MIB));
  expect([status, body.code]).toEqual([413, "too-large"]);
});

test("MCP works, and its OAuth is at the public address", async () => {
  expect((await (await connect(team.agent)).client.listTools()).tools).not.toEqual([]);
  const { body } = await team.agent.http("GET /.well-known/oauth-authorization-server");
  expect(body.token_endpoint).toBe(`${team.url}/oauth/token`);
});
