import { expect, test } from "vitest";
import { randomHex } from "../../src/core/digest.ts";
import { loginCode } from "../../src/core/joining.ts";
import { Checkout } from "../support/checkout.ts";
import { loginThrough, untilBrowser } from "../support/joining.ts";
import { createTeam, type Team } from "../support/team.ts";
import { MODEL } from "../support/webhooks.ts";
import { Visitor } from "../worker/surfaces/dashboard/visitor.ts";

async function invite(team: Team, role = "agent") {
  const made = await team.maintainer.cli(undefined, [
    "token",
    "invite",
    "ada",
    "--role",
    role,
    "--json",
  ]);
  const { id, url } = made.json();
  return { id, path: new URL(url).pathname };
}

async function join(team: Team, role?: string) {
  const { id, path } = await invite(team, role);
  const visitor = new Visitor(team);
  expect((await visitor.post(path, {})).status).toBe(200);
  return { id, visitor };
}

test("an invitation works once, and looking at it does not use it", async () => {
  const team = await createTeam();
  const { path } = await invite(team, "maintainer");
  const [first, second] = [new Visitor(team), new Visitor(team)];
  expect((await first.get(path)).text).toContain("has invited ada, with the role maintainer");
  expect((await first.post(path, {}, { origin: "https://elsewhere.example" })).status).toBe(403);

  const answers = await Promise.all([first.post(path, {}), second.post(path, {})]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 404]);
  const [token] = answers
    .map(({ text }) => text)
    .join()
    .match(/ph_\w+/);
  const later = new Visitor(team);
  await later.submit("/sign-in", { token });
  expect((await later.get("R/settings")).status).toBe(200);
});

test("an invitation can be withdrawn", async () => {
  const team = await createTeam();
  const { id, path } = await invite(team);
  await team.maintainer.client.revokeToken({ params: { id } });
  expect((await new Visitor(team).post(path, {})).status).toBe(404);
});

test("login saves only an agent token, which ends with its owner's", async () => {
  const team = await createTeam();
  const { id, visitor } = await join(team, "maintainer");
  const { agent } = await loginThrough(visitor, team);
  expect((await agent.client.whoAmI()).role).toBe("agent");

  await visitor.get((await agent.client.createSignInLink()).path);
  expect((await visitor.get("R/settings")).status).toBe(200);

  await team.maintainer.client.revokeToken({ params: { id } });
  expect((await agent.http("GET R")).status).toBe(401);
});

test("a reader's login gives a reader's token", async () => {
  const team = await createTeam();
  const { agent } = await loginThrough((await join(team, "reader")).visitor, team);
  expect((await agent.client.whoAmI()).role).toBe("reader");
});

test("a login link needs its code, works once, and is no way for an agent to make tokens", async () => {
  const team = await createTeam();
  const hash = randomHex(32);
  const grant = (visitor: Visitor, code = loginCode(hash)) =>
    visitor.post(`R/login?hash=${hash}&name=laptop`, { action: "grant", code });
  const { visitor } = await join(team);
  expect((await grant(visitor, "0000-0000")).status).toBe(422);
  expect((await grant(await Visitor.signedIn(team.agent))).status).toBe(403);
  expect((await grant(visitor, loginCode(hash).toLowerCase())).status).toBe(303);
  expect((await grant(visitor)).status).toBe(409);
});

async function changedModel() {
  const team = await createTeam();
  const checkout = Checkout.create({ ".proofhouse/gates.yaml": MODEL });
  await team.maintainer.cli(checkout, ["push"]);
  checkout.write({ ".proofhouse/gates.yaml": MODEL.replace('"true"', '"exit 0"') });
  const awaitsApproval = async () =>
    (await team.agent.cli(checkout, ["gates", "check", "--json"])).json().awaits_approval;
  return { team, checkout, awaitsApproval, maintainer: await Visitor.signedIn(team.maintainer) };
}

test("with an agent's token, gates approve is confirmed by a maintainer in a browser", async () => {
  const { team, checkout, awaitsApproval, maintainer } = await changedModel();
  const options = { cwd: checkout.root, env: team.agent.env };
  const { path, ended } = await untilBrowser(
    ["gates", "approve", "--why", "<b>Faster</b>"],
    options,
  );

  const own = await Visitor.signedIn(team.agent);
  expect((await own.post(path, { action: "confirm" })).status).toBe(403);
  const stranger = await Visitor.signedIn((await createTeam()).maintainer);
  expect((await stranger.post(path, { action: "confirm" })).status).toBe(404);

  const page = await maintainer.get(path);
  expect(page.text).toContain(".proofhouse/gates.yaml");
  expect(page.html).not.toContain("<b>");
  await maintainer.submit(path, { action: "confirm" });
  expect((await ended).code).toBe(0);
  expect(await awaitsApproval()).toBe(false);
  expect((await maintainer.post(path, { action: "confirm" })).status).toBe(409);
  expect((await team.reader.client.listApprovals()).items).toHaveLength(1);
});

test("declining does nothing, and a command with nobody there gives the link and does not wait", async () => {
  const { team, checkout, awaitsApproval, maintainer } = await changedModel();
  const { path, ended } = await untilBrowser(["gates", "approve"], {
    cwd: checkout.root,
    env: team.agent.env,
  });
  await maintainer.submit(path, { action: "decline" });
  expect(await ended).toMatchObject({ code: 2, stderr: expect.stringContaining("declined") });
  expect(await awaitsApproval()).toBe(true);

  const { code, stderr } = await team.agent.cli(checkout, ["gates", "approve"]);
  expect(code).toBe(2);
  await maintainer.submit(/\/r\/\S+/.exec(stderr)[0], { action: "confirm" });
  expect(await awaitsApproval()).toBe(false);
});

test("no confirmation gives a maintainer's token, root's rights, or another asker's answer", async () => {
  const team = await createTeam();
  const ask = (operation: string, body = {}) =>
    team.agent.http("POST R/confirmations", { operation, input: { body } });
  const maintainer = { role: "maintainer", name: "x" };
  for (const operation of [
    "createToken",
    "createInvitation",
    "deleteRepo",
    "grantToken",
    "restore",
    "toString",
  ]) {
    expect((await ask(operation, maintainer)).body.code).toBe("not-confirmable");
  }
  const { body } = await ask("setGithubWebhook", { secret: "a-secret-of-enough-length" });
  expect((await (await Visitor.signedIn(team.maintainer)).get(body.path)).text).not.toContain(
    "a-secret",
  );
  const other = await team.maintainer.invite("agent");
  expect((await other.http(`GET R/confirmations/${body.id}`)).status).toBe(404);
});
