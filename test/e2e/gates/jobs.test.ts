import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_UNTESTED_COMMITS } from "../../../src/core/gates/stand-in.ts";
import { tempFolder } from "../../support/checkout.ts";
import { Driver, MODEL, MODEL_PATH, project, statuses } from "../../support/gates.ts";
import { createTeam } from "../../support/team.ts";

function actions(commit: string, ref: string, event: object) {
  const path = join(tempFolder(), "event.json");
  writeFileSync(path, JSON.stringify({ repository: { default_branch: "main" }, ...event }));
  return {
    env: { GITHUB_ACTIONS: "true", GITHUB_SHA: commit, GITHUB_REF: ref, GITHUB_EVENT_PATH: path },
  };
}

test("a pull request's job tests the merge in a depth-1 clone, and the head gets the credit", async () => {
  const [team, origin] = [await createTeam(), project()];
  origin.git("branch", "work");
  const base = origin.commit({ "src/theirs.ts": "" });
  await new Driver(team.ci, origin).push();

  async function pushAndRun(files: Record<string, string>) {
    origin.git("switch", "--quiet", "work");
    const head = origin.commit(files);
    origin.git("switch", "--quiet", "--force-create", "merge", "main");
    origin.git("merge", "--quiet", "--no-edit", "work");
    const job = origin.clone("--depth=1");
    const event = { pull_request: { head: { sha: head }, base: { sha: base } } };
    const options = actions(job.git("rev-parse", "HEAD"), "refs/pull/1/merge", event);
    const ran = (await team.ci.cli(job, ["gates", "run", "--json"], options)).json();
    const checked = await team.ci.cli(
      job,
      ["gates", "check", "--strict", "--trust", "ci"],
      options,
    );
    await team.agent.uploadAll(origin);
    const verdict = await team.reader.client.judgeCompletion({
      query: { commit: head, trust: "merge" },
    });
    return [
      ran.gates.map(({ status }: { status: string }) => status),
      checked.code,
      verdict.verified,
    ];
  }

  expect(await pushAndRun({ "src/a.ts": "2" })).toEqual([["pass", "pass"], 0, true]);
  expect(await pushAndRun({ "docs/guide.md": "2" })).toEqual([["skipped", "skipped"], 0, true]);
  expect(await pushAndRun({ "src/a.ts": "BUG" })).toEqual([["pass", "fail"], 1, false]);
});

test("a pull request into another branch answers for all that the default branch lacks", async () => {
  const [team, origin] = [await createTeam(), project()];
  await new Driver(team.ci, origin).push();
  origin.git("switch", "--quiet", "--create", "broken");
  const base = origin.commit({ "src/a.ts": "BUG" });
  origin.git("switch", "--quiet", "--create", "stacked");
  const head = origin.commit({ "docs/guide.md": "2" });
  origin.git("switch", "--quiet", "--create", "merge", "broken");
  origin.git("merge", "--quiet", "--no-ff", "--no-edit", "stacked");
  await team.agent.uploadAll(origin);

  const job = origin.clone("--depth=1");
  const event = { pull_request: { head: { sha: head }, base: { sha: base, ref: "broken" } } };
  const options = actions(job.git("rev-parse", "HEAD"), "refs/pull/2/merge", event);
  expect((await team.ci.cli(job, ["gates", "run"], options)).code).toBe(1);
  expect((await team.ci.cli(job, ["gates", "check", "--strict"], options)).code).toBe(1);
});

test("a pass of the head neither spares its merge a run nor hides the merge's failure", async () => {
  const [team, checkout] = [await createTeam(), project()];
  const ci = new Driver(team.ci, checkout);
  checkout.git("branch", "work");
  checkout.commit({ "src/theirs.ts": "" });
  await ci.push();
  checkout.git("switch", "--quiet", "work");
  const head = checkout.commit({ "src/a.ts": "2" });
  await ci.report({ build: 0, test: 0 });

  checkout.git("switch", "--quiet", "--create", "merge", "main");
  checkout.git("merge", "--quiet", "--no-edit", "work");
  const body = { snapshot: await ci.snapshot(), job: { head } };
  expect((await team.ci.client.scheduleGates({ body })).run).toHaveLength(2);
  await ci.report({ test: 1 });
  checkout.git("switch", "--quiet", "work");
  await ci.report({ test: 0 });
  expect(statuses(await ci.judge())).toMatchObject({ build: "pass", test: "fail" });
});

test("what a merge passed survives a docs edit of the head, and no edit of an input", async () => {
  const [team, checkout] = [await createTeam(), project()];
  const [agent, ci] = [new Driver(team.agent, checkout), new Driver(team.ci, checkout)];
  checkout.git("branch", "work");
  checkout.commit({ "src/theirs.ts": "" });
  await ci.push();
  checkout.git("switch", "--quiet", "work");
  await agent.start();
  const head = checkout.commit({ "src/a.ts": "2" });

  checkout.git("switch", "--quiet", "--create", "merge", "main");
  checkout.git("merge", "--quiet", "--no-edit", "work");
  const before = { ...(await ci.snapshot()), branch: "work" };
  const { run } = await team.ci.client.scheduleGates({ body: { snapshot: before, job: { head } } });
  for (const { id, runs } of run) {
    const body = { gate: id, command: runs, exit: 0, before, after: before };
    await team.ci.client.recordGateRun({ body });
  }

  checkout.git("switch", "--quiet", "work");
  const after = async (edits = {}) => statuses(await agent.judge(edits)).test;
  expect(await after({ "docs/guide.md": "2" })).toBe("pass");
  expect(await after({ "src/a.ts": "3" })).toBe("stale");
  expect(await after({ "src/a.ts": "2", [MODEL_PATH]: `${MODEL}\n` })).toBe("stale");
  checkout.write({ [MODEL_PATH]: MODEL });
  for (let n = 0; n < MAX_UNTESTED_COMMITS; n++) checkout.commit({ "docs/guide.md": `${n}` });
  expect(await after()).toBe("pass");
  checkout.commit({ "docs/guide.md": "one too many" });
  expect(await after()).toBe("stale");
});

test("a merge vouches for no commit unless it merges it, under accepted rules, in CI", async () => {
  const [team, checkout] = [await createTeam(), project()];
  const ci = new Driver(team.ci, checkout);
  const main = await ci.push();
  await ci.report({ build: 0, test: 0 });
  checkout.git("switch", "--quiet", "--create", "work");
  const head = checkout.commit({ "src/a.ts": "BUG" });
  checkout.git("switch", "--quiet", "--create", "lax", "main");
  checkout.commit({ ".github/workflows/ci.yml": "anything goes" });
  await ci.report({ build: 0, test: 0 });

  const merge = (tree: string, second: string) => ({
    tree,
    head: checkout.git("commit-tree", tree, "-p", main, "-p", second, "-m", "Merge"),
  });
  const attempts = [
    [team.agent, merge(checkout.tree(main), head)],
    [team.ci, merge(checkout.tree(main), "lax")],
    [team.ci, merge(checkout.tree("lax"), head)],
  ] as const;
  await team.agent.uploadAll(checkout);
  for (const [member, snapshot] of attempts) {
    await member.client.scheduleGates({ body: { snapshot, job: { head } } });
    const verdict = await team.reader.client.judgeCompletion({ query: { commit: head } });
    expect(statuses(verdict).test).toBe("queued");
  }
});

test("a push to the default branch is measured from the commit before it, or runs everything", async () => {
  const [team, origin] = [await createTeam(), project()];
  const before = origin.git("rev-parse", "HEAD");
  const commit = origin.commit({ "site/index.html": "" });
  const job = origin.clone("--depth=1");
  await team.ci.cli(job, ["push"]);
  // With its remote, the job would fetch the commit that it lacks.
  job.git("remote", "remove", "origin");
  const check = async () =>
    (
      await team.ci.cli(
        job,
        ["gates", "check", "--json"],
        actions(commit, "refs/heads/main", { before }),
      )
    ).json();

  const unknown = await check();
  expect(unknown).toMatchObject({ plan: { mode: "full" }, unverified: ["build", "spell", "test"] });
  expect(unknown.findings.join()).toContain("The change is not known");
  await team.agent.uploadAll(origin);
  expect(await check()).toMatchObject({ base: before, unverified: ["spell"], doubts: [] });
});

test.each([[[]], [["--depth=1"]]])(
  "a merge queue's docs entry answers for the failing one before it (clone %s)",
  async (flags) => {
    const [team, origin] = [await createTeam(), project()];
    await new Driver(team.ci, origin).push();
    const queue = "gh-readonly-queue/main/pr-2";
    origin.git("switch", "--quiet", "--create", queue);
    const base_sha = origin.commit({ "src/a.ts": "BUG" });
    const head = origin.commit({ "docs/guide.md": "2" });
    await team.agent.uploadAll(origin);

    const job = origin.clone(...flags);
    const options = actions(head, `refs/heads/${queue}`, { merge_group: { base_sha } });
    expect((await team.ci.cli(job, ["gates", "run"], options)).code).toBe(1);
    expect((await team.ci.cli(job, ["gates", "check", "--strict"], options)).code).toBe(1);
  },
);
