// One deployment from the making of its App to the forgetting of it, so the tests go in order.

import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { launch, openTab, violations } from "../browser/chromium.ts";
import { Checkout } from "../support/checkout.ts";
import { loginThrough } from "../support/joining.ts";
import { ROOT_TOKEN, Service } from "../support/service.ts";
import { createTeam, Member } from "../support/team.ts";
import { eventually, Hooked, MODEL, minute } from "../support/webhooks.ts";
import { Visitor } from "../worker/surfaces/dashboard/visitor.ts";
import { type Account, APP_ID, AppGithub, type Repository } from "./github.ts";
import { describedCall, describedPayload } from "./github-descriptions.ts";

let github: AppGithub;
let service: Service;
let shop: Repository;
let root: Member;

const [ada, bob, cy, dee] = ["ada", "bob", "cy", "dee"].map((login, id) => ({
  id: id + 10,
  login,
}));

beforeAll(async () => {
  github = await AppGithub.start();
  github.users.push(ada, bob, cy, dee);
  service = await Service.start({ PROOFHOUSE_GITHUB_URL: github.url });
  root = new Member(service.url, "acme/shop", ROOT_TOKEN);
});
afterEach(() => expect(github.faults.splice(0)).toEqual([]));
afterAll(async () => {
  await service.kill();
  github.stop();
});

function addRepository(full_name: string, installation: number): Repository {
  const checkout = Checkout.create({ ".proofhouse/gates.yaml": MODEL, "a.txt": "a" });
  const id = 100 + github.repositories.length;
  const repository = { id, full_name, installation, checkout, roles: new Map() };
  github.repositories.push(repository);
  return repository;
}

function install(id: number, account: Account): Promise<number> {
  github.installations.set(id, account);
  return github.deliver("installation", { action: "created", installation: { id, account } });
}

async function sync(): Promise<void> {
  const asked = new Date().toISOString();
  await root.client.syncGithubApp();
  await eventually(async () =>
    expect((await root.client.getGithubApp()).last_sync.at >= asked).toBe(true),
  );
}

const registered = async () => (await root.client.listRepos()).items.map(({ repo }) => repo);

const about = ({ id, full_name, installation }: Repository) => ({
  repository: { id, full_name },
  installation: { id: installation },
  sender: ada,
});

function change(files: Record<string, string>): string {
  shop.checkout.git("switch", "--quiet", "--detach", "main");
  return shop.checkout.commit(files);
}

let runs = 0;
async function runCi(head_sha: string, conclusion: string, options = {}) {
  const run = { head_sha, head_branch: "work", run_attempt: 1, conclusion, status: "completed" };
  const id = ++runs;
  const times = { started_at: minute(0), completed_at: minute(1) };
  const workflow_job = { ...run, ...times, id, run_id: id, name: "test", workflow_name: "CI" };
  const workflow_run = {
    ...run,
    id,
    name: "CI",
    event: "push",
    updated_at: minute(2),
    head_repository: { id: shop.id },
  };
  const fields = { action: "completed", ...about(shop) };
  return [
    await github.deliver("workflow_job", { ...fields, workflow_job }, options),
    await github.deliver("workflow_run", { ...fields, workflow_run }, options),
  ];
}

const checksOf = (commit: string) => github.checkRuns.filter(({ head_sha }) => head_sha === commit);
const checked = (commit: string, expected: object) =>
  eventually(() => {
    expect(checksOf(commit).at(-1)).toMatchObject(expected);
    return checksOf(commit).at(-1);
  });

async function signIn(user: Account, visitor = new Visitor(root), next = "") {
  github.browserUser = user;
  const { location } = await visitor.get(`/sign-in/github?${new URLSearchParams({ next })}`);
  const back = (await fetch(location, { redirect: "manual" })).headers.get("location");
  return { visitor, answer: await visitor.get(back.slice(service.url.length)) };
}

test("the stand-in takes and gives only what GitHub describes", () => {
  const post = (body) => () =>
    describedCall("POST", new URL(github.url), "/repos/a/b/check-runs", body);
  const valid = { name: "x", head_sha: "y", status: "completed", conclusion: "success" };
  expect(post(valid)).not.toThrow();
  expect(post({ ...valid, conclusion: "pending" })).toThrow("conclusion");
  expect(post({ ...valid, target_url: "z" })).toThrow("describes no");
  expect(() => describedPayload("push", { invented: true })).toThrow("describes no");
});

test("only root can make the App, and only one that its own session began", async () => {
  const { maintainer } = await createTeam({ url: service.url, repo: "acme/old" });
  expect((await (await Visitor.signedIn(maintainer)).get("/github")).status).toBe(403);
  const visitor = await Visitor.signedIn(root);
  expect((await visitor.get("/github/created?code=x&state=guessed")).status).toBe(403);
  expect((await root.client.getGithubApp()).app).toBeNull();
});

test("root makes it from the dashboard, in a browser", async () => {
  await using browser = await launch();
  const { page } = await openTab(browser, service.url);
  await page.goto((await root.client.createSignInLink()).path);
  await page.getByRole("link", { name: "GitHub App" }).click();
  await page.getByLabel("The organization").fill("acme");
  await page.getByRole("button", { name: "Choose" }).click();
  await page.waitForURL(/organization=acme/);
  expect(await violations(page)).toEqual([]);
  await page.getByRole("button", { name: "Make the App for acme" }).click();
  await page.getByRole("link", { name: "Install it" }).waitFor();
  expect(await violations(page)).toEqual([]);

  const view = await root.client.getGithubApp();
  expect(view).toMatchObject({ app: { id: APP_ID }, accounts: ["acme"] });
  expect(JSON.stringify(view)).not.toMatch(/secret|PRIVATE KEY/);
});

test("installing it registers each repository with its tip, and keeps an earlier record", async () => {
  const before = await new Member(service.url, "acme/old", ROOT_TOKEN).invite("agent");
  shop = addRepository("acme/shop", 1);
  for (const name of ["acme/site", "acme/old"]) addRepository(name, 1);
  expect(await install(1, github.owner)).toBe(202);

  await eventually(async () => expect((await root.client.getGithubApp()).repositories).toBe(3));
  expect(await registered()).toEqual(["acme/old", "acme/shop", "acme/site"]);
  expect((await root.client.getRepo()).trusted_tip).toBe(shop.checkout.git("rev-parse", "main"));
  expect((await root.client.getSettings()).oidc.repository_id).toBe(shop.id);
  expect((await before.client.getRepo()).repo).toBe("acme/old");
});

test("an account that root has not allowed is uninstalled, and one that it has is not", async () => {
  const other = { id: 2, login: "other" };
  const theirs = addRepository("other/thing", 2);
  await install(2, other);
  await eventually(() => expect(github.installations.has(2)).toBe(false));
  expect(await registered()).not.toContain("other/thing");

  await root.client.allowGithubAccount({ params: { login: "Other" } });
  theirs.installation = 3;
  await install(3, other);
  await eventually(async () => expect(await registered()).toContain("other/thing"));

  // The login passes to someone else.
  await install(4, { id: 3, login: "other" });
  await eventually(() => expect(github.installations.has(4)).toBe(false));
});

test("CI's result becomes a check run, with no secret, token or upload", async () => {
  const [good, bad] = [change({ "a.txt": "good" }), change({ "a.txt": "bad" })];
  expect(await runCi(good, "success")).toEqual([202, 202]);
  await runCi(bad, "failure");
  const details_url = `${service.url}/r/acme/shop/commits/${good}`;
  await checked(good, { name: "proofhouse", conclusion: "success", details_url });
  expect((await checked(bad, { conclusion: "failure" })).output.summary).toContain(
    "| test | fail |",
  );
});

test("a delivery with another secret, or from another installation, counts for nothing", async () => {
  const headers = { "x-github-event": "ping", "x-hub-signature-256": `sha256=${"0".repeat(64)}` };
  expect((await root.http("POST /v1/webhooks/github-app", {}, headers)).status).toBe(401);
  const push = { ref: "refs/heads/main", before: "1".repeat(40), after: "2".repeat(40) };
  expect(await github.deliver("push", { ...push, ...about(shop), installation: { id: 3 } })).toBe(
    409,
  );
  expect((await root.client.getRepo()).trusted_tip).toBe(shop.checkout.git("rev-parse", "main"));
});

test("failing tests are annotations, in as many requests as they take", async () => {
  const model = `${MODEL}  - { id: more, runs: "true", always: true }\n`;
  const commit = change({ ".proofhouse/gates.yaml": model });
  const ci = await root.invite("ci");
  await ci.uploadAll(shop.checkout);
  const before = {
    tree: shop.checkout.git("rev-parse", "HEAD^{tree}"),
    head: commit,
    branch: null,
  };
  const listed = [
    { id: "adds", status: "failed", file: "a.test.js", line: 7, message: "1 !== 2" },
    ...Array.from({ length: 29 }, (_, index) => ({ id: `case ${index}`, status: "failed" })),
  ];
  const tests = { total: 30, passed: 0, failed: 30, skipped: 0, tests: listed };
  for (const gate of ["test", "more"]) {
    const run = { gate, command: "true", exit: 1, output: "", before, after: before, tests };
    await ci.client.recordGateRun({ body: run });
  }
  const { output } = await checked(commit, { output: { annotations: { length: 60 } } });
  const placed = {
    path: "a.test.js",
    start_line: 7,
    annotation_level: "failure",
    message: "1 !== 2",
  };
  expect(output.annotations).toContainEqual(
    expect.objectContaining({ ...placed, title: "test: adds" }),
  );
  expect(output.annotations).toContainEqual(
    expect.objectContaining({ path: ".proofhouse/gates.yaml", title: "more: case 0" }),
  );
});

test("its own check run is no evidence, and re-running it posts the verdict again", async () => {
  await root.client.updateSettings({ body: { webhooks: { senders: ["proofhouse"] } } });
  const head_sha = change({ "a.txt": "again" });
  await runCi(head_sha, "failure");
  await checked(head_sha, { conclusion: "failure" });
  const count = checksOf(head_sha).length;

  const check_run = {
    head_sha,
    name: "test",
    conclusion: "success",
    app: { id: APP_ID, slug: "proofhouse" },
  };
  for (const action of ["completed", "rerequested"]) {
    expect(await github.deliver("check_run", { action, check_run, ...about(shop) })).toBe(202);
  }
  await eventually(() => expect(checksOf(head_sha).length).toBeGreaterThan(count));
  await checked(head_sha, { conclusion: "failure" });
});

test("deliveries that never arrived are asked for again", async () => {
  const commit = change({ "a.txt": "while the service was down" });
  await runCi(commit, "success", { isLost: true });
  await sync();
  await checked(commit, { conclusion: "success" });
});

test("a repository's own webhook keeps working beside the App", async () => {
  const own = await Hooked.create({ url: service.url, repo: "acme/by-hand" });
  await own.deliver(own.job("test", "success"), own.run("success"));
  expect((await own.gate()).status).toBe("pass");
});

test("a person's permission on GitHub gives their role in each repository", async () => {
  const site = github.repositories[1];
  shop.roles.set(ada, "maintain").set(bob, "write").set(cy, "triage");
  site.roles.set(ada, "read");
  site.isPublic = true;

  const { visitor, answer } = await signIn(ada, undefined, "/r/acme/shop/settings");
  expect(answer.location).toBe("/r/acme/shop/settings");
  expect((await visitor.get("/")).text).toMatch(/acme\/shop acme\/site $/);
  expect((await visitor.get("R/settings")).status).toBe(200);
  expect((await visitor.get("/r/acme/site")).text).toContain("ada reader");
  expect((await visitor.get("/r/acme/site/settings")).status).toBe(403);
  for (const page of ["/r/acme/old", "/r/no/such"])
    expect((await visitor.get(page)).status).toBe(404);
  expect((await visitor.get("/github")).status).toBe(403);

  const asBob = (await signIn(bob)).visitor;
  expect((await asBob.get("R")).text).toContain("bob agent");
  expect((await asBob.get("/r/acme/site")).status).toBe(404);
  expect((await (await signIn(cy)).visitor.get("R")).text).toContain("cy reader");
  expect((await signIn(dee)).answer.status).toBe(403);
});

test("a sign-in that another browser began is refused", async () => {
  github.browserUser = ada;
  const { location } = await new Visitor(root).get("/sign-in/github");
  const back = (await fetch(location, { redirect: "manual" })).headers.get("location");
  const victim = new Visitor(root);
  await victim.get("/sign-in/github");
  expect((await victim.get(back.slice(service.url.length))).status).toBe(401);
  expect((await victim.get("R")).status).toBe(401);
});

test("an agent's token never outranks or outlasts its owner's access", async () => {
  const { visitor } = await signIn(ada);
  const { agent } = await loginThrough(visitor, root);
  expect(await agent.client.whoAmI()).toMatchObject({
    role: "agent",
    name: expect.stringMatching(/^ada on /),
  });

  // Signing in again has GitHub asked at once, as five minutes would.
  shop.roles.set(ada, "read");
  await signIn(ada);
  expect((await agent.client.whoAmI()).role).toBe("reader");
  shop.roles.delete(ada);
  await signIn(ada);
  expect((await agent.http("GET R")).status).toBe(401);
  expect((await visitor.get("R")).status).toBe(404);
});

test("withdrawing the App's authorization on GitHub signs a person out", async () => {
  const { visitor } = await signIn(bob);
  await github.deliver("github_app_authorization", { action: "revoked", sender: bob });
  expect((await visitor.get("R")).status).toBe(401);
});

test("a renamed repository keeps its record, which a new one of its old name does not get", async () => {
  shop.full_name = "acme/store";
  addRepository("acme/shop", 1);
  await sync();
  expect((await root.client.getGithubApp()).last_sync.faults).toEqual([
    expect.stringContaining("acme/shop is the name here"),
  ]);
  const commit = change({ "a.txt": "renamed" });
  await runCi(commit, "success");
  await checked(commit, { conclusion: "success" });
});

test("forgetting the App signs its people out, and keeps the records", async () => {
  const { visitor } = await signIn(cy);
  await root.client.deleteGithubApp();
  expect((await visitor.get("R")).status).toBe(401);
  expect(await registered()).toContain("acme/shop");
  expect(await runCi(change({ "a.txt": "late" }), "success")).toEqual([401, 401]);
});
