import { expect, test } from "vitest";
import { createTeam, Member } from "../../../support/team.ts";

test("a repository is registered once, whatever the letter case", async () => {
  const { url, repo, root, agent } = await createTeam();
  const again = await root.http(`PUT /v1/repos/${repo.toUpperCase()}`);
  expect(again).toMatchObject({ status: 200, body: { repo, created: false } });
  expect((await new Member(url, repo.toUpperCase(), agent.token).client.getRepo()).repo).toBe(repo);
  expect((await root.http(`PUT /v1/repos/${repo}-other`)).status).toBe(201);
});

test("tokens are listed in pages, without their secrets", async () => {
  const { maintainer } = await createTeam();
  const first = await maintainer.client.listTokens({ query: { limit: 3 } });
  const rest = await maintainer.client.listTokens({
    query: { limit: 3, cursor: first.next_cursor },
  });
  const roles = [...first.items, ...rest.items].map(({ role }) => role);
  expect(roles.sort()).toEqual(["agent", "ci", "maintainer", "reader"]);
  expect(rest.next_cursor).toBeNull();
  expect(JSON.stringify(first)).not.toContain("ph_");
});

test("a token stops working when it is revoked, which another repository cannot do", async () => {
  const [{ agent, maintainer }, other] = [await createTeam(), await createTeam()];
  const { id } = await agent.client.whoAmI();
  expect((await other.maintainer.http(`DELETE R/tokens/${id}`)).status).toBe(404);
  expect((await maintainer.http(`DELETE R/tokens/${id}`)).body.revoked_at).not.toBeNull();
  expect((await agent.http("GET R")).status).toBe(401);
});

test("settings merge, reset with null, and refuse what they do not know", async () => {
  const { maintainer } = await createTeam();
  const patch = async (body) => (await maintainer.http("PATCH R/settings", body)).body;
  await patch({ default_branch: "trunk" });
  expect(await patch({ forge: { api_url: "http://127.0.0.1:1/" } })).toMatchObject({
    default_branch: "trunk",
    forge: { api_url: "http://127.0.0.1:1" },
  });
  expect((await patch({ default_branch: null })).default_branch).toBe("main");
  const { errors } = await patch({ colour: 1, forge: { api_url: "file:///etc" } });
  expect(errors.map(({ pointer }) => pointer)).toEqual(["/forge/api_url", "/colour"]);
});

test("a secret is never read back, and does not follow its URL elsewhere", async () => {
  const { maintainer } = await createTeam();
  const patch = (body) => maintainer.client.updateSettings({ body });
  const settings = await patch({ forge: { api_url: "http://127.0.0.1:1", token: "hunter2\n" } });
  expect(settings.secrets).toEqual(["forge.token"]);
  expect(JSON.stringify([settings, await maintainer.client.getSettings()])).not.toContain(
    "hunter2",
  );
  expect((await patch({ default_branch: "trunk" })).secrets).toEqual(["forge.token"]);
  expect((await patch({ forge: { api_url: "http://127.0.0.1:2" } })).secrets).toEqual([]);
});
