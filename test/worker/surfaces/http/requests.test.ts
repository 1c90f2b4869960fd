import { beforeAll, expect, test } from "vitest";
import { MAX_JSON_BYTES, MAX_NESTING } from "../../../../src/core/limits.ts";
import { createTeam, type Team } from "../../../support/team.ts";

let team: Team;
beforeAll(async () => {
  team = await createTeam();
});

test("an invalid body gets every error with its pointer, as a problem", async () => {
  const { status, headers, body } = await team.root.http("POST R/tokens", {
    role: "king",
    "a/b": 1,
  });
  expect(status).toBe(422);
  expect(headers.get("content-type")).toBe("application/problem+json");
  expect(body).toMatchObject({ code: "invalid-input", request_id: headers.get("x-request-id") });
  expect(body.errors.map(({ pointer }) => pointer)).toEqual(["/role", "/name", "/a~1b"]);
});

test.each([
  ["POST R/tokens", "{", 400, "invalid-json"],
  ["POST R/tokens", Uint8Array.of(0x22, 0xff, 0x22), 400, "invalid-json"],
  ["GET R/tokens?limit=0", undefined, 422, "invalid-input"],
  ["GET R/tokens?cursor=x", undefined, 422, "invalid-cursor"],
  ["GET R/nothing", undefined, 404, "route-not-found"],
  ["PUT /v1/repos/a%20b/c", undefined, 422, "invalid-repo-name"],
])("%s with %j is a %i", async (route, sent, status, code) => {
  expect(await team.root.http(route, sent)).toMatchObject({ status, body: { status, code } });
});

test("a body may have a byte order mark, and may be as large as the limit", async () => {
  const json = '\uFEFF{"role": "agent", "name": "a"}';
  const padded = (bytes) => json + " ".repeat(bytes - Buffer.byteLength(json));
  expect((await team.root.http("POST R/tokens", padded(MAX_JSON_BYTES))).status).toBe(201);
  const refused = await team.root.http("POST R/tokens", padded(MAX_JSON_BYTES + 1));
  expect(refused).toMatchObject({
    status: 413,
    body: { detail: expect.stringContaining("5 MiB") },
  });
});

test("a body may nest as deep as the limit", async () => {
  const codeAt = async (depth) =>
    (await team.root.http("POST R/tokens", "[".repeat(depth) + "]".repeat(depth))).body.code;
  expect(await codeAt(MAX_NESTING)).toBe("invalid-input");
  expect(await codeAt(MAX_NESTING + 1)).toBe("too-deep");
  expect(await codeAt(1_000_000)).toBe("too-deep");
});

test("racing repeats of an idempotency key make one write and get one answer", async () => {
  const { root } = await createTeam();
  const create = (name) =>
    root.http("POST R/tokens", { role: "ci", name }, { "idempotency-key": "k" });
  const answers = await Promise.all(Array.from({ length: 8 }, () => create("deploy")));
  expect(new Set(answers.map(({ status, body }) => `${status} ${body.token}`)).size).toBe(1);
  expect(answers[0].status).toBe(201);
  const { items } = await root.client.listTokens();
  expect(items.filter(({ name }) => name === "deploy")).toHaveLength(1);
  expect((await create("other")).body.code).toBe("idempotency-key-reused");
});

test("two tokens do not share an idempotency key", async () => {
  const create = (member) =>
    member.client.createToken({ body: { role: "ci", name: "x" }, idempotencyKey: "k" });
  expect((await create(team.root)).id).not.toBe((await create(team.maintainer)).id);
});
