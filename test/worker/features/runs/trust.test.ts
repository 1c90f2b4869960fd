import { describe, expect, it } from "vitest";
import { Checkout } from "../../../support/checkout.ts";
import { agent, graphOf, set } from "../../../support/graphs.ts";
import { settled, start, work } from "../../../support/runs.ts";
import { createTeam } from "../../../support/team.ts";

const GATES = "version: 1\ngates:\n  - { id: review, check: proposal, always: true }\n";
const { agent: member, maintainer } = await createTeam();

it("a run is not ci for a maintainer's answer to a question, with no reviewer heard", async () => {
  const ask = { type: "human", kind: "confirm", prompt: "Review it?" };
  const id = await start(member, graphOf({ ask, judge: agent({ purpose: "reviewer" }) }));
  const body = { interrupt: String((await settled(member, id)).interrupt?.id), value: false };
  expect((await maintainer.client.answerRun({ params: { id }, body })).trust).toBe("local");
});

describe("a graph from the trusted tip", () => {
  const titled = (pattern: string) =>
    JSON.stringify({ name: "titled", body: { patterns: [{ pattern, min: 1 }] } });
  const nodes = {
    judge: agent({ purpose: "reviewer", output: "review", response: { format: "json" } }),
    lint: { type: "verify", check: "artefact", from: "input.task", schema: "titled" },
    approve: set({ path: "result.status", value: "approved" }),
  };
  const when = { path: "outputs.lint.ok", op: "truthy" };
  const graph = graphOf(nodes, {
    edges: [{ from: "judge", to: "lint" }],
    routes: [{ from: "lint", cases: [{ when, to: "approve" }] }],
  });

  it("is held to the repository's threshold and to the tip's schemas", async () => {
    const own = Checkout.create({
      ".proofhouse/gates.yaml": GATES,
      ".proofhouse/graphs/ours.json": JSON.stringify(graph),
      ".proofhouse/schemas/titled.json": titled("Title"),
    });
    await maintainer.cli(own, ["push"]);
    const head = own.commit({ ".proofhouse/schemas/titled.json": titled(".") });
    await member.uploadAll(own);
    const task_id = (await member.client.startTask({ body: { task: "Add a code", head } })).id;
    await member.http(`POST R/tasks/${task_id}/snapshots`, { tree: own.tree(), head });
    async function gateAfter(task: string, score: unknown, findings = []) {
      const id = await start(member, "ours", { task_id, commit: head, input: { task } });
      await work(member, id, () => JSON.stringify({ score, findings }));
      return (await member.http(`POST R/completion?task=${task_id}`, {})).body.gates[0].status;
    }
    expect(await gateAfter("Title", 0.9)).toBe("pass");
    expect(await gateAfter("Title", 0.5)).toBe("fail");
    expect(await gateAfter("Title", "0.1")).toBe("fail");
    expect(await gateAfter("Title", undefined)).toBe("fail");
    expect(await gateAfter("Title", 0.9, [{ severity: "Blocking" }])).toBe("fail");
    expect(await gateAfter("Bare", 0.9)).toBe("fail");
  });
});
