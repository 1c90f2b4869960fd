import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { Checkout, tempFolder } from "../support/checkout.ts";
import { runCli } from "../support/cli.ts";
import { createTeam } from "../support/team.ts";

test.each([
  [["--help"], 0],
  [["push", "--help"], 0],
  [["nonsense"], 2],
  [["push", "--nonsense"], 2],
  [["push", "a", "b"], 2],
])("%j exits %i", async (args, code) => {
  expect((await runCli(args)).code).toBe(code);
});

/** A server on loopback that gives every request this answer. */
async function answering(respond) {
  const server = createServer(respond);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

test.each([
  ["hangs up", (request) => request.destroy()],
  ["is some other server", (_, response) => response.end("<html>Welcome</html>")],
  [
    "is a proxy with nothing behind it",
    (_, response) => response.writeHead(502).end("Bad gateway"),
  ],
])("a service that %s gives exit 3", async (_, respond) => {
  const { agent } = await createTeam();
  const env = { PROOFHOUSE_URL: await answering(respond) };
  const result = await agent.cli(Checkout.create({ a: "" }), ["push"], { env });
  expect(result).toMatchObject({
    code: 3,
    stdout: "",
    stderr: expect.stringContaining(env.PROOFHOUSE_URL),
  });
});

test("a problem under --json is the document on stdout", async () => {
  const { reader } = await createTeam();
  const result = await reader.cli(Checkout.create({ a: "" }), ["push", "--json"]);
  expect([result.code, result.json().code]).toEqual([2, "forbidden"]);
});

test("the service and repository come from the config file and the remote", async () => {
  const { url, repo, agent } = await createTeam();
  const checkout = Checkout.create({ ".proofhouse/config.json": `\uFEFF{"url": "${url}/"}\r\n` });
  const [cwd, HOME] = [checkout.root, tempFolder()];
  await runCli(["login"], { cwd, env: { HOME, PROOFHOUSE_URL: url }, input: agent.token });
  const push = () => runCli(["push"], { cwd, env: { HOME, PROOFHOUSE_TOKEN: agent.token } });
  expect(await push()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("PROOFHOUSE_REPO"),
  });
  checkout.git("remote", "add", "origin", `git@example.com:${repo}.git`);
  expect((await push()).code).toBe(0);
});

test("a SHA-256 repository is refused by name", async () => {
  const { agent } = await createTeam();
  const checkout = Checkout.create();
  checkout.write({ ".git": null });
  checkout.git("init", "--quiet", "--object-format=sha256");
  expect(await agent.cli(checkout, ["push"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("SHA-256"),
  });
});
