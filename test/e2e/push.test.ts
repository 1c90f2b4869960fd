import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_BLOB_BYTES } from "../../src/core/limits.ts";
import { Checkout, tempFolder } from "../support/checkout.ts";
import { createTeam } from "../support/team.ts";

const FILES = { "README.md": "# Hello\n", "src/deep/er/a.ts": "export {};\n" };

test("a push uploads a commit with its files, from any folder", async () => {
  const { agent } = await createTeam();
  const checkout = Checkout.create({ ...FILES, "big.bin": new Uint8Array(MAX_BLOB_BYTES + 1) });
  const pushed = await agent.cli(checkout, ["push", "--json"], { cwd: join(checkout.root, "src") });
  expect(pushed.json()).toEqual({
    commit: checkout.git("rev-parse", "HEAD"),
    tree: checkout.tree(),
    files: 3,
    unreadable: 1,
    trusted_tip: null,
    tip_not_set: "That takes a ci or maintainer token.",
  });
});

test("only ci or a maintainer moves the trusted tip, and only with the default branch", async () => {
  const { agent, ci, maintainer } = await createTeam();
  const checkout = Checkout.create(FILES);
  const tipAfter = async (member) =>
    (await member.cli(checkout, ["push", "--json"])).json().trusted_tip;
  const first = checkout.git("rev-parse", "HEAD");
  expect(await tipAfter(ci)).toBe(first);

  const second = checkout.commit({ "b.txt": "b" });
  expect(await tipAfter(agent)).toBe(first);
  checkout.git("switch", "--quiet", "--create", "feature");
  const third = checkout.commit({ "c.txt": "c" });
  expect(await tipAfter(maintainer)).toBe(first);

  expect((await maintainer.cli(checkout, ["push", "main", "--json"])).json().trusted_tip).toBe(
    second,
  );
  await maintainer.client.updateSettings({ body: { default_branch: "feature" } });
  expect((await agent.client.getRepo()).trusted_tip).toBe(third);
});

test("the tip follows the remote's branch, and push says why it set none", async () => {
  const { maintainer } = await createTeam();
  const origin = Checkout.create(FILES);
  const push = async (checkout, ...args) =>
    (await maintainer.cli(checkout, ["push", "--json", ...args])).json();
  const stale = origin.clone();
  const tip = origin.commit({ "b.txt": "b" });
  const ahead = origin.clone();
  expect((await push(ahead)).trusted_tip).toBe(tip);
  const refused = (why) => ({ trusted_tip: tip, tip_not_set: expect.stringContaining(why) });

  ahead.commit({ "c.txt": "never pushed" });
  expect(await push(ahead)).toMatchObject(refused("follows origin/main"));
  expect(await push(stale)).toMatchObject(refused("git fetch origin"));
  stale.git("remote", "set-url", "origin", tempFolder());
  expect(await push(stale)).toMatchObject(refused("did not answer"));

  origin.git("reset", "--quiet", "--hard", "HEAD~");
  const rewritten = origin.commit({ "b.txt": "another b" });
  expect((await push(origin.clone("--depth=1"))).trusted_tip).toBe(rewritten);
});

test("a blobless clone gets the files that it lacks in one fetch", async () => {
  const { agent } = await createTeam();
  const files = Array.from({ length: 30 }, (_, at) => [`src/${at}.txt`, `File ${at}`]);
  const origin = Checkout.create(Object.fromEntries(files));
  origin.git("config", "uploadpack.allowFilter", "true");
  const clone = origin.clone("--filter=blob:none", "--sparse");
  const env = { GIT_TRACE: join(tempFolder(), "trace") };
  const pushed = await agent.cli(clone, ["push", "--json"], { env });
  expect(pushed.json()).toMatchObject({ files: 30, unreadable: 0 });
  expect(readFileSync(env.GIT_TRACE, "utf8").match(/built-in: git fetch/g)).toHaveLength(1);
});

test("a wrong note of what was sent costs round trips and nothing else", async () => {
  const [one, other] = [await createTeam(), await createTeam()];
  const checkout = Checkout.create(FILES);
  await one.agent.cli(checkout, ["push"]);
  await other.agent.cli(checkout, ["push"]);
  checkout.commit({ "src/b.ts": "b" });
  await one.agent.cli(checkout, ["push"]);
  const env = { TMPDIR: tempFolder() };
  expect((await other.agent.cli(checkout, ["push", "--json"], { env })).json()).toMatchObject({
    files: 3,
    unreadable: 0,
  });
});

test("a revision that names nothing is wrong usage", async () => {
  const { agent } = await createTeam();
  const result = await agent.cli(Checkout.create(FILES), ["push", "nowhere"]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("names no commit") });
});
