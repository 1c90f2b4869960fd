import { expect, test } from "vitest";
import { Checkout, tempFolder } from "../support/checkout.ts";
import { runCli } from "../support/cli.ts";
import { connect, connectLocally } from "../support/mcp.ts";
import { createTeam } from "../support/team.ts";

const FILES = {
  "a.txt": "good\n",
  ".proofhouse/gates.yaml": "version: 1\ngates: [{ id: test, runs: 'grep -q good a.txt' }]\n",
};

/** A checkout that `init` has set up, for someone with no token in their environment. */
async function setUp(HOME = tempFolder()) {
  const [team, checkout] = [await createTeam(), Checkout.create(FILES)];
  await team.maintainer.cli(checkout, ["init", "--agent", "claude"], { env: { HOME } });
  checkout.commit();
  const cli = (args: string[], env = {}, input?: string) =>
    runCli(args, { cwd: checkout.root, env: { HOME, ...env }, input });
  return { team, checkout, cli, HOME };
}

test("serves the endpoint's tools with the saved agent token, on the working copy", async () => {
  const { team, checkout, cli, HOME } = await setUp();
  const task = (await cli(["task", "start", "Work", "--json"])).json();
  await cli(["login"], {}, team.maintainer.token);
  const { client, call } = await connectLocally(tempFolder(), {
    HOME,
    PROOFHOUSE_CHECKOUT: checkout.root,
  });
  const remote = await connect(team.agent);
  expect((await client.listTools()).tools).toEqual((await remote.client.listTools()).tools);

  checkout.write({ "a.txt": "good, and never committed\n" });
  const citations = [{ file: "a.txt", line: 1, quote: "good, and never committed" }];
  const added = await call("add_learning", { kind: "fact", statement: "It is good", citations });
  expect(await team.agent.client.getLearning({ params: added.answer })).toMatchObject({
    approved: false,
    row: { source_task: task.id },
  });
  await cli(["gates", "run"]);
  expect((await call("check_completion")).answer.verified).toBe(true);

  const commit = checkout.commit({ "a.txt": "bad\n" });
  expect((await call("check_completion")).answer).toMatchObject({
    verified: false,
    blocking: ["test"],
  });
  expect((await call("check_completion", { commit })).answer.commit).toBe(commit);
  expect((await call("get_brief")).answer.stale).toHaveLength(1);
  expect(await call("get_task", { id: 1 })).toMatchObject({ isError: true });
});

test("lists its tools without a token, and then says what is missing", async () => {
  const { team, checkout } = await setUp();
  for (const [env, cause] of [
    [{ HOME: tempFolder() }, "proofhouse login"],
    [team.root.env, "root token"],
  ] as const) {
    const { client, call } = await connectLocally(checkout.root, env);
    expect((await client.listTools()).tools).not.toEqual([]);
    expect(await call("get_brief")).toMatchObject({
      isError: true,
      text: expect.stringContaining(cause),
    });
  }
});

test("a token that was exported for one repository gives way to the next one's", async () => {
  const first = await setUp();
  const second = await setUp(first.HOME);
  const PROOFHOUSE_TOKEN = (await first.cli(["login", "--print"])).stdout.trim();
  second.checkout.write({ "a.txt": "bad\n" });
  const stop = await second.cli(["hook", "stop"], { PROOFHOUSE_TOKEN }, '{"session_id": "s"}');
  expect(stop.json().decision).toBe("block");
});
