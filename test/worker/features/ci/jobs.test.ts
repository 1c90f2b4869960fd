import { describe, expect, onTestFinished, test } from "vitest";
import type { Files } from "../../../support/checkout.ts";
import { LocalGithub } from "../../../support/github.ts";
import { eventually, Hooked } from "../../../support/webhooks.ts";

const NONE = "0".repeat(40);

/** A repository whose objects nobody uploads: only the forge has them. */
async function onForge(files: Files = {}, forgeSettings: object = { post_status: false }) {
  const ci = await Hooked.create({ files, upload: false });
  const forge = await LocalGithub.start(ci.checkout);
  onTestFinished(() => forge.stop());
  const settings = { api_url: forge.apiUrl, token: forge.token, ...forgeSettings };
  await ci.team.maintainer.client.updateSettings({ body: { forge: settings } });
  return { ci, forge };
}

async function failsOnceFetched(ci: Hooked): Promise<void> {
  await ci.deliver(ci.job("test", "failure"));
  expect((await ci.gate()).status).toBe("fail");
}

describe("objects", () => {
  const model = `version: 1
gates: [{ id: test, job: test }]
classes: [{ id: code, paths: ["**/*.ts"], gates: [test] }]
`;
  const wide: Files = { ".proofhouse/gates.yaml": model };
  for (const n of Array(12).keys()) wide[`package ${n}/src/é.ts`] = `${n}`;
  const asked = (forge: LocalGithub, what: string) =>
    forge.requests.filter((url) => url.includes(what));

  test("come from the forge: all the trees at once, then only those that changed, and no source", async () => {
    const { ci, forge } = await onForge(wide);
    await failsOnceFetched(ci);
    expect(asked(forge, "/git/trees/")).toHaveLength(2);

    ci.head = ci.checkout.commit({ "package 3/src/é.ts": "changed" });
    await failsOnceFetched(ci);
    expect(asked(forge, "/git/trees/")).toHaveLength(2 + 3);
    expect(asked(forge, "/git/blobs/")).toHaveLength(1);

    const fetched = await ci.gate();
    const uploaded = await Hooked.create({ checkout: ci.checkout });
    expect(fetched.inputs_hash).toBe((await uploaded.gate()).inputs_hash);
  });

  test("a truncated listing is dropped for one of each folder", async () => {
    const { ci, forge } = await onForge(wide);
    forge.maxTreeEntries = 10;
    await failsOnceFetched(ci);
    expect(asked(forge, "recursive")).toHaveLength(1);
    expect(asked(forge, "/git/trees/").length).toBeGreaterThan(24);
  });

  test("a 5xx, and a 404 for a commit that was only just pushed, are tried again", async () => {
    const { ci, forge } = await onForge();
    forge.interrupt(/commits/, { status: 404 });
    forge.interrupt(/trees/, { status: 502 });
    await failsOnceFetched(ci);
    expect(asked(forge, "/commits")).toHaveLength(2);
  });

  test("a rate limit holds back every request, and not an upload's evidence", async () => {
    const { ci, forge } = await onForge();
    forge.interrupt(/commits/, { status: 403, headers: { "Retry-After": "3600" } });
    await ci.deliver(ci.job("test", "failure"));
    await eventually(() => expect(forge.requests).toHaveLength(1));
    await ci.team.agent.uploadAll(ci.checkout);
    expect((await ci.gate()).status).toBe("fail");
    expect(forge.requests).toHaveLength(1);
  });

  test("and is waited out", async () => {
    const { ci, forge } = await onForge();
    forge.interrupt(/commits/, { status: 429, headers: { "Retry-After": "2" } });
    const started = Date.now();
    await failsOnceFetched(ci);
    expect(Date.now() - started).toBeGreaterThanOrEqual(2000);
  });

  test.each([
    [
      "a refusal",
      /commits/,
      { status: 401, body: { message: "Bad credentials" } },
      "Bad credentials",
    ],
    [
      "a wrong listing",
      /trees/,
      { body: { truncated: false, tree: [{ path: "a", mode: "100644", sha: NONE }] } },
      "another hash",
    ],
    [
      "an empty listing",
      /trees/,
      { body: { truncated: false, tree: [] } },
      "did not hold the tree",
    ],
    ["a wrong blob", /blobs/, { body: Buffer.from("gates: []") }, "has the id"],
  ])("%s is a dead letter, which a replay takes up again", async (_, path, reply, error) => {
    const { ci, forge } = await onForge();
    const mend = forge.interrupt(path, reply, Number.POSITIVE_INFINITY);
    const { maintainer } = ci.team;
    await ci.deliver(ci.job("test", "failure"));
    await eventually(async () => expect((await ci.log())[0]?.detail).toContain(error));
    const listed = await maintainer.cli(undefined, ["webhook", "dead-letters"]);
    expect(listed.stdout).toMatch(new RegExp(`^fetch +${ci.head.slice(0, 8)} .*${error}`));

    mend();
    const replayed = await maintainer.cli(undefined, ["webhook", "replay"]);
    expect(replayed.stdout).toContain("1 dead letter");
    expect((await ci.gate()).status).toBe("fail");
    expect((await maintainer.client.listDeadLetters()).items).toEqual([]);
  });
});

describe("the commit status", () => {
  const model = `version: 1
gates:
  - { id: test, job: test, runs: "true" }
  - { id: review, check: proposal, always: true }
classes:
  - { id: code, paths: ["src/**"], gates: [test] }
  - { id: docs, paths: ["docs/**"], gates: [] }
`;

  /** `main` is reported, and a branch off it has been pushed. */
  async function branched(files: Files) {
    const { ci, forge } = await onForge({ ".proofhouse/gates.yaml": model }, {});
    const main = ci.head;
    await ci.deliver(ci.push("main", NONE, main));
    ci.checkout.git("switch", "--quiet", "--create", "feature");
    ci.head = ci.checkout.commit(files);
    await ci.deliver(ci.push("feature", NONE, ci.head));
    const shows = (state: string, description: string, commit = ci.head) =>
      eventually(() => {
        const latest = forge.statuses.findLast((status) => status.commit === commit);
        expect(latest).toMatchObject({ state, description: expect.stringContaining(description) });
      });
    return { ci, forge, shows };
  }

  test("names what it awaits, then what blocks, then succeeds, and never repeats itself", async () => {
    const { ci, forge, shows } = await branched({ "src/a.ts": "1" });
    await shows("pending", "Awaiting test");
    await ci.deliver(ci.job("test", "failure"), ci.run("failure"));
    await shows("failure", "Blocked by test");
    forge.interrupt(/statuses/, { status: 500 });
    await ci.deliver(
      ci.job("test", "success", { run_attempt: 2 }),
      ci.run("success", { run_attempt: 2 }),
    );
    await shows("success", "1 gate passed");

    const posted = forge.statuses.filter(({ commit }) => commit === ci.head);
    expect(posted.map(({ state }) => state)).toEqual(["pending", "failure", "success"]);
    expect(posted[0]).toMatchObject({
      context: "proofhouse",
      target_url: `${ci.team.url}/r/${ci.team.repo}/commits/${ci.head}`,
    });
  });

  test("knows that a docs change needs no gate, however long its history", async () => {
    const { ci, forge, shows } = await branched({ "docs/a.md": "1" });
    await shows("success", "needs no gate");
    forge.maxPageSize = 2;
    const before = ci.head;
    for (const n of Array(5).keys()) ci.head = ci.checkout.commit({ "docs/a.md": `edit ${n}` });
    await ci.deliver(ci.push("feature", before, ci.head, 2));
    await shows("success", "needs no gate");
  });

  test("takes no agent's word, but takes a run inside a job", async () => {
    const { ci, forge, shows } = await branched({ "src/a.ts": "1" });
    expect((await ci.team.agent.cli(ci.checkout, ["gates", "run", "test"])).code).toBe(0);
    await ci.deliver(ci.job("test", null));
    await shows("pending", "has not finished");
    expect(
      forge.statuses.filter(({ commit, state }) => commit === ci.head && state === "success"),
    ).toEqual([]);

    expect((await ci.team.ci.cli(ci.checkout, ["gates", "run", "test"])).code).toBe(0);
    await shows("success", "1 gate passed");
  });

  test("follows evidence that arrives for another commit with the same inputs", async () => {
    const { ci, shows } = await branched({ "src/a.ts": "1" });
    const docs = ci.checkout.commit({ "docs/a.md": "1" });
    await ci.deliver(ci.push("feature", ci.head, docs, 2));
    await shows("pending", "Awaiting test", docs);
    await ci.deliver(ci.job("test", "success"), ci.run("success"));
    await shows("success", "1 gate passed", docs);
  });

  test("waits for a maintainer when the change edits a workflow", async () => {
    const { ci, shows } = await branched({ ".github/workflows/ci.yml": "on: push" });
    await ci.deliver(ci.job("test", "success"), ci.run("success"));
    await shows("pending", "alters the model or CI definitions");
    expect((await ci.team.maintainer.cli(ci.checkout, ["gates", "approve"])).code).toBe(0);
    await shows("success", "1 gate passed");
  });

  test("lets a fork's pull request through on a waiver", async () => {
    const { ci, shows } = await branched({ "src/a.ts": "1" });
    await ci.deliver(ci.job("test", "success"), ci.run("success", { head_repository: { id: 2 } }));
    await shows("pending", "fork");
    const waive = ["gates", "waive", "test", "--commit", "HEAD", "--why", "read it"];
    expect((await ci.team.maintainer.cli(ci.checkout, waive)).code).toBe(0);
    await shows("success", "1 gate waived");
  });
});
