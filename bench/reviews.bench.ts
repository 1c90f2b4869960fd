// A change's review with instant replies: its time, and what a second round sends.

import { statSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "../test/support/checkout.ts";
import { monorepo } from "./gates-fixture.ts";
import type { Bench } from "./support/bench.ts";
import { medians } from "./support/timing.ts";

const ROUNDS = 9;
const FILES = 50;
const LINES = 20;

export default async function reviews(bench: Bench): Promise<void> {
  const checkout = monorepo(10_000);
  const { agent, ci } = await bench.team();
  bench.cli(["push"], { cwd: checkout.root, env: ci.env });
  const place = { cwd: checkout.root, env: agent.env };

  let edits = 0;
  function edit(files: number): void {
    const line = (_: unknown, at: number): string => `export const value${at} = ${edits};\n`;
    for (let at = 0; at < files; at++, edits++) {
      const text = Array.from({ length: LINES }, line).join("");
      checkout.write({ [`packages/p${at}/module-${at}/file-1.ts`]: text });
    }
  }
  function newChange(): void {
    checkout.git("switch", "--quiet", "--create", `work-${edits}`);
    edit(FILES);
  }
  /** Gives the bytes of its prompts. */
  function review(): number {
    const prompts = join(tempFolder(), "prompts");
    const reviewer = `cat >> ${prompts}; echo '{"findings": []}'`;
    const { status, stderr } = bench.cli(["review", "--exec", reviewer], place);
    if (status !== 0) throw new Error(`It was not approved: ${stderr}`);
    return statSync(prompts).size;
  }

  const ms = await medians(
    {
      check() {
        newChange();
        bench.cli(["gates", "check"], place);
      },
      review() {
        newChange();
        review();
      },
    },
    ROUNDS,
  );
  const name = "review of 50 files among 10,000 / gates check";
  bench.report(name, ms.review / ms.check, { atMost: 5 }, `${ms.review.toFixed(0)} ms`);

  newChange();
  const first = review();
  edit(1);
  const second = review();
  const detail = `${second} of ${first} bytes`;
  bench.report(
    "prompts of a round after a one-file edit / the first",
    second / first,
    { atMost: 0.25 },
    detail,
  );
}
