import { generateKeyPair, type JWTPayload, UnsecuredJWT } from "jose";
import { afterAll, beforeAll, expect, test } from "vitest";
import { operations } from "../../../../src/api/operations.ts";
import { Checkout } from "../../../support/checkout.ts";
import { LocalIssuer } from "../../../support/oidc-issuer.ts";
import { createTeam, Member, type Team } from "../../../support/team.ts";

let issuer: LocalIssuer;
let team: Team;

beforeAll(async () => {
  [issuer, team] = await Promise.all([LocalIssuer.start(), createTeam()]);
  await team.maintainer.client.updateSettings({ body: issuer.settings });
});
afterAll(() => issuer.stop());

const holding = (token: string, { url, repo } = team) => new Member(url, repo, token);
const job = async (claims: JWTPayload = {}) =>
  holding(await issuer.sign({ aud: team.url, ...claims }));

test("a job of this repository may read and upload", async () => {
  const member = await job();
  expect((await member.http("GET R")).status).toBe(200);
  await member.uploadAll(Checkout.create({ "a.txt": "a" }));
});

test("a job cannot move the trusted tip, even from the default branch", async () => {
  const checkout = Checkout.create({ "b.txt": "b" });
  const commit = checkout.git("rev-parse", "HEAD");
  const member = await job({ sha: commit });
  await member.uploadAll(checkout);
  const pushed = await member.http("POST R/pushes", { commit, branches: ["main"] });
  expect(pushed.status).toBe(403);
  expect((await member.client.getRepo()).trusted_tip).toBeNull();
});

test("every write that is not opened to jobs refuses one", async () => {
  const member = await job();
  const closed = Object.values(operations).filter(
    (operation) =>
      operation.method !== "GET" &&
      operation.path.startsWith("/v1/repos") &&
      !("jobs" in operation),
  );
  expect(closed.length).toBeGreaterThan(4);
  for (const { method, path } of closed) {
    const route = path.replace("/v1/repos/{owner}/{name}", "R").replace(/\{\w+\}/g, "x");
    expect((await member.http(`${method} ${route}`, {})).status, route).toBe(403);
  }
});

test.each<[string, JWTPayload, number, string]>([
  ["another repository's", { repository_id: "1" }, 401, "oidc.repository_id"],
  ["another audience's", { aud: "https://example.com" }, 401, "It must be http://127.0.0.1"],
  ["another issuer's", { iss: "https://example.com" }, 401, '"iss"'],
  ["an expired", { exp: 1 }, 401, '"exp"'],
  ["an endless", { exp: undefined }, 401, '"exp"'],
  ["a pull_request_target job's", { event_name: "pull_request_target" }, 403, "fork"],
])("%s token is refused", async (_, claims, status, cause) => {
  const answer = await (await job(claims)).http("GET R");
  expect(answer.status).toBe(status);
  expect(answer.body.detail).toContain(cause);
});

test("a token that the issuer did not sign says no more than one for an unknown repository", async () => {
  const claims = { aud: team.url, iss: issuer.url, repository_id: String(issuer.repositoryId) };
  const genuine = await issuer.sign(claims);
  const members = [
    holding(await issuer.sign(claims, (await generateKeyPair("RS256")).privateKey)),
    holding(new UnsecuredJWT(claims).encode()),
    holding("not.a.token"),
    holding(genuine, { ...team, repo: "no/such" }),
    // It is registered, and has not turned OIDC on.
    holding(genuine, await createTeam()),
  ];
  const answers = await Promise.all(members.map((member) => member.http("GET R")));
  expect(answers.map(({ status }) => status)).toEqual(members.map(() => 401));
  expect(new Set(answers.map(({ body }) => body.detail)).size).toBe(1);
});

test("an issuer that is down is no verdict on the token", async () => {
  const [flaky, other] = await Promise.all([LocalIssuer.start(), createTeam()]);
  await other.maintainer.client.updateSettings({ body: flaky.settings });
  const member = holding(await flaky.sign({ aud: other.url }), other);
  flaky.down = true;
  expect((await member.http("GET R")).body).toMatchObject({
    status: 503,
    code: "issuer-unavailable",
  });
  flaky.down = false;
  expect((await member.http("GET R")).status).toBe(200);
  flaky.stop();
});
