import { execFile } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { Ajv2020 } from "ajv/dist/2020.js";
import { beforeAll, describe, expect, test } from "vitest";
import { TOOLS } from "../../../../src/api/mcp/tools.ts";
import { MAX_JSON_BYTES } from "../../../../src/core/limits.ts";
import { connect } from "../../../support/mcp.ts";
import { createTeam, type Team } from "../../../support/team.ts";

const INSPECTOR = resolve("node_modules/@modelcontextprotocol/inspector-cli/build/index.js");
const HEADERS = {
  accept: "application/json, text/event-stream",
  "content-type": "application/json",
};
const LIST = { jsonrpc: "2.0", id: 1, method: "tools/list" };

let team: Team;
beforeAll(async () => {
  team = await createTeam();
});

/** Sends the headers alone: the refusal would race with an upload, and break its pipe. */
async function statusForLength(length: number) {
  const headers = { authorization: `Bearer ${team.agent.token}`, "content-length": length };
  const sent = request(`${team.url}/mcp`, { method: "POST", headers });
  sent.flushHeaders();
  const [response] = await once(sent, "response");
  sent.destroy();
  return response.statusCode;
}

describe("the tool list", () => {
  test("has schemas that compile, with no union at the root", async () => {
    const { tools } = await (await connect(team.agent)).client.listTools();
    const ajv = new Ajv2020({ strict: false, validateFormats: false });
    for (const { inputSchema, description } of tools) {
      expect(description).toMatch(/\w/);
      expect(inputSchema.type).toBe("object");
      expect(Object.keys(inputSchema).filter((key) => key.endsWith("Of"))).toEqual([]);
      expect(() => ajv.compile(inputSchema)).not.toThrow();
    }
  });
});

describe("the endpoint", () => {
  const post = (body: unknown, headers = {}, member = team.agent) =>
    member.http("POST /mcp", body, { ...HEADERS, ...headers });

  test("serves the protocol's latest revision, as well as the handshake of older ones", async () => {
    const { client, call } = await connect(team.agent, { versionNegotiation: { mode: "auto" } });
    expect(client.getNegotiatedProtocolVersion()).toMatch(/^2026-/);
    expect((await call("get_brief")).isError).toBe(false);
  });

  test("serves the Inspector's CLI", async () => {
    const inspect = async (...args: string[]) => {
      const target = [`${team.url}/mcp`, "--transport", "http"];
      const header = ["--header", `Authorization: Bearer ${team.agent.token}`];
      const command = [INSPECTOR, ...target, ...header, "--method", ...args];
      const options = { cwd: resolve(INSPECTOR, "..") };
      return JSON.parse((await promisify(execFile)(process.execPath, command, options)).stdout);
    };
    expect((await inspect("tools/list")).tools).toHaveLength(TOOLS.size);
    const tool = [
      "--tool-name",
      "add_learning",
      "--tool-arg",
      "kind=convention",
      "statement=Use tabs",
    ];
    expect((await inspect("tools/call", ...tool)).content[0].text).toContain('"status":"added"');
  });

  test.each([
    ["another site's page", { origin: "https://evil.example" }, 403],
    ["a sandboxed page", { origin: "null" }, 403],
  ])("turns away %s", async (_, headers, status) => {
    expect((await post(LIST, headers)).status).toBe(status);
  });

  test("admits its own origin, and tells root to use an agent token", async () => {
    expect((await post(LIST, { origin: team.url })).status).toBe(200);
    expect((await post(LIST, {}, team.root)).body).toMatchObject({ code: "root-token" });
  });

  test("takes a body up to the limit, and nothing that is longer, broken or a batch", async () => {
    expect((await post(JSON.stringify(LIST).padEnd(MAX_JSON_BYTES))).status).toBe(200);
    expect(await statusForLength(MAX_JSON_BYTES + 1)).toBe(413);
    expect((await post("{")).status).toBe(400);
    expect((await post([LIST])).status).toBe(400);
  });

  test.each(["constructor", "no_such_tool"])("has no tool %s", async (name) => {
    await expect((await connect(team.agent)).call(name)).rejects.toThrow("no such tool");
  });
});
