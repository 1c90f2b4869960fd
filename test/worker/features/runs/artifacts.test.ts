import { describe, expect, it } from "vitest";
import { Checkout } from "../../../support/checkout.ts";
import { agent, graphOf } from "../../../support/graphs.ts";
import { start, work } from "../../../support/runs.ts";
import { createTeam } from "../../../support/team.ts";

const checkout = Checkout.create({ "src/cart.ts": "export const freeShippingFrom = 50;\n" });
const commit = checkout.git("rev-parse", "HEAD");
const team = await createTeam();
await team.agent.uploadAll(checkout);

const TRUE = { file: "src/cart.ts", line: 1, quote: "const freeShippingFrom = 50" };
const FALSE = { ...TRUE, quote: "const freeShippingFrom = 75" };

describe("a verify node", () => {
  const prose = ({ file, line, quote }: typeof TRUE) => `${file}:${line} "${quote}"`;
  const stored = agent({ response: { storage: "artifact", previewBytes: 50 } });
  const check = (from: string) => ({ type: "verify", check: "citations", from, output: "result" });

  it.each([
    [`${prose(TRUE)} ${"and so on ".repeat(10)}${prose(FALSE)}`, { ok: false, checked: 2 }],
    [`${"and so on ".repeat(10)}${prose(TRUE)}`, { ok: true, checked: 1 }],
  ])("reads an artifact past its preview: %s", async (reply, verdict) => {
    const edges = [{ from: "a", to: "b" }];
    const graph = graphOf({ a: stored, b: check("outputs.a") }, { edges });
    const run = await work(team.agent, await start(team.agent, graph, { commit }), () => reply);
    expect(run.result?.result).toMatchObject(verdict);
  });

  it("does not check one reply in place of another that names it", async () => {
    const b = agent({ prompt: "{{outputs.a.uri}}", response: { format: "json" } });
    const edges = [
      { from: "a", to: "b" },
      { from: "b", to: "c" },
    ];
    const graph = graphOf({ a: stored, b, c: check("outputs.b") }, { edges });
    const id = await start(team.agent, graph, { commit });
    const run = await work(team.agent, id, ({ nodeId, prompt }) =>
      nodeId === "a"
        ? prose(TRUE)
        : JSON.stringify({ uri: prompt.split("\n")[0], citations: [FALSE] }),
    );
    expect(run.result?.result).toMatchObject({ ok: false, failed: [FALSE] });
  });
});
