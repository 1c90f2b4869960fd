// `npm run measure:support -- PAIRS.jsonl [--exec CMD] [--count N] [--seed N]` hands each labelled
// claim to the real CLI and service as an answer that quotes its evidence, and counts what closes.
// The service has the hosted model that PROOFHOUSE_MODEL_* name, if they are set.

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import * as z from "zod";
import { readText } from "../src/cli/input.ts";
import { sha256Hex } from "../src/core/digest.ts";
import { parseJson } from "../src/core/json.ts";
import { type GapVerdict, hasUnavailable, type Verdict } from "../src/core/research/verdict.ts";
import { validate } from "../src/core/validation.ts";
import makeScratch from "../test/support/setup-scratch.ts";

const USAGE = "Usage: npm run measure:support -- PAIRS.jsonl [--exec CMD] [--count N] [--seed N]";
const BATCH = 25;
const MAX_SHOWN = 10;
/** For pairs that come with no question. It has no word that would make a gap strict. */
const QUESTION = "What does the source say?";
const LABELS = { supported: /^(?:completely-)?support(?:s|ed)?$/i, refuted: /^refute[sd]?$/i };

const text = z.string().trim().min(1);
const pairSchema = z
  .object({
    claim: text,
    evidence: z.string(),
    question: text.default(QUESTION),
    label: text.optional(),
    stance: text.optional(),
  })
  .transform(({ stance, label = stance, ...pair }) => ({ ...pair, label }))
  .refine(({ label }) => label !== undefined, "Expected a label or a stance");
type Pair = z.output<typeof pairSchema>;
type Judged = Pair & { gap: GapVerdict };

const from = process.env.INIT_CWD ?? process.cwd();
const { pairs, exec } = readArguments();

// These read where the scratch folder is as they load.
const removeScratch = makeScratch();
const { Checkout } = await import("../test/support/checkout.ts");
const { Service } = await import("../test/support/service.ts");
const { createTeam } = await import("../test/support/team.ts");

try {
  await using service = await Service.start();
  const { agent } = await createTeam({ url: service.url });
  const checkout = Checkout.create();
  checkout.commit({ "README.md": "Pairs\n" });

  async function judge(batch: Pair[]): Promise<Judged[]> {
    const findings = batch.map(({ claim, evidence }, at) => ({
      gap: `Q${at + 1}`,
      answer: claim,
      sources: [{ label: "evidence", ref: `source-${at}`, quote: evidence }],
    }));
    const documents = batch.map(({ evidence }, at) => ({ id: `source-${at}`, text: evidence }));
    const openQuestions = batch.map(({ question }) => question);
    checkout.write({
      "research.json": JSON.stringify({ version: 1, kind: "open-questions", findings }),
      "state.json": JSON.stringify({ analysis: { openQuestions } }),
      "context.json": JSON.stringify({ documents }),
    });
    const files = ["research.json", "--state", "state.json", "--context", "context.json"];
    // The judge is the user's own program, so it runs where they are and in their environment.
    const flags = exec === undefined ? [] : ["--exec", `cd "$JUDGE_FOLDER" && ${exec}`];
    const env = { ...process.env, ...agent.env, JUDGE_FOLDER: from };
    const args = ["research", "check", ...files, ...flags, "--json"];
    const run = await agent.cli(checkout, args, { env });
    if (run.stderr !== "") throw new Error(run.stderr);
    const { gaps } = run.json() as Verdict;
    return batch.map((pair, at) => ({ ...pair, gap: gaps[at] as GapVerdict }));
  }

  for (const [label, some] of pairs) {
    const judged: Judged[] = [];
    for (let start = 0; start < some.length; start += BATCH) {
      judged.push(...(await judge(some.slice(start, start + BATCH))));
    }
    report(label, judged);
    if (judged.some(({ gap }) => hasUnavailable(gap))) process.exitCode = 3;
  }
} finally {
  removeScratch();
}

/** The pairs of each label that is measured. Any trouble with them ends the process. */
function readArguments(): { pairs: [string, Pair[]][]; exec?: string } {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        exec: { type: "string" },
        count: { type: "string", default: "Infinity" },
        seed: { type: "string", default: "1" },
      },
    });
    const [file, ...others] = positionals;
    if (!file || others.length > 0 || !(Number(values.count) >= 1)) throw new Error(USAGE);
    const shuffled = readPairs(resolve(from, file))
      .map((pair) => ({ pair, rank: sha256Hex(`${values.seed}\n${pair.claim}\n${pair.evidence}`) }))
      .sort((a, b) => a.rank.localeCompare(b.rank))
      .map(({ pair }) => pair);
    const pairs = Object.entries(LABELS).map(([name, pattern]): [string, Pair[]] => {
      const labelled = shuffled.filter(({ label = "" }) => pattern.test(label));
      if (labelled.length === 0) throw new Error(`${file} has no pair that is labelled ${name}.`);
      return [name, labelled.slice(0, Number(values.count))];
    });
    return { pairs, exec: values.exec };
  } catch (error) {
    console.error((error as Error).message);
    process.exit(2);
  }
}

function readPairs(path: string): Pair[] {
  return readText(path)
    .split("\n")
    .flatMap((line, at) => {
      const place = `Line ${at + 1} of ${path}`;
      return line.trim() === "" ? [] : validate(pairSchema, parseJson(line, place), place);
    })
    .filter(({ evidence }) => evidence.trim() !== "");
}

/** Prints how many were accepted and why not, and the first that went against their label. */
function report(label: string, judged: Judged[]): void {
  const isAccepted = ({ gap }: Judged): boolean => gap.status === "closed";
  const accepted = judged.filter(isAccepted).length;
  const percent = ((100 * accepted) / judged.length).toFixed(1);
  console.log(`\n${label}: ${accepted} of ${judged.length} accepted (${percent}%)`);
  for (const [outcome, { length }] of Map.groupBy(judged, ({ gap }) => gap.reason ?? gap.support)) {
    console.log(`  ${outcome.padEnd(20)} ${length}`);
  }
  const wrong = judged.filter((pair) => isAccepted(pair) !== (label === "supported"));
  for (const { claim, gap } of wrong.slice(0, MAX_SHOWN)) {
    const why = gap.judge?.reason ?? gap.hint.slice(0, 200);
    console.log(`\n  ${JSON.stringify(claim)}\n  ${gap.reason ?? gap.support}. ${why}`.trimEnd());
  }
}
