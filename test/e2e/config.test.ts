import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../support/checkout.ts";
import { runCli } from "../support/cli.ts";
import { project } from "../support/gates.ts";
import { agent as agentNode, graphOf } from "../support/graphs.ts";
import { createTeam } from "../support/team.ts";

const naming = (url, repo) => ({ ".proofhouse/config.json": JSON.stringify({ url, repo }) });

test("an exported token goes to no service that only the checkout names", async () => {
  const { url, repo, agent } = await createTeam();
  const seen = [];
  await using stranger = createServer((request, response) => {
    seen.push(request.url);
    response.end("{}");
  }).listen(0, "127.0.0.1");
  await once(stranger, "listening");
  const checkout = project(naming(url, repo));
  const env = { PROOFHOUSE_TOKEN: agent.token, XDG_CONFIG_HOME: tempFolder() };
  const cli = (args, input?) => runCli(args.split(" "), { cwd: checkout.root, env, input });

  expect(await cli("task list")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("set PROOFHOUSE_URL"),
  });
  expect((await cli("login", agent.token)).code).toBe(0);
  expect((await cli("task list")).code).toBe(0);

  checkout.write(naming(`http://127.0.0.1:${stranger.address().port}`, repo));
  for (const command of ["gates check", "init", "login", "status", "selftest"]) {
    expect((await cli(command)).code, command).not.toBe(0);
  }
  const stop = { hook_event_name: "Stop", session_id: "1", cwd: checkout.root };
  expect((await cli("hook stop", JSON.stringify(stop))).stdout).toContain("was not sent");
  expect(seen).toEqual([]);
});

test("a sparse checkout has its settings, model, schemas and graphs", async () => {
  const { url, repo, agent } = await createTeam();
  const schema = { name: "note", body: { patterns: [{ pattern: "Note", min: 1 }] } };
  const sparse = project({
    ...naming(url, repo),
    ".proofhouse/schemas/note.json": JSON.stringify(schema),
    ".proofhouse/graphs/ours.json": JSON.stringify(graphOf({ a: agentNode() })),
    "note.md": "Note\n",
  }).clone("--sparse");
  const env = { XDG_CONFIG_HOME: tempFolder() };
  const cli = (args, input?) => runCli(args.split(" "), { cwd: sparse.root, env, input });
  expect((await cli("login", agent.token)).code).toBe(0);

  for (const command of [
    "gates check",
    "gates validate",
    "graph check ours",
    "output-lint check --schema note --file note.md",
  ]) {
    expect(await cli(command), command).toMatchObject({ code: 0 });
  }
  expect((await cli("init")).stderr).toContain("git sparse-checkout add");
  expect(existsSync(join(sparse.root, ".proofhouse"))).toBe(false);
});
