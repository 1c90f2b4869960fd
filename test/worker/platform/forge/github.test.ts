import { afterAll, beforeAll, describe, expect, test } from "vitest";
import * as z from "zod";
import {
  GithubApi,
  MAX_FORGE_REPLY_BYTES,
} from "../../../../src/worker/platform/forge/github/api.ts";
import { LocalGithub, type Reply } from "../../../support/github.ts";

let forge: LocalGithub;
let elsewhere: LocalGithub;
let github: GithubApi;

beforeAll(async () => {
  [forge, elsewhere] = await Promise.all([LocalGithub.start(), LocalGithub.start()]);
  github = new GithubApi({ apiUrl: forge.apiUrl, token: forge.token, repository: "acme/shop" });
  forge.documents.set("/repos/acme/shop/issues/1", { title: "Refunds" });
  forge.documents.set("/repos/acme/shop/numbers", [...Array(250).keys()]);
});
afterAll(() => {
  forge.stop();
  elsewhere.stop();
});

const getIssue = () => github.get("/issues/1", z.object({ title: z.string() }));
const getNumbers = () => Array.fromAsync(github.pages("/numbers", z.number()));

test("reads every page of a list", async () => {
  const pages = await getNumbers();
  expect(pages.map((page) => page.length)).toEqual([100, 100, 50]);
  expect(pages.flat()).toEqual([...Array(250).keys()]);
});

test("follows a renamed repository's redirect", async () => {
  forge.documents.set("/repositories/7/issues/1", { title: "Moved" });
  const headers = { Location: `${forge.apiUrl}/repositories/7/issues/1` };
  forge.interrupt(/issues/, { status: 301, headers });
  expect(await getIssue()).toEqual({ title: "Moved" });
});

describe("a URL that is not under the configured base", () => {
  const targets: Record<string, () => string> = {
    "on another server": () => `${elsewhere.apiUrl}/repos/acme/shop/numbers`,
    "beside the base": () => `${forge.apiUrl}-other/numbers`,
    "above the base": () => `${forge.apiUrl}/../../numbers`,
  };
  test.each(Object.entries(targets))("is not followed: %s", async (_, target) => {
    const before = forge.requests.length;
    const refused = { document: { code: "forge-unusable" } };
    forge.interrupt(/numbers/, { headers: { Link: `<${target()}>; rel="next"` }, body: [1] });
    await expect(getNumbers()).rejects.toMatchObject(refused);
    forge.interrupt(/issues/, { status: 302, headers: { Location: target() } });
    await expect(getIssue()).rejects.toMatchObject(refused);

    expect(forge.requests.length - before).toBe(2);
    expect(elsewhere.requests).toEqual([]);
  });
});

const limited = (seconds: unknown) => ({ code: "forge-rate-limited", retry_after: seconds });
const spent = {
  "X-RateLimit-Remaining": "0",
  "X-RateLimit-Reset": String(Math.round(Date.now() / 1000) + 3000),
};

test.each<[string, Reply, object]>([
  ["Retry-After", { status: 429, headers: { "Retry-After": "7" } }, limited(7)],
  ["a spent quota", { status: 403, headers: spent }, limited(expect.closeTo(3000, -3))],
  ["a secondary limit", { status: 403, body: { message: "secondary rate limit" } }, limited(60)],
  [
    "a missing permission",
    { status: 403, body: { message: "Resource not accessible" } },
    { code: "forge-refused", detail: expect.stringContaining("Resource not accessible") },
  ],
  ["a 404", { status: 404 }, { code: "forge-not-found" }],
  ["a 502 page", { status: 502, body: Buffer.from("<html>") }, { code: "forge-unavailable" }],
  ["a sign-in page", { body: Buffer.from("<html>") }, { code: "forge-unusable" }],
])("tells what %s means", async (_, reply, document) => {
  forge.interrupt(/issues/, reply);
  await expect(getIssue()).rejects.toMatchObject({ document });
});

test("reads a reply at the limit and refuses one past it", async () => {
  const reply = (size: number) => ({ body: Buffer.from('{"title":"big"}'.padEnd(size)) });
  forge.interrupt(/issues/, reply(MAX_FORGE_REPLY_BYTES));
  expect(await getIssue()).toEqual({ title: "big" });
  forge.interrupt(/issues/, reply(MAX_FORGE_REPLY_BYTES + 1));
  await expect(getIssue()).rejects.toThrow("limit of 16 MiB");
});

test("says when the server cannot be reached", async () => {
  const stopped = await LocalGithub.start();
  const client = new GithubApi({ apiUrl: stopped.apiUrl, token: "t", repository: "acme/shop" });
  stopped.stop();
  await expect(client.get("/issues/1", z.unknown())).rejects.toMatchObject({
    document: { code: "forge-unavailable" },
  });
});
