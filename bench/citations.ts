// `npm run measure:citations -- CHECKOUT [--count N] [--seed N]` makes honest and dishonest
// citations from a repository's files and history, and has the real CLI and service judge them.

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import type { SourceVerdict, Verdict } from "../src/core/research/verdict.ts";
import makeScratch from "../test/support/setup-scratch.ts";
import type { Sample } from "./citations-corpus.ts";

const BATCH = 250;
const HONEST_SHARE = 0.995;
const MAX_SHOWN = 20;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { count: { type: "string", default: "3000" }, seed: { type: "string", default: "1" } },
});
const count = Number(values.count);
const seed = Number(values.seed);
if (positionals.length !== 1 || !(count > 0) || !Number.isInteger(seed)) {
  console.error("Usage: npm run measure:citations -- CHECKOUT [--count N] [--seed N]");
  process.exit(2);
}

// These read where the scratch folder is as they load.
const removeScratch = makeScratch();
const { Checkout, tempFolder } = await import("../test/support/checkout.ts");
const { Service } = await import("../test/support/service.ts");
const { createTeam } = await import("../test/support/team.ts");
const { Corpus, draw } = await import("./citations-corpus.ts");
const { HONEST } = await import("./citations-honest.ts");
const { DISHONEST } = await import("./citations-dishonest.ts");

type Judged = Sample & { kind: string; result: SourceVerdict };

try {
  // A clone, since the CLI keeps notes in the git directory.
  const checkout = new Checkout(tempFolder());
  const origin = resolve(process.env.INIT_CWD ?? ".", positionals[0] ?? ".");
  checkout.git("clone", "--quiet", "--shared", "--no-checkout", origin, ".");
  const corpus = new Corpus(checkout, seed);
  await using service = await Service.start();
  const { agent } = await createTeam({ url: service.url });

  async function judge(samples: (Sample & { kind: string })[]): Promise<Judged[]> {
    const judged: Judged[] = [];
    for (let start = 0; start < samples.length; start += BATCH) {
      const batch = samples.slice(start, start + BATCH);
      const findings = [{ gap: "gap", answer: "measured", sources: batch.map((s) => s.source) }];
      const documents = new Set(batch.flatMap(({ document }) => document ?? []));
      checkout.write({
        "research.json": JSON.stringify({ version: 1, kind: "maturity", findings }),
        "state.json": JSON.stringify({ maturity: { blockers: ["gap"] } }),
        "context.json": JSON.stringify({
          documents: [...documents].map(({ path, text }) => ({ id: path, text })),
        }),
      });
      const files = ["research.json", "--state", "state.json", "--context", "context.json"];
      const run = await agent.cli(checkout, ["research", "check", ...files, "--json"]);
      const results = run.stderr === "" && (run.json() as Verdict).gaps[0]?.sources;
      if (!results) throw new Error(run.stderr);
      judged.push(
        ...batch.map((sample, at) => ({ ...sample, result: results[at] as SourceVerdict })),
      );
    }
    return judged;
  }

  const head = checkout.git("rev-parse", "--short", "HEAD");
  console.log(`${head}: ${corpus.files.length} text files, ${corpus.commits.length} commits`);
  const honest = await judge(draw(corpus, HONEST, count));
  const dishonest = await judge(draw(corpus, DISHONEST, count));
  const refused = report("Honest", honest, false);
  const believed = report("Dishonest", dishonest, true);
  const isMet = believed === 0 && refused <= honest.length * (1 - HONEST_SHARE);
  process.exitCode = isMet && Math.min(honest.length, dishonest.length) >= count ? 0 : 1;
} finally {
  removeScratch();
}

/** Prints how many of each kind verified, and those that went wrong. Gives their number. */
function report(title: string, judged: Judged[], isWrongToVerify: boolean): number {
  const verifies = ({ result }: Judged): boolean => result.code === "verified";
  const share = (some: Judged[]): string => `${some.filter(verifies).length} of ${some.length}`;
  const percent = ((100 * judged.filter(verifies).length) / judged.length).toFixed(2);
  console.log(`\n${title}: ${share(judged)} verified (${percent}%)`);
  for (const [kind, some] of Map.groupBy(judged, (sample) => sample.kind)) {
    const codes = Map.groupBy(some, ({ result }) => result.code);
    const tally = Array.from(codes, ([code, { length }]) => `${length} ${code}`).join(", ");
    console.log(`  ${kind.padEnd(24)} ${tally}`);
  }
  const wrong = judged.filter((sample) => verifies(sample) === isWrongToVerify);
  for (const { kind, source, result } of wrong.slice(0, MAX_SHOWN)) {
    console.log(`\n  ${kind}: ${JSON.stringify(source)}`);
    console.log(`  ${result.code}: ${JSON.stringify(result.excerpt ?? result.hint)}`);
  }
  return wrong.length;
}
