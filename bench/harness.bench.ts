// What a cross-check costs besides its run of the gate.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MODEL_PATH } from "../test/support/gates.ts";
import { monorepo } from "./gates-fixture.ts";
import type { Bench } from "./support/bench.ts";
import { medians } from "./support/timing.ts";

const ROUNDS = 5;
const DEPENDENCIES = 1000;
const TEST = 'require("node:test")("loads", () => require("dependency-7"));\n';

export default async function harness(bench: Bench): Promise<void> {
  const checkout = monorepo(10_000);
  checkout.commit({
    [MODEL_PATH]: JSON.stringify({
      version: 1,
      gates: [{ id: "test", runs: "node --test test/a.test.js" }],
    }),
    ".gitignore": "node_modules\n",
    "test/a.test.js": TEST,
  });
  for (let at = 0; at < DEPENDENCIES; at++) {
    const folder = join(checkout.root, "node_modules", `dependency-${at}`);
    mkdirSync(folder, { recursive: true });
    for (const name of ["index", "a", "b", "c"]) writeFileSync(join(folder, `${name}.js`), "");
  }
  const { agent, ci } = await bench.team();
  bench.cli(["push"], { cwd: checkout.root, env: ci.env });

  let edits = 0;
  const run = (test: string): string => {
    checkout.write({ "src/a.js": `// ${edits++}\n`, "test/a.test.js": test });
    const { stdout } = bench.cli(["gates", "run", "--json"], {
      cwd: checkout.root,
      env: agent.env,
    });
    return stdout.toString();
  };
  const ms = await medians(
    {
      unchanged: () => run(TEST),
      crossChecked() {
        const output = run(`${TEST}// tidied\n`);
        if (!output.includes('"holds"')) throw new Error(`It was not cross-checked: ${output}`);
      },
    },
    ROUNDS,
  );
  const added = ms.crossChecked - ms.unchanged;
  const name = "a cross-check in 10,000 files, with its run of the gate / 2 s";
  bench.report(name, added / 2000, { atMost: 1 }, `${added.toFixed(0)} ms`);
}
