import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { createClient } from "../../../../src/client/client.ts";
import { frameObjects, parseBatch } from "../../../../src/core/git/batch.ts";
import { objectId } from "../../../../src/core/git/object.ts";
import { encodeTree } from "../../../../src/core/git/tree.ts";
import {
  MAX_BLOB_BYTES,
  MAX_UPLOAD_BYTES,
  MAX_UPLOAD_OBJECTS,
} from "../../../../src/core/limits.ts";
import { Checkout } from "../../../support/checkout.ts";
import { createTeam } from "../../../support/team.ts";

function object(type, content) {
  const data = Buffer.from(content);
  return { id: objectId(type, data), type, data };
}
const zipped = (objects) => gzipSync(Buffer.concat(frameObjects(objects)));

test("one object under a false id refuses the whole upload", async () => {
  const { agent } = await createTeam();
  const [honest, forged] = [
    object("blob", "true"),
    { ...object("blob", "lie"), id: "a".repeat(40) },
  ];
  expect((await agent.http("POST R/objects", zipped([honest, forged]))).body.code).toBe(
    "object-id-mismatch",
  );
  expect((await agent.http("POST R/objects", zipped([honest]))).body).toEqual({
    received: 1,
    stored: 1,
  });
  expect((await agent.http("POST R/objects", zipped([honest]))).body).toEqual({
    received: 1,
    stored: 0,
  });
});

const tooMany = Array.from({ length: MAX_UPLOAD_OBJECTS + 1 }, () => object("blob", ""));

test.each([
  ["plain text", "hello", 400, "invalid-gzip"],
  ["cut gzip", zipped([object("blob", "a")]).subarray(0, 30), 400, "invalid-gzip"],
  ["a cut object", gzipSync(`${"a".repeat(40)} blob 9\nabc`), 422, "object-malformed"],
  ["a broken tree", zipped([object("tree", "junk")]), 422, "object-malformed"],
  ["SHA-256", gzipSync(`${"a".repeat(64)} blob 0\n\n`), 422, "sha256-unsupported"],
  ["a zip bomb", gzipSync(Buffer.alloc(MAX_UPLOAD_BYTES + 1)), 413, "too-large"],
  ["too many objects", zipped(tooMany), 413, "too-many-objects"],
])("%s is refused", async (_, body, status, code) => {
  const { agent } = await createTeam();
  expect(await agent.http("POST R/objects", body)).toMatchObject({ status, body: { code } });
});

test("an upload may be as large as the limits", async () => {
  const { agent } = await createTeam();
  const largest = object("blob", Buffer.alloc(MAX_UPLOAD_BYTES - 56));
  expect((await agent.http("POST R/objects", zipped([largest]))).body.stored).toBe(1);
  expect((await agent.http("POST R/objects", zipped(tooMany.slice(1)))).body.received).toBe(
    MAX_UPLOAD_OBJECTS,
  );
});

test("a tree larger than a row is read whole, and a file past the limit counts by id", async () => {
  const { agent } = await createTeam();
  const [readable, large] = [0, 1].map((extra) =>
    object("blob", Buffer.alloc(MAX_BLOB_BYTES + extra)),
  );
  const entries = Array.from({ length: 60_000 }, (_, at) => ({
    name: `file-${String(at).padStart(5, "0")}`,
    mode: "100644",
    id: at === 0 ? large.id : readable.id,
  }));
  const tree = object("tree", encodeTree(entries));
  const commit = object("commit", `tree ${tree.id}\n\nWide`);
  await agent.client.upload([readable, large, tree, commit]);
  expect(await agent.client.push({ body: { commit: commit.id } })).toMatchObject({
    files: 60_000,
    unreadable: 1,
  });
});

test("the client supplies what is asked for, and says when it lacks the rest", async () => {
  const { agent } = await createTeam();
  const checkout = Checkout.create({ "a/b/c.txt": "c", "lost.txt": "lost" });
  const [commit, lost] = ["HEAD", "HEAD:lost.txt"].map((name) => checkout.git("rev-parse", name));
  expect(await agent.http("POST R/pushes", { commit })).toMatchObject({
    status: 409,
    body: { code: "objects-missing", missing: [commit] },
  });

  const held = [...parseBatch(checkout.batch())].filter(({ id }) => id !== lost);
  const client = createClient({
    ...agent,
    supply: (ids) => held.filter(({ id }) => ids.includes(id)),
  });
  expect(await client.push({ body: { commit } })).toMatchObject({ files: 2, unreadable: 1 });
});

test("one repository's objects are not another's", async () => {
  const [one, other] = [await createTeam(), await createTeam()];
  const checkout = Checkout.create({ "a.txt": "a" });
  await one.agent.uploadAll(checkout);
  const body = { commit: checkout.git("rev-parse", "HEAD") };
  expect((await one.agent.http("POST R/pushes", body)).status).toBe(200);
  expect((await other.agent.http("POST R/pushes", body)).status).toBe(409);
});
