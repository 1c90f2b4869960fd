import { describe, expect, test } from "vitest";
import { Driver, project } from "../../../support/gates.ts";
import { createTeam } from "../../../support/team.ts";

const SOON = { timeout: 20_000 };
const PASSING = { build: 0, test: 0 };

async function setUp() {
  const [team, checkout] = [await createTeam(), project()];
  const ci = new Driver(team.ci, checkout);
  await ci.push();
  /** A task on a branch of its own, whose one commit has these results. */
  async function work(branch: string, exits: Record<string, number>, fields = {}) {
    checkout.git("switch", "--quiet", "--create", branch, "main");
    const agent = new Driver(team.agent, checkout);
    const params = { id: await agent.start(fields) };
    await agent.report(exits, { [`src/${branch}.ts`]: branch });
    checkout.commit();
    await agent.judge();
    checkout.git("switch", "--quiet", "main");
    return { agent, params, now: () => team.agent.client.getTask({ params }) };
  }
  function squash(branch: string) {
    checkout.git("merge", "--quiet", "--squash", branch);
    checkout.commit();
  }
  return { team, checkout, ci, work, squash };
}

describe("when the default branch moves", () => {
  test("only the verified tasks whose change is there finish, with receipts", async () => {
    const { team, checkout, ci, work, squash } = await setUp();
    const merged = await work("merged", PASSING);
    const others = [
      await work("waiting", PASSING),
      await work("failing", { build: 0, test: 1 }),
      await work("silent", {}),
      await work("owing", PASSING, { requires: ["deploy"] }),
      await work("altered", PASSING),
    ];
    for (const branch of ["merged", "failing", "silent", "owing"]) squash(branch);
    checkout.commit({ "src/altered.ts": "something else" });

    await new Driver(team.agent, checkout).push();
    expect((await merged.now()).outcome).toBe("active");
    await ci.push();
    // The oldest task is looked at last.
    await expect.poll(merged.now, SOON).toMatchObject({ outcome: "completed", verified: true });
    for (const other of others) expect((await other.now()).outcome).toBe("active");
    const receipt = await team.reader.http(`GET R/tasks/${merged.params.id}/receipt`);
    expect(receipt.body.signatures).toHaveLength(1);
  });

  test("a change that was merged and then built on counts", async () => {
    const { checkout, ci, work, squash } = await setUp();
    const task = await work("first", PASSING);
    squash("first");
    checkout.commit({ "src/first.ts": "later" });
    await ci.push();
    await expect.poll(task.now, SOON).toMatchObject({ outcome: "completed" });
  });
});

test("an idle task is closed as abandoned, and can be resumed", async () => {
  const { team, work } = await setUp();
  const { params, now } = await work("idle", {});
  const idleFor = (task_idle_days: number) =>
    team.maintainer.client.updateSettings({ body: { task_idle_days } });
  await idleFor(1 / 86_400);
  await expect.poll(now, SOON).toMatchObject({ outcome: "abandoned" });
  await idleFor(7);
  expect((await team.agent.client.resumeTask({ params })).outcome).toBe("active");
});
