import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { randomHex } from "../../src/core/digest.ts";
import { Checkout, type Files, tempFolder } from "../support/checkout.ts";
import { runCli } from "../support/cli.ts";
import { CLI, ROOT_TOKEN } from "../support/service.ts";
import { createTeam, Member } from "../support/team.ts";

const PACKAGE = { "package.json": JSON.stringify({ scripts: { test: "node -e 0" } }) };

/** Someone with an empty home and a checkout that has never met the service. */
function newcomer(files: Files = {}) {
  const checkout = Checkout.create({ ...PACKAGE, ...files });
  const [url, repo, HOME] = [inject("serviceUrl"), `team/${randomHex(6)}`, tempFolder()];
  checkout.git("remote", "add", "origin", `git@github.com:${repo}.git`);
  const cli = (args: string[], env = {}, input?: string) =>
    runCli(args, { cwd: checkout.root, env: { HOME, ...env }, input });
  return {
    checkout,
    cli,
    root: new Member(url, repo, ROOT_TOKEN),
    credentials: join(HOME, ".config/proofhouse/credentials.json"),
    init: (...args: string[]) =>
      cli(["init", ...args], { PROOFHOUSE_URL: url, PROOFHOUSE_TOKEN: ROOT_TOKEN }),
    read: (path: string) => readFileSync(join(checkout.root, path), "utf8"),
  };
}

describe("init", () => {
  test("registers the repository, and leaves agents an agent token outside the checkout", async () => {
    const { checkout, cli, init, root, credentials, read } = newcomer();
    checkout.git("branch", "--move", "master");
    expect((await init("--agent", "claude", "codex", "cursor")).code).toBe(0);
    expect(await root.client.getRepo()).toMatchObject({ default_branch: "master" });

    const token = (await cli(["login", "--print"])).stdout.trim();
    const holder = await new Member(root.url, root.repo, token).client.whoAmI();
    expect(holder).toMatchObject({ role: "agent", repo: root.repo });
    expect(statSync(credentials).mode & 0o777).toBe(0o600);
    expect(readFileSync(credentials, "utf8")).not.toContain(ROOT_TOKEN);

    const written = checkout.git("ls-files", "--others").split("\n");
    expect(written).toHaveLength(8);
    for (const path of written)
      expect(read(path)).not.toMatch(new RegExp(`${token}|${ROOT_TOKEN}`));
    expect(JSON.parse(read(".mcp.json")).mcpServers.proofhouse).toEqual({
      type: "stdio",
      command: "proofhouse",
      args: ["mcp"],
    });
    expect((await cli(["push"])).code).toBe(0);
  });

  test("changes nothing the second time, and keeps a model that was edited", async () => {
    const { checkout, init, root } = newcomer();
    await init();
    checkout.commit({ ".proofhouse/gates.yaml": "version: 1\ngates: []\n" });
    const again = await init("--json");
    expect(again.json()).toMatchObject({ registered: false, agent_token: "unchanged" });
    expect(checkout.git("status", "--porcelain")).toBe("");
    expect((await root.client.listTokens()).items).toHaveLength(1);
  });

  test("--dry-run touches neither the checkout, the home nor the service", async () => {
    const { checkout, init, root, credentials } = newcomer({ "CLAUDE.md": "" });
    const { code, stdout } = await init("--dry-run");
    expect(code).toBe(0);
    expect(stdout).toMatch(/created +\.claude\/settings\.json/);
    expect(checkout.git("status", "--porcelain")).toBe("");
    expect(existsSync(credentials)).toBe(false);
    expect((await root.http("GET R")).status).toBe(404);
  });

  test("names a file that it cannot parse, leaves it, and does the rest", async () => {
    const broken = '{"permissions": {';
    const { init, read } = newcomer({ ".claude/settings.json": broken });
    const { code, stderr } = await init();
    expect(code).toBe(2);
    expect(stderr).toMatch(/\.claude\/settings\.json was left untouched: it is not JSON/);
    expect(read(".claude/settings.json")).toBe(broken);
    expect(read(".mcp.json")).toContain("proofhouse");
  });

  test("keeps a file's mark, mode and link, and follows no link out of the checkout", async () => {
    const { checkout, init, read } = newcomer({ "shared.json": "\uFEFF{}\n" });
    const outside = tempFolder();
    chmodSync(join(checkout.root, "shared.json"), 0o600);
    symlinkSync("shared.json", join(checkout.root, ".mcp.json"));
    symlinkSync(outside, join(checkout.root, ".claude"));

    const { stderr } = await init("--agent", "claude");
    expect(read("shared.json")).toMatch(/^\uFEFF\{\n {2}"mcpServers"/);
    expect(statSync(join(checkout.root, "shared.json")).mode & 0o777).toBe(0o600);
    expect(lstatSync(join(checkout.root, ".mcp.json")).isSymbolicLink()).toBe(true);
    expect(stderr).toContain("outside the checkout");
    expect(existsSync(join(outside, "settings.json"))).toBe(false);
  });

  test("writes nothing when the address holds a secret", async () => {
    const { checkout, init, root } = newcomer();
    const { code, stderr } = await init("--url", root.url.replace("//", "//me:hunter2@"));
    expect([code, checkout.git("status", "--porcelain")]).toEqual([2, ""]);
    expect(stderr).not.toContain("hunter2");
  });

  test("does not take another repository's token", async () => {
    const { cli, root } = newcomer();
    const { agent } = await createTeam();
    const env = { PROOFHOUSE_URL: root.url, PROOFHOUSE_TOKEN: agent.token };
    const { code, stderr } = await cli(["init"], env);
    expect(code).toBe(2);
    expect(stderr).toContain(`--repo ${agent.repo}`);
  });
});

describe("init, on a real repository", () => {
  const CI = ".github/workflows/ci.yml";
  const workflow = (...commands: string[]) =>
    JSON.stringify({
      on: "pull_request",
      jobs: { checks: { steps: commands.map((run) => ({ run })) } },
    });

  test("asks origin for the default branch, and trusts origin's head without its files", async () => {
    const { checkout, init, root } = newcomer();
    const origin = tempFolder();
    checkout.git("init", "--bare", "--initial-branch=stable", origin);
    checkout.git("remote", "set-url", "origin", origin);
    checkout.git("push", "origin", "main", "main:stable");
    const pushed = checkout.git("rev-parse", "HEAD");
    checkout.commit({ "unpushed.js": "" });

    expect((await init("--repo", root.repo, "--json")).json().trusted_tip).toBe(pushed);
    const repo = await root.client.getRepo();
    expect(repo).toMatchObject({ default_branch: "stable", trusted_tip: pushed });
    const { status } = await root.http("POST R/pushes", { commit: pushed, branches: [] });
    expect(status).toBe(409);

    checkout.git("push", "origin", "main:stable");
    expect((await init("--json")).json().trusted_tip).toBe(checkout.git("rev-parse", "HEAD"));
  });

  test("a tip from before the model does not let a task weaken it", async () => {
    const { checkout, init, cli } = newcomer();
    await init();
    checkout.commit({});
    await cli(["task", "start", "Work"]);
    checkout.commit({ ".proofhouse/gates.yaml": "version: 1\ngates: []\n" });
    const verdict = (await cli(["gates", "check", "--json"])).json();
    expect(verdict).toMatchObject({ verified: false, awaits_approval: true });
  });

  test("lists what it left out, and --try says which gates work", async () => {
    const scripts = {
      test: "node -e 0",
      lint: "no-such-linter",
      typecheck: "echo TS2304; exit 2",
      "check:dump": "node -e 0 > dump.txt",
    };
    const steps = [...Object.keys(scripts).map((name) => `npm run ${name}`), "npm publish"];
    const { init } = newcomer({
      "package.json": JSON.stringify({ scripts }),
      [CI]: workflow(...steps),
    });
    const { code, stdout } = await init("--try");
    expect(code).toBe(0);
    expect(stdout).toMatch(/publishes or deploys:\s+ci\.yml > checks > npm publish/);
    expect(stdout).toMatch(
      /works +test.*missing +lint.*fails +typecheck.*TS2304.*writes .*dump\.txt/s,
    );
  });

  test("status says when CI has gained a check", async () => {
    const { checkout, init, cli } = newcomer({ [CI]: workflow("npm test") });
    await init();
    const aboutCi = async () =>
      (await cli(["status", "--json"])).json().checks.filter(({ subject }) => subject === "ci");
    expect(await aboutCi()).toEqual([]);
    checkout.write({ [CI]: workflow("npm test", "npx tsc") });
    const detail = expect.stringContaining("npx tsc");
    expect(await aboutCi()).toMatchObject([{ status: "warning", detail }]);
  });
});

describe("login", () => {
  test("saves a token that the service knows, and init does not lose it", async () => {
    const { cli, root } = newcomer();
    await root.client.registerRepo();
    const { token } = await root.invite("maintainer");
    expect((await cli(["login", "--url", root.url], {}, `${token}\r\n`)).code).toBe(0);
    expect((await cli(["init", "--url", root.url])).code).toBe(0);

    expect((await cli(["token", "list"])).stderr).toContain("this token is agent");
    expect((await cli(["login", "--print", "maintainer"])).stdout).toBe(`${token}\n`);
  });

  test.each([
    ["ph_agent_unknown", 3],
    ["two words", 2],
    ["", 2],
  ])("saves nothing for %j", async (input, code) => {
    const { cli, root, credentials } = newcomer();
    expect((await cli(["login", "--url", root.url], {}, input)).code).toBe(code);
    expect(existsSync(credentials)).toBe(false);
  });
});

describe("status", () => {
  const faultsOf = (report: { checks: { status: string; subject: string }[] }) =>
    report.checks.filter(({ status }) => status !== "ok").map((c) => `${c.status} ${c.subject}`);

  test("finds nothing wrong once init's steps are followed", async () => {
    const { cli, init } = newcomer();
    await init();
    const bin = tempFolder();
    symlinkSync(CLI, join(bin, "proofhouse"));
    const env = { PATH: bin + delimiter + process.env.PATH };
    const result = await cli(["status", "--json"], env);
    expect([result.code, faultsOf(result.json())]).toEqual([0, []]);
  });

  test("names every broken part, each with its remedy", async () => {
    const { checkout, cli, init } = newcomer();
    await init("--agent", "claude");
    checkout.write({ ".proofhouse/gates.yaml": "version: 1\ngates: 5\n", ".mcp.json": "{" });
    const result = await cli(["status", "--json"], { PROOFHOUSE_TOKEN: ROOT_TOKEN });
    expect(result.code).toBe(1);
    expect(faultsOf(result.json())).toEqual(
      expect.arrayContaining(["warning token", "error gates", "error claude"]),
    );
    expect(result.stdout).toContain("gates.yaml:2");
    expect(result.stdout).not.toContain(ROOT_TOKEN);
    for (const check of result.json().checks) expect("remedy" in check).toBe(check.status !== "ok");
  });

  test("says when the token was revoked, and init then makes another", async () => {
    const { cli, init, root } = newcomer();
    await root.client.registerRepo();
    const { id, token } = await root.client.createToken({ body: { role: "agent", name: "old" } });
    await cli(["login", "--url", root.url], {}, token);
    await root.client.revokeToken({ params: { id } });
    const status = () => cli(["status"], { PROOFHOUSE_URL: root.url });
    await expect.poll(status, { timeout: 30_000 }).toMatchObject({ code: 3 });
    expect((await init("--json")).json().agent_token).toBe("created");
    expect((await status()).code).toBe(0);
  });
});
