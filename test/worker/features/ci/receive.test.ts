import { createHmac } from "node:crypto";
import { sign } from "@octokit/webhooks-methods";
import { describe, expect, test } from "vitest";
import { MAX_DELIVERY_BYTES } from "../../../../src/core/ci/limits.ts";
import { Checkout } from "../../../support/checkout.ts";
import { createTeam } from "../../../support/team.ts";
import { Hooked, MODEL, minute, SECRET } from "../../../support/webhooks.ts";

const checkout = Checkout.create({ ".proofhouse/gates.yaml": MODEL });
const hooked = (options = {}) => Hooked.create({ checkout, ...options });
const FORM = { "content-type": "application/x-www-form-urlencoded" };

describe("signatures", () => {
  test("a wrong or missing one is a 401 and stores nothing", async () => {
    const ci = await hooked();
    const before = await ci.team.reader.client.getRepo();
    const body = JSON.stringify(ci.job("test", "failure")[1]);
    const right = await sign(SECRET, body);
    const wrong = [
      await sign("other", body),
      await sign(SECRET, `${body} `),
      right.slice(7),
      right.slice(0, -2),
      "sha256=",
      "sha256=zz",
    ];

    const event = { "x-github-event": "workflow_job" };
    const answers = await Promise.all([
      ci.post("github", body, event),
      ci.post("github", body, { ...event, authorization: `Bearer ${ci.team.ci.token}` }),
      ...wrong.map((value) => ci.post("github", body, { ...event, "x-hub-signature-256": value })),
      ci.post("gitlab", body, {}),
      ci.gitlab({ object_kind: "build" }, "other"),
    ]);
    expect(answers.map(({ status }) => status)).toEqual(answers.map(() => 401));
    expect(await ci.log()).toEqual([]);
    expect(await ci.team.reader.client.getRepo()).toEqual(before);
  });

  test("a repository with no secret, and none at all, answer as a wrong one does", async () => {
    const team = await createTeam();
    const answers = await Promise.all([
      new Hooked(team, checkout).signed("ping", "{}"),
      new Hooked({ ...team, repo: "no/such" }, checkout).signed("ping", "{}"),
      (await hooked()).signed("ping", "{}", { "x-hub-signature-256": await sign("other", "{}") }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([401, 401, 401]);
    expect(new Set(answers.map(({ body }) => body.detail)).size).toBe(1);
  });

  test("only a maintainer sets the secret, which replaces the old one and is never shown", async () => {
    const ci = await hooked();
    const body = { secret: "the-next-secret" };
    expect((await ci.team.ci.http("PUT R/webhooks/github", body)).status).toBe(403);
    expect((await ci.team.maintainer.http("PUT R/webhooks/github", { secret: "" })).status).toBe(
      422,
    );
    const set = await ci.team.maintainer.http("PUT R/webhooks/github", body);
    const settings = await ci.team.maintainer.client.getSettings();
    expect(JSON.stringify([set.body, settings])).not.toContain(body.secret);
    expect((await ci.signed("ping", "{}")).status).toBe(401);
  });

  test("it is over the bytes as they were sent", async () => {
    const ci = await hooked();
    const body = Buffer.from('\ufeff{\r\n"zen": "é"}\r\n');
    const signature = `sha256=${createHmac("sha256", SECRET).update(body).digest("hex")}`;
    const headers = { "x-github-event": "ping", "x-hub-signature-256": signature };
    expect((await ci.post("github", body, headers)).status).toBe(202);
  });
});

describe("bodies", () => {
  test("a form says the same as JSON", async () => {
    const ci = await hooked();
    const payload = JSON.stringify(ci.job("test (a+b & é=100%)", "failure")[1]);
    await ci.signed("workflow_job", String(new URLSearchParams({ payload })), FORM);
    await ci.signed("workflow_job", payload);
    expect((await ci.gate()).status).toBe("fail");
    expect((await ci.log()).map(({ outcome }) => outcome)).toEqual(["repeated", "counted"]);
  });

  test("one at the limit counts, though it is larger than a row; one past it is refused", async () => {
    const ci = await hooked();
    const ofSize = (size: number) => {
      const empty = JSON.stringify(ci.job("test", "failure", { unknown: "" })[1]);
      return empty.replace('"unknown":"', `$&${"x".repeat(size - empty.length)}`);
    };
    expect((await ci.signed("workflow_job", ofSize(MAX_DELIVERY_BYTES))).status).toBe(202);
    expect((await ci.gate()).status).toBe("fail");
    const past = await ci.signed("workflow_job", ofSize(MAX_DELIVERY_BYTES + 1));
    expect(past.body).toMatchObject({ status: 413, detail: expect.stringContaining("10 MiB") });
  });

  test("a signed one that cannot count is refused, and the log says why", async () => {
    const ci = await hooked();
    const job = (fields = {}) => JSON.stringify(ci.job("test", "failure", fields)[1]);
    const cases: [string, Record<string, string>, number, string][] = [
      ["{", {}, 400, "not JSON"],
      ["a=b", FORM, 400, "`payload`"],
      [job(), { "x-github-event": "" }, 400, "X-GitHub-Event"],
      ["null", {}, 422, "expected object"],
      [job({ head_sha: "main" }), {}, 422, "/workflow_job/head_sha"],
      [job({ head_sha: "a".repeat(64) }), {}, 422, "SHA-256"],
      [job({ completed_at: "soon" }), {}, 422, "Expected a time"],
      [job().replace(ci.team.repo, "other/repo"), {}, 422, "is about other/repo"],
      [job({ name: "x".repeat(2_000_000) }), {}, 413, "larger than the limit"],
    ];
    for (const [body, headers, status, cause] of cases) {
      expect((await ci.signed("workflow_job", body, headers)).status, cause).toBe(status);
      expect((await ci.log())[0]).toMatchObject({
        outcome: "refused",
        detail: expect.stringContaining(cause),
      });
    }
    expect((await ci.gate()).status).toBe("queued");
  });

  test("the repository's name matches in any letter case", async () => {
    const ci = await hooked();
    const body = JSON.stringify(ci.job("test", "failure")[1]);
    await ci.signed("workflow_job", body.replace(ci.team.repo, ci.team.repo.toUpperCase()));
    expect((await ci.gate()).status).toBe("fail");
  });
});

describe("checks and statuses", () => {
  const status = (ci: Hooked, state: string, at: number, context = "test") =>
    ci.event("status", { sha: ci.head, context, state, updated_at: minute(at) });
  const check = (ci: Hooked, slug: string, action = "completed") =>
    ci.event("check_run", {
      action,
      check_run: {
        head_sha: ci.head,
        name: "test",
        conclusion: "success",
        completed_at: minute(1),
        app: { id: 5, slug },
      },
    });
  const name = (ci: Hooked, ...senders: string[]) =>
    ci.team.maintainer.client.updateSettings({ body: { webhooks: { senders } } });

  test("a status counts only from a named sender, and the latest verdict stands", async () => {
    const ci = await hooked();
    await ci.deliver(status(ci, "success", 2));
    expect((await ci.gate()).status).toBe("queued");
    expect((await ci.log())[0]?.detail).toContain("`someone`, who is not in the setting");

    await name(ci, "SomeOne");
    await ci.deliver(status(ci, "pending", 3), status(ci, "success", 2), status(ci, "error", 1));
    expect((await ci.gate()).status).toBe("pass");
  });

  test("a check counts by its app, but not Actions' own, nor a request to run it again", async () => {
    const ci = await hooked();
    await name(ci, "other-ci", "github-actions");
    await ci.deliver(
      check(ci, "stranger"),
      check(ci, "github-actions"),
      check(ci, "other-ci", "rerequested"),
    );
    expect((await ci.gate()).status).toBe("queued");
    await ci.deliver(check(ci, "other-ci"));
    expect((await ci.gate()).status).toBe("pass");
  });

  test("the service's own status is never evidence", async () => {
    const ci = await hooked();
    await name(ci, "someone");
    await ci.deliver(status(ci, "success", 1, "proofhouse"));
    expect((await ci.log())[0]).toMatchObject({ outcome: "ignored", commit: null });
  });
});

describe("pushes and pull requests", () => {
  const [a, b, c, d] = ["a", "b", "c", "d"].map((digit) => digit.repeat(40)) as [
    string,
    string,
    string,
    string,
  ];
  const tip = async (ci: Hooked) => (await ci.team.reader.client.getRepo()).trusted_tip;

  test("only the default branch's latest push moves the trusted tip", async () => {
    const ci = await hooked();
    await ci.deliver(ci.push("feature", a, b), ci.push("main", a, "0".repeat(40)));
    await ci.deliver(
      ci.event("push", { ref: "refs/tags/main", before: a, after: b }, { pushed_at: 1 }),
    );
    expect(await tip(ci)).toBeNull();

    await ci.deliver(ci.push("main", c, d, 2), ci.push("main", b, c, 2), ci.push("main", a, b, 1));
    expect(await tip(ci)).toBe(d);
    await ci.deliver(ci.push("main", d, a, 3), ci.push("main", c, d, 2));
    expect(await tip(ci)).toBe(a);
  });

  test("they answer whether a commit is pushed and integrated", async () => {
    const ci = await Hooked.create();
    await ci.deliver(ci.push("main", a, ci.head));
    ci.head = ci.checkout.commit({ "b.txt": "b" });
    await ci.team.agent.uploadAll(ci.checkout);
    const request = (merged: boolean, ref: string) =>
      ci.event("pull_request", {
        pull_request: {
          number: 1,
          merged,
          updated_at: merged ? undefined : minute(1),
          head: { sha: ci.head },
          base: { ref },
        },
      });
    async function passed() {
      const questions: { id: string; status: string }[] = (await ci.verdict()).questions;
      return ["pushed", "integrated"].map(
        (id) => questions.find((q) => q.id === id)?.status === "pass",
      );
    }

    expect(await passed()).toEqual([false, false]);
    await ci.deliver(request(false, "main"), request(true, "release"));
    expect(await passed()).toEqual([true, false]);
    await ci.deliver(request(true, "main"));
    expect(await passed()).toEqual([true, true]);
  });
});

describe("GitLab", () => {
  const build = (ci: Hooked, build_id: number, build_status: string, path = ci.team.repo) => ({
    object_kind: "build",
    sha: ci.head,
    pipeline_id: 3,
    build_id,
    build_name: "test",
    build_status,
    build_allow_failure: true,
    build_finished_at: "2021-02-23 02:41:37 UTC",
    project: { path_with_namespace: path },
  });

  test("an allowed failure is a failure, until a retry passes", async () => {
    const ci = await hooked();
    await ci.gitlab(build(ci, 9, "failed"));
    expect(await ci.gate()).toMatchObject({
      status: "fail",
      evidence: { recorded_at: "2021-02-23T02:41:37.000Z" },
    });
    await ci.gitlab(build(ci, 10, "success"));
    await ci.gitlab(build(ci, 9, "failed"));
    expect((await ci.gate()).status).toBe("pass");
  });

  test("a project in a subgroup is named in the settings", async () => {
    const ci = await hooked();
    const nested = build(ci, 1, "success", "group/subgroup/name");
    expect((await ci.gitlab(nested)).body.code).toBe("wrong-repository");
    await ci.team.maintainer.client.updateSettings({
      body: { webhooks: { gitlab_project: "group/subgroup/name" } },
    });
    await ci.gitlab(nested);
    expect((await ci.gate()).status).toBe("pass");
  });

  test.each([
    [1, "pass"],
    [2, "queued"],
  ])(
    "a merge request's pipeline from project %i to project 1: %s",
    async (source_project_id, status) => {
      const ci = await hooked();
      await ci.gitlab({
        object_kind: "pipeline",
        project: { path_with_namespace: ci.team.repo },
        object_attributes: { id: 3, sha: ci.head, status: "success" },
        merge_request: { source_project_id, target_project_id: 1 },
        builds: [1, 2].map((id) => ({ id, name: `test ${id}/2`, status: "success" })),
      });
      expect((await ci.gate()).status).toBe(status);
    },
  );

  test.each([
    ["credits the head that it merges", {}, "pass"],
    ["fails that head too", { status: "failed" }, "fail"],
    ["credits nothing when the head is itself the merge", { ref: "head" }, "queued"],
    ["credits nothing for a fork", { from: 2 }, "queued"],
    ["credits nothing under another branch's CI definitions", { into: "lax" }, "queued"],
  ])("a merged result %s", async (_, given, expected) => {
    const { status, ref, from, into } = {
      status: "success",
      ref: "merge",
      from: 1,
      into: "main",
      ...given,
    };
    const ci = await Hooked.create();
    const { checkout, team } = ci;
    checkout.git("switch", "--quiet", "--create", "feature");
    ci.head = checkout.commit({ "feature.txt": "1" });
    await team.agent.uploadAll(checkout);
    checkout.git("switch", "--quiet", "--detach", "main");
    checkout.commit({ ".gitlab-ci.yml": "test: { script: 'true' }" });
    checkout.git("merge", "--quiet", "--no-edit", "feature");
    const sha = checkout.git("rev-parse", "HEAD");

    await ci.gitlab({ ...build(ci, 1, status), sha, ref: `refs/merge-requests/7/${ref}` });
    await ci.gitlab({
      object_kind: "pipeline",
      project: { path_with_namespace: team.repo },
      object_attributes: { id: 3, sha, ref: "feature", source: "merge_request_event", status },
      merge_request: { source_project_id: from, target_project_id: 1, target_branch: into },
      builds: [{ id: 1, name: "test", status }],
    });
    for (const commit of ["HEAD^", "HEAD"]) await team.agent.cli(checkout, ["push", commit]);
    expect((await ci.gate()).status).toBe(expected);
  });
});
