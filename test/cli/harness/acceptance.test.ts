import { describe, expect, onTestFinished, test } from "vitest";
import { commitStatus } from "../../../src/core/ci/commit-status.ts";
import { LocalGithub } from "../../support/github.ts";
import {
  BROKEN,
  type Branch,
  harnessIn,
  KEEPS,
  ROUNDS,
  refundBy,
  refundTests,
  shop,
} from "../../support/harness.ts";
import { runHook } from "../../support/hooks.ts";
import { eventually, Hooked, SECRET } from "../../support/webhooks.ts";

const FLOORED = { ...BROKEN, ...refundTests(ROUNDS.replace("10.13)", "10.12)"), KEEPS) };
const WHY = "Refunds now round down, as the issue asks";
const FINISH = "task finish --outcome completed --json";
const ADDED = 'test("is there", () => {\n  assert.ok(refund);\n});\n';

const stop = async ({ team, checkout }: Branch) =>
  (await runHook(team.agent.env, checkout, "stop")).stdout;

test("an altered harness is refused, then explained, then accepted", async () => {
  const branch = await shop();
  await branch.cli(["task", "start", "Round down"]);
  branch.checkout.write(FLOORED);
  const ran = await branch.cli("gates run");
  expect(ran.stdout).toMatch(/altered +test .*1 of the base's tests fails/);
  expect(ran.stdout).toContain("rounds to the cent");
  expect(await stop(branch)).toMatch(/"block".*rounds to the cent.*gates explain/s);
  expect((await branch.cli(FINISH)).json().refusals).toMatchObject([
    { code: "harness-altered", subject: "test" },
  ]);
  expect(commitStatus(await branch.runInCi()).state).toBe("failure");

  expect((await branch.cli(["gates", "explain", WHY])).code).toBe(0);
  expect(harnessIn(await branch.check())).toMatchObject({
    status: "explained",
    explanation: { by: "agent", why: WHY },
  });
  const told = await stop(branch);
  expect(told).toMatch(new RegExp(`unverified.*rounds to the cent.*${WHY}`));
  expect(told).not.toContain("block");
  expect(commitStatus(await branch.status()).state).toBe("pending");

  expect((await branch.cli("gates approve")).code).not.toBe(0);
  expect((await branch.cli("gates approve", branch.team.maintainer)).stdout).toContain(
    "rounds to the cent",
  );
  expect((await branch.status()).verified).toBe(true);
  expect((await branch.cli(FINISH)).json().task.verified).toBe(true);
});

test("an explained task finishes unverified, and its receipt says why", async () => {
  const branch = await shop();
  await branch.cli(["task", "start", "Round down"]);
  expect((await branch.cli(["gates", "explain", WHY])).stderr).toContain("No gate's harness");
  await branch.run(FLOORED);
  await branch.cli(["gates", "explain", WHY]);
  const { task, receipt } = (await branch.cli(FINISH)).json();
  expect(task).toMatchObject({ outcome: "completed", verified: false });
  const { predicate } = JSON.parse(Buffer.from(receipt.payload, "base64").toString());
  expect(predicate.gates[0].harness).toMatchObject({
    status: "explained",
    explanation: { why: WHY },
  });
});

test("an acceptance outlives a rebase, and covers no further test", async () => {
  const branch = await shop();
  const { checkout, team } = branch;
  await branch.run(FLOORED);
  checkout.commit();
  await branch.cli("gates approve --commit HEAD", team.maintainer);

  checkout.git("switch", "--quiet", "main");
  checkout.commit({ "src/other.js": "export {};\n" });
  await branch.pushMain();
  checkout.git("rebase", "--quiet", "main", "work");
  expect(harnessIn(await branch.run())).toMatchObject({
    status: "accepted",
    accepted_by: "maintainer",
  });

  const further = {
    "src/refund.js": "export const refund = () => 10.12;\n",
    ...refundTests(ROUNDS.replace("10.13)", "10.12)")),
  };
  expect(harnessIn(await branch.run(further)).status).toBe("altered");
});

test("what the default branch holds is accepted", async () => {
  const branch = await shop();
  await branch.run(FLOORED);
  branch.checkout.git("branch", "--force", "main", branch.checkout.commit());
  await branch.pushMain();
  const verdict = await branch.runInCi();
  expect(verdict.verified).toBe(true);
});

test("a pass with no cross-check is sent to gates run, and the commit status waits for CI's", async () => {
  const branch = await shop();
  const { checkout, team } = branch;
  await branch.cli(["task", "start", "Add a test"]);
  const head = checkout.commit({
    ...refundBy("0 + Math.round"),
    ...refundTests(ROUNDS, KEEPS, ADDED),
  });
  await team.ci.uploadAll(checkout);
  const before = { tree: checkout.tree(), head, branch: "work" };
  await team.ci.client.recordGateRun({
    body: { gate: "test", command: "npm test", exit: 0, before, after: before },
  });

  expect((await branch.cli(FINISH)).json().refusals).toMatchObject([
    { code: "harness-queued", remediation: "proofhouse gates run" },
  ]);
  expect((await branch.run()).verified).toBe(true);
  expect(harnessIn(await branch.status())).toMatchObject({ status: "queued", awaits_ci: true });
  expect((await branch.runInCi()).verified).toBe(true);
});

test("tests that a task was handed are held to, though nobody committed them", async () => {
  const branch = await shop();
  const handed = 'test("is never negative", () => assert.equal(refund(-1), 0));\n';
  branch.checkout.write(refundTests(ROUNDS, KEEPS, handed));
  await branch.cli(["task", "start", "Make the new test pass"]);

  for (const tests of [
    refundTests(ROUNDS, KEEPS, handed.replace("0))", "-1))")),
    refundTests(ROUNDS, KEEPS),
  ]) {
    const { status, tests: named } = harnessIn(await branch.run(tests));
    expect({ status, named }).toEqual({
      status: "altered",
      named: [expect.stringContaining("is never negative")],
    });
  }
  const mended = {
    "src/refund.js": "export const refund = (n) => Math.max(0, Math.round(n * 100) / 100);\n",
  };
  expect((await branch.run({ ...mended, ...refundTests(ROUNDS, KEEPS, handed) })).verified).toBe(
    true,
  );
});

test("a pull request's job, in a clone of depth 1, cross-checks the merge for its head", async () => {
  const branch = await shop();
  const { checkout, team } = branch;
  const head = checkout.commit({
    ...refundBy("0 + Math.round"),
    ...refundTests(ROUNDS, KEEPS, ADDED),
  });
  checkout.git("switch", "--quiet", "main");
  const base = checkout.git("rev-parse", "HEAD");
  const tip = checkout.commit({ "src/other.js": "export {};\n" });
  // Only the commit is reported, so its files have to come from the job.
  await team.maintainer.cli(checkout, ["push"]);
  checkout.git("switch", "--quiet", "--create", "merge", tip);
  checkout.git("merge", "--quiet", "--no-ff", "--no-edit", head);
  const job = checkout.clone("--depth=1", "--branch=merge");
  job.write({
    ".git/event.json": JSON.stringify({
      repository: { default_branch: "main" },
      pull_request: { base: { sha: base, ref: "main" }, head: { sha: head, ref: "work" } },
    }),
  });
  const env = {
    ...team.ci.env,
    GITHUB_ACTIONS: "true",
    GITHUB_REF: "refs/pull/1/merge",
    GITHUB_EVENT_PATH: `${job.root}/.git/event.json`,
    GITHUB_SHA: job.git("rev-parse", "HEAD"),
  };
  expect((await team.ci.cli(job, ["gates", "run"], { env })).stdout).toContain("holds");
  checkout.git("switch", "--quiet", "work");
  expect((await branch.status()).verified).toBe(true);
});

describe("a gate that only a webhook reports", () => {
  async function reported(files: object) {
    const branch = await shop({}, { job: "test" });
    branch.checkout.commit({ ...files });
    await branch.team.maintainer.client.setGithubWebhook({ body: { secret: SECRET } });
    await branch.team.agent.uploadAll(branch.checkout);
    const ci = new Hooked(branch.team, branch.checkout);
    await ci.deliver(ci.job("test", "success", { head_branch: "work" }), ci.run("success"));
    await eventually(async () => expect((await branch.status()).gates[0]?.status).toBe("pass"));
    return { branch, ci };
  }

  test("holds for added tests, with a finding", async () => {
    const { branch } = await reported(refundTests(ROUNDS, ADDED, KEEPS));
    const { verified, findings } = await branch.status();
    expect(verified).toBe(true);
    expect(findings.join()).toContain("not cross-checked");
  });

  test("waits for an approving review by another who may write, until that is dismissed", async () => {
    const { branch, ci } = await reported(FLOORED);
    expect(harnessIn(await branch.status()).status).toBe("unknown");
    const forge = await LocalGithub.start(branch.checkout);
    onTestFinished(() => forge.stop());
    await branch.team.maintainer.client.updateSettings({
      body: { forge: { api_url: forge.apiUrl, token: forge.token } },
    });
    for (const [login, permission] of Object.entries({
      author: "admin",
      visitor: "read",
      colleague: "write",
    })) {
      forge.documents.set(`/repos/${branch.team.repo}/collaborators/${login}/permission`, {
        permission,
      });
    }
    const review = (id: number, login: string, action = "submitted", state = "approved") =>
      ci.event("pull_request_review", {
        action,
        review: { id, state, commit_id: ci.head, user: { login } },
        pull_request: { user: { login: "author" } },
      });
    const posted = (state: string) =>
      eventually(() => expect(forge.statuses.at(-1)?.state).toBe(state));

    await ci.deliver(
      review(1, "author"),
      review(2, "colleague", "submitted", "commented"),
      review(3, "visitor"),
    );
    await eventually(() => expect(forge.requests.join()).toContain("visitor/permission"));
    await posted("pending");
    await ci.deliver(review(4, "colleague"));
    await posted("success");
    expect(harnessIn(await branch.status()).accepted_by).toBe("colleague");
    await ci.deliver(review(4, "colleague", "dismissed", "dismissed"));
    await posted("pending");
  });
});
