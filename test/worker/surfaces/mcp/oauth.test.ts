import {
  Client,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { createTeam, Member } from "../../../support/team.ts";
import { Visitor } from "../dashboard/visitor.ts";

const CALLBACK = "http://127.0.0.1/callback";

/** The official client with no token, up to where it sends its user to a browser. */
async function begin({ url }: { url: string }) {
  const kept = {};
  const keep = (name) => (value) => {
    kept[name] = value;
  };
  const authProvider = {
    redirectUrl: CALLBACK,
    clientMetadata: {
      client_name: "<i>Chat</i>",
      redirect_uris: [CALLBACK],
      token_endpoint_auth_method: "none",
    },
    clientInformation: () => kept.client,
    saveClientInformation: keep("client"),
    tokens: () => kept.tokens,
    saveTokens: keep("tokens"),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep("discovery"),
    invalidateCredentials: () => keep("tokens")(undefined),
    redirectToAuthorization: keep("page"),
  };
  const transport = () => new StreamableHTTPClientTransport(new URL("/mcp", url), { authProvider });
  async function connect() {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(transport());
    onTestFinished(() => client.close());
    return client;
  }
  await expect(connect()).rejects.toThrow(UnauthorizedError);

  async function allow(visitor: Visitor, fields: Record<string, string>) {
    const { status, location, text } = await visitor.post(path, { action: "allow", ...fields });
    expect(status, text).toBe(303);
    await transport().finishAuth(new URL(location).searchParams);
    return connect();
  }
  const path = kept.page.pathname + kept.page.search;
  return { path, kept, connect, allow };
}

const toolsOf = async (client: Client) => (await client.listTools()).tools.map(({ name }) => name);

test("a maintainer's consent gives an agent's access, which refreshes until it is revoked", async () => {
  const team = await createTeam();
  const { path, kept, connect, allow } = await begin(team);
  const visitor = new Visitor(team);
  const signIn = /action="(\/sign-in[^"]*)"/.exec((await visitor.get(path)).html)[1];
  const consent = await visitor.submit(signIn, { token: team.maintainer.token });
  expect(consent.text).toContain(team.repo);
  expect(consent.html).not.toContain("<i>");

  expect(await toolsOf(await allow(visitor, { repo: team.repo, role: "agent" }))).toContain(
    "add_learning",
  );
  const [token] = (await team.maintainer.client.listTokens()).items;
  expect(token).toMatchObject({ role: "agent", name: "maintainer on <i>Chat</i>" });
  expect(
    (await new Member(team.url, team.repo, kept.tokens.access_token).http("GET R")).status,
  ).toBe(401);

  kept.tokens.access_token = "long:since:expired";
  expect(await toolsOf(await connect())).toContain("get_brief");

  await team.maintainer.client.revokeToken({ params: { id: token.id } });
  await expect(connect()).rejects.toThrow(UnauthorizedError);
});

test("consent gives no more than its giver has, nor more than an agent's", async () => {
  const [team, other] = await Promise.all([createTeam(), createTeam()]);
  const { path, allow } = await begin(team);
  const maintainer = await Visitor.signedIn(team.maintainer);
  const post = (visitor, fields, from?) =>
    visitor.post(path, { action: "allow", repo: team.repo, role: "agent", ...fields }, from);
  expect((await post(maintainer, { role: "maintainer" })).status).toBe(422);
  expect((await post(maintainer, { repo: other.repo })).status).toBe(404);
  expect((await post(maintainer, {}, { origin: "https://elsewhere.example" })).status).toBe(403);
  expect((await post(await Visitor.signedIn(team.ci), {})).status).toBe(403);
  expect((await post(new Visitor(team), {})).status).toBe(401);

  const reader = await Visitor.signedIn(team.reader);
  expect(await toolsOf(await allow(reader, { repo: team.repo, role: "agent" }))).not.toContain(
    "add_learning",
  );
});

test("root picks the repository", async () => {
  const team = await createTeam();
  const { id: task_id } = await team.agent.client.startTask({ body: { task: "Ours" } });
  const { allow } = await begin(team);
  const client = await allow(await Visitor.signedIn(team.root), {
    repo: team.repo,
    role: "reader",
  });
  const { content } = await client.callTool({ name: "get_task", arguments: { task_id } });
  expect(content[0].text).toContain("Ours");
});

test("a denial goes back to the client, and nothing goes to an address that it did not register", async () => {
  const team = await createTeam();
  const { path } = await begin(team);
  const visitor = await Visitor.signedIn(team.maintainer);
  const { location } = await visitor.post(path, { action: "deny" });
  expect(location).toMatch(/^http:\/\/127.0.0.1\/callback\?error=access_denied/);

  const elsewhere = path.replace(encodeURIComponent(CALLBACK), "https://elsewhere.example/");
  expect(await visitor.get(elsewhere)).toMatchObject({ status: 422, location: "" });
});
