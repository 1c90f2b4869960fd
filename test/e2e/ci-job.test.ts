import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { type Checkout, tempFolder } from "../support/checkout.ts";
import { LocalIssuer } from "../support/oidc-issuer.ts";
import { Hooked } from "../support/webhooks.ts";

/** A GitHub Actions job that has no stored token, in a depth-1 clone of what is checked out. */
async function inJob(ci: Hooked, { ref = "refs/heads/main", name = "push", event = {} } = {}) {
  const issuer = await LocalIssuer.start();
  onTestFinished(() => issuer.stop());
  await ci.team.maintainer.client.updateSettings({ body: issuer.settings });

  const clone = ci.checkout.clone("--depth=1");
  const sha = clone.git("rev-parse", "HEAD");
  issuer.claims = { sha, ref, event_name: name, head_ref: "feature" };
  const eventPath = join(tempFolder(), "event.json");
  writeFileSync(eventPath, JSON.stringify(event));
  const env = {
    ...issuer.env,
    GITHUB_ACTIONS: "true",
    GITHUB_SHA: sha,
    GITHUB_REF: ref,
    GITHUB_HEAD_REF: "feature",
    GITHUB_EVENT_NAME: name,
    GITHUB_EVENT_PATH: eventPath,
  };
  const cli = (args: string[], more = {}) =>
    ci.team.ci.cli(clone, args, { env: { ...env, ...more } });
  return { issuer, clone, cli };
}

/** Makes the merge that GitHub tests for a pull request, after `main` has moved on. */
function pullRequest(checkout: Checkout) {
  checkout.git("switch", "--quiet", "--create", "feature");
  const head = checkout.commit({ "feature.txt": "1" });
  checkout.git("switch", "--quiet", "main");
  const base = checkout.commit({ "main.txt": "1" });
  checkout.git("switch", "--quiet", "--create", "merge");
  checkout.git("merge", "--quiet", "--no-edit", "feature");
  return { head, base };
}

const requestJob = (head: string, base: string) => ({
  ref: "refs/pull/1/merge",
  name: "pull_request",
  event: { pull_request: { head: { sha: head }, base: { sha: base } } },
});

test("a job's run counts as ci, with only its OIDC token", async () => {
  const ci = await Hooked.create({ upload: false });
  const { cli } = await inJob(ci);
  expect((await cli(["gates", "run"])).code).toBe(0);
  expect((await cli(["gates", "check", "--trust", "ci"])).code).toBe(0);
  expect(await ci.gate()).toMatchObject({
    status: "pass",
    trust: "ci",
    evidence: { branch: "main" },
  });
  expect((await ci.team.reader.client.getRepo()).trusted_tip).toBeNull();
});

test("it cannot report for files other than those of its commit", async () => {
  const ci = await Hooked.create();
  const { clone, cli } = await inJob(ci);
  clone.write({ "a.txt": "edited in the job" });
  const refused = await cli(["gates", "run"]);
  expect(refused.code).toBe(3);
  expect(refused.stdout + refused.stderr).toContain("reports only for the tree of");

  ci.head = ci.checkout.commit({ "a.txt": "edited in the job" });
  await ci.team.agent.uploadAll(ci.checkout);
  expect((await ci.gate()).status).toBe("queued");
});

test("on a pull request it tests the merge and credits the head", async () => {
  const ci = await Hooked.create();
  const { head, base } = pullRequest(ci.checkout);
  const { cli } = await inJob(ci, requestJob(head, base));
  expect((await cli(["gates", "run"])).code).toBe(0);

  await ci.team.agent.uploadAll(ci.checkout);
  ci.head = head;
  expect(await ci.gate()).toMatchObject({ status: "pass", trust: "ci" });
});

test("but no head that the merge does not hold", async () => {
  const ci = await Hooked.create();
  ci.checkout.git("switch", "--quiet", "--create", "other");
  ci.head = ci.checkout.commit({ "other.txt": "never tested" });
  ci.checkout.git("switch", "--quiet", "main");
  const { base } = pullRequest(ci.checkout);
  await ci.team.agent.uploadAll(ci.checkout);

  const { cli } = await inJob(ci, requestJob(ci.head, base));
  expect((await cli(["gates", "run"])).code).toBe(0);
  expect((await ci.gate()).status).toBe("queued");
});

test("a job that gets no token says why", async () => {
  const { issuer, cli } = await inJob(await Hooked.create());
  const unpermitted = await cli(["gates", "run"], { ACTIONS_ID_TOKEN_REQUEST_URL: "" });
  expect(unpermitted).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("id-token: write"),
  });

  issuer.down = true;
  const unanswered = await cli(["gates", "run"]);
  expect(unanswered).toMatchObject({ code: 3, stderr: expect.stringContaining("answered 503") });
});

test("a fork's job is not told to add a permission that it cannot have", async () => {
  const ci = await Hooked.create();
  const pull_request = {
    head: { sha: ci.head, repo: { id: 2 } },
    base: { sha: ci.head, repo: { id: 1 } },
  };
  const { cli } = await inJob(ci, { ref: "refs/pull/1/merge", event: { pull_request } });
  const { code, stderr } = await cli(["gates", "run"], { ACTIONS_ID_TOKEN_REQUEST_URL: "" });
  expect(code).toBe(2);
  expect(stderr).toContain("push its head to a branch of this repository");
  expect(stderr).not.toContain("id-token");
});
