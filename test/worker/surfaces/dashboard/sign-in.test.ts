import { Hono } from "hono";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { readCookie, writeCookie } from "../../../../src/worker/surfaces/dashboard/cookies.ts";
import { LocalIssuer } from "../../../support/oidc-issuer.ts";
import { createTeam, Member, type Team } from "../../../support/team.ts";
import { Visitor } from "./visitor.ts";

let team: Team;
beforeAll(async () => {
  team = await createTeam();
});

describe("signing in with a token", () => {
  test("gives a cookie that scripts cannot read and that is not the token", async () => {
    const visitor = new Visitor(team);
    const { headers } = await visitor.post("/sign-in", { token: ` ${team.reader.token}\r\n` });
    const cookie = headers.get("set-cookie");
    expect(cookie).toMatch(/; HttpOnly/);
    expect(cookie).toMatch(/; SameSite=Lax/);
    expect(cookie).not.toContain(team.reader.token);
    expect((await visitor.get("/")).location).toBe(visitor.home);
    expect((await visitor.get("R")).status).toBe(200);
  });

  test("the cookie opens nothing in the API", async () => {
    const visitor = await Visitor.signedIn(team.maintainer);
    expect((await visitor.get(`/v1/repos/${team.repo}`)).status).toBe(401);
    expect((await visitor.post("/v1/sign-in-links", {})).status).toBe(401);
  });

  test.each(["", "ph_unknown"])("the token %j is refused", async (token) => {
    const visitor = new Visitor(team);
    const { status, text } = await visitor.post("/sign-in", { token });
    expect([status, visitor.cookies.size]).toEqual([401, 0]);
    expect(text).toContain("unknown or revoked");
  });

  test("a stranger is asked to, and then lands on the page that was asked for", async () => {
    const visitor = new Visitor(team);
    const { status, html } = await visitor.get("R/ledger?q=a+b");
    expect(status).toBe(401);
    const action = /action="(\/sign-in[^"]*)"/.exec(html)?.[1] as string;
    const { location } = await visitor.post(action, { token: team.reader.token });
    expect(location).toBe(`${visitor.home}/ledger?q=a+b`);
  });

  test.each([
    "//example.com",
    "https://example.com/",
    "/\\example.com",
    "/r/..//example.com",
    "javascript:alert(1)",
    "http://[",
  ])("does not go on to %s", async (next) => {
    const path = `/sign-in?${new URLSearchParams({ next })}`;
    const { location } = await new Visitor(team).post(path, { token: team.reader.token });
    expect(location).toBe("/");
  });

  test("root gets the list of repositories", async () => {
    const visitor = await Visitor.signedIn(team.root);
    expect((await visitor.get("/")).html).toMatch(/href="\/r\/[^"]+"/);
    expect((await visitor.get("R/settings")).status).toBe(200);
  });
});

describe("a session ends", () => {
  test("with its token", async () => {
    const { id, token } = await team.root.client.createToken({
      body: { role: "agent", name: "a" },
    });
    const visitor = new Visitor(team);
    await visitor.post("/sign-in", { token });
    expect((await visitor.get("R")).status).toBe(200);
    await team.root.client.revokeToken({ params: { id } });
    expect((await visitor.get("R")).status).toBe(401);
  });

  test("on signing out, even for a copy of the cookie", async () => {
    const visitor = await Visitor.signedIn(team.reader);
    const copy = new Visitor(team);
    for (const [name, value] of visitor.cookies) copy.cookies.set(name, value);
    expect((await copy.get("R")).status).toBe(200);
    await visitor.post("/sign-out", {});
    expect([visitor.cookies.size, (await copy.get("R")).status]).toEqual([0, 401]);
  });
});

describe("a sign-in link", () => {
  test("works once, however many race for it", async () => {
    const { path } = await team.agent.client.createSignInLink();
    const answers = await Promise.all([1, 2, 3].map(() => new Visitor(team).get(path)));
    expect(answers.map(({ status }) => status).sort()).toEqual([303, 401, 401]);
  });

  test("is neither a cookie nor a token, and a cookie is not a link", async () => {
    const visitor = await Visitor.signedIn(team.agent);
    const [[name, session]] = [...visitor.cookies] as [[string, string]];
    expect((await new Visitor(team).get(`/sign-in/${session}`)).status).toBe(401);

    const secret = (await team.agent.client.createSignInLink()).path.split("/").at(-1) as string;
    visitor.cookies.set(name, secret);
    expect((await visitor.get("R")).status).toBe(401);
    expect((await visitor.post("/sign-in", { token: secret })).status).toBe(401);
  });

  test("is not given to a CI job", async () => {
    const issuer = await LocalIssuer.start();
    onTestFinished(() => issuer.stop());
    await team.maintainer.client.updateSettings({ body: issuer.settings });
    const job = new Member(team.url, team.repo, await issuer.sign({ aud: team.url }));
    expect((await job.http("GET R")).status).toBe(200);
    expect((await job.http("POST /v1/sign-in-links")).status).toBeOneOf([401, 403]);
  });

  test("dies with its token", async () => {
    const member = await team.root.invite("reader");
    const { path } = await member.client.createSignInLink();
    await team.root.client.revokeToken({ params: await member.client.whoAmI() });
    expect((await new Visitor(team).get(path)).status).toBe(401);
  });
});

test("another repository's token cannot tell whether this one exists", async () => {
  const visitor = await Visitor.signedIn((await createTeam()).maintainer);
  const [real, absent] = [await visitor.get(`/r/${team.repo}`), await visitor.get("/r/no/such")];
  expect([real.status, real.text]).toEqual([404, absent.text]);
});

test("over HTTPS the cookie is Secure, and only one that is bound to the host is read", async () => {
  const app = new Hono().get("/", (c) => {
    writeCookie(c, "session", "new");
    return c.text(readCookie(c, "session") ?? "none");
  });
  const send = (cookie: string) =>
    app.request("https://proofhouse.example", { headers: { cookie } });
  const planted = await send("proofhouse-session=old");
  expect(planted.headers.get("set-cookie")).toMatch(/^__Host-proofhouse-session=new;.*; Secure/);
  expect(await planted.text()).toBe("none");
  expect(await (await send("__Host-proofhouse-session=old")).text()).toBe("old");
});
