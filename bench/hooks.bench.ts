import { Checkout, type Files } from "../test/support/checkout.ts";
import { jsonLines, row } from "../test/support/ledger.ts";
import type { Bench } from "./support/bench.ts";
import { medians } from "./support/timing.ts";

const FILES = 5000;
const GATES = 10;
const RULES = 1000;
const ROUNDS = 30;

export default async function hooks(bench: Bench): Promise<void> {
  const checkout = Checkout.create(project());
  await timeStop(bench, checkout);
  await timeBriefs(bench, checkout);
  await timeEdit(bench, checkout, "no artefact");
  checkout.write({ ".proofhouse/schemas/adr.yaml": 'name: adr\nfiles: ["docs/adr/*.md"]\n' });
  await timeEdit(bench, checkout, "no artefact, with own schemas");
}

async function timeStop(bench: Bench, checkout: Checkout): Promise<void> {
  const place = { cwd: checkout.root, env: (await bench.team()).agent.env };
  bench.cli(["task", "start", "Measure the hooks"], place);
  checkout.write({ "src/0/0.ts": "export const changed = true;\n" });

  // A new turn each time, so that every stop is blocked: the most work that the hook does.
  let turn = 0;
  function stop(): void {
    const input = JSON.stringify({ session_id: "bench", turn_id: String(turn++) });
    const { stdout } = bench.cli(["hook", "stop"], { ...place, input });
    if (!stdout.includes('"block"')) throw new Error(`The stop hook did not block: ${stdout}`);
  }
  const ms = await medians({ stop, check: () => bench.cli(["gates", "check"], place) }, ROUNDS);
  const detail = `${ms.stop.toFixed(0)} ms, ${ms.check.toFixed(0)} ms`;
  bench.report("hook stop / gates check", ms.stop / ms.check, { atMost: 1.2 }, detail);
}

async function timeBriefs(bench: Bench, checkout: Checkout): Promise<void> {
  const { agent, maintainer } = await bench.team();
  const place = { cwd: checkout.root, env: agent.env };
  const rules = Array.from({ length: RULES }, (_, at) =>
    row(`Module ${at} keeps refunds in ledger ${at}`, { scope: `src/${at % 40}` }),
  );
  await bench.request(maintainer, "POST R/learnings/import", jsonLines(rules));
  const prompt = "Round the refunds in src/1/1.ts";
  const input = JSON.stringify({ session_id: "prompted", prompt });
  const ms = await medians(
    {
      hook: () => bench.cli(["hook", "user-prompt-submit"], { ...place, input }),
      brief: () => bench.cli(["learn", "brief", "--task", prompt], place),
    },
    ROUNDS,
  );
  const detail = `${ms.hook.toFixed(0)} ms, ${ms.brief.toFixed(0)} ms`;
  bench.report(
    "hook user-prompt-submit / learn brief",
    ms.hook / ms.brief,
    { atMost: 1.2 },
    detail,
  );

  const read = {
    session_id: "prompted",
    tool_name: "Read",
    tool_input: { file_path: "src/45/45.ts" },
  };
  await timeEdit(bench, checkout, "a file with no rows", read);
}

async function timeEdit(
  bench: Bench,
  checkout: Checkout,
  name: string,
  event: object = { tool_input: { file_path: "src/0/0.ts" } },
): Promise<void> {
  const input = JSON.stringify({ cwd: checkout.root, ...event });
  function hook(): void {
    const { stdout } = bench.cli(["hook", "post-tool-use"], { input });
    if (stdout.length > 0) throw new Error(`The hook was not silent: ${stdout}`);
  }
  const ms = await medians({ hook, floor: bench.nodeStart }, ROUNDS);
  const detail = `${ms.hook.toFixed(0)} ms, ${ms.floor.toFixed(0)} ms`;
  bench.report(
    `hook post-tool-use, ${name} / Node start`,
    ms.hook / ms.floor,
    { atMost: 1.5 },
    detail,
  );
}

function project(): Files {
  const gates = Array.from({ length: GATES }, (_, at) => `  - { id: gate-${at}, runs: "true" }`);
  const sources = Array.from({ length: FILES }, (_, at) => [
    `src/${at % 50}/${at}.ts`,
    `// ${at}\n`,
  ]);
  return {
    ...Object.fromEntries(sources),
    ".proofhouse/gates.yaml": `version: 1\ngates:\n${gates.join("\n")}\n`,
  };
}
