// `npm run measure:review -- CHECKOUT --exec CMD` reviews real bugs, put back into a repository's
// code, among changes that were never fixed afterwards. docs/reviews.md gives the method.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { randomHex } from "../src/core/digest.ts";
import { diffRows, hunksOf } from "../src/core/reviews/diff.ts";
import type { Finding } from "../src/core/reviews/finding.ts";
import { blocks, type Review } from "../src/core/reviews/review.ts";
import makeScratch from "../test/support/setup-scratch.ts";
import { type Case, findCases } from "./review-cases.ts";

const USAGE =
  "npm run measure:review -- CHECKOUT --exec CMD [--cases 15] [--offset 0] [--jobs 2] [--out FILE]";

/** How far from the fix's lines a finding is still at the right place. */
const NEAR_LINES = 3;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    exec: { type: "string" },
    cases: { type: "string", default: "15" },
    offset: { type: "string", default: "0" },
    jobs: { type: "string", default: "2" },
    out: { type: "string" },
  },
});
const [folder] = positionals;
const { exec = "" } = values;
if (!folder || !exec) {
  console.error(`Usage: ${USAGE}`);
  process.exit(2);
}
const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);

const removeScratch = makeScratch();
const { Checkout } = await import("../test/support/checkout.ts");
const { Service } = await import("../test/support/service.ts");
const { createTeam } = await import("../test/support/team.ts");

const source = new Checkout(fromCaller(folder));
// Shuffled, so that the order in which prompts come says nothing about them.
const cases = findCases(source, Number(values.cases), Number(values.offset))
  .map((each) => ({ each, key: randomHex(8) }))
  .sort((a, b) => a.key.localeCompare(b.key))
  .map(({ each }) => each);
const service = await Service.start({ PROOFHOUSE_LOG: "error" });
try {
  const [whenFree, inTurn] = [pLimit(Number(values.jobs)), pLimit(1)];
  const reviews = await Promise.all(
    cases.map((each) => whenFree(async () => (await inTurn(() => prepare(each)))())),
  );
  report(cases.map((each, at) => ({ ...each, review: reviews[at] as Review })));
} finally {
  await service.kill();
  removeScratch();
}

/** Sets a case up as an uncommitted edit in a repository with one commit, and no other history. */
async function prepare({ parent, before, after }: Case): Promise<() => Promise<Review>> {
  const checkout = Checkout.create();
  execFileSync("tar", ["-x", "-C", checkout.root], { input: source.run(["archive", parent]) });
  checkout.commit(before, "Start");
  const team = await createTeam({ url: service.url });
  await team.maintainer.cli(checkout, ["push"]);
  checkout.write(after);
  return async () => {
    // The reviewer's command needs its user's own home and keys.
    const env = { ...process.env, ...team.agent.env };
    const done = await team.agent.cli(checkout, ["review", "--exec", exec, "--json"], { env });
    if (done.stdout.includes('"findings"')) return done.json();
    throw new Error(`proofhouse review gave ${done.code}: ${done.stderr}`);
  };
}

function isAtFix({ file, line, removed }: Finding, { before, after }: Case): boolean {
  const near = hunksOf(diffRows(before[file ?? ""] ?? "", after[file ?? ""] ?? ""), NEAR_LINES);
  return near.flat().some((row) => (removed ? row.before : row.after) === line);
}

function report(results: (Case & { review: Review })[]): void {
  const rows = results.map(({ review, ...each }) => {
    const open = review.findings.filter(blocks);
    const isCaught = each.kind === "bug" && open.some((finding) => isAtFix(finding, each));
    const { kind, commit, subject } = each;
    return { kind, commit, subject, outcome: isCaught ? "caught" : review.status, review };
  });
  rows.sort((a, b) => `${a.kind}${a.outcome}`.localeCompare(`${b.kind}${b.outcome}`));
  for (const { kind, outcome, commit, subject } of rows) {
    console.log([kind.padEnd(5), outcome.padEnd(17), commit.slice(0, 8), subject].join("  "));
  }
  const share = (kind: Case["kind"], outcome: string): string => {
    const all = rows.filter((row) => row.kind === kind);
    return `${all.filter((row) => row.outcome === outcome).length} of ${all.length}`;
  };
  const findings = rows.flatMap(({ review }) => review.findings);
  console.log(`
Bugs blocked at the right place: ${share("bug", "caught")} (the aim is 60%)
Sound changes blocked: ${share("sound", "changes-requested")} (the aim is at most 15%)
Not reviewed: ${rows.filter(({ outcome }) => outcome === "unavailable").length}
Findings refuted: ${findings.filter(({ status }) => status === "refuted").length} of ${findings.length}`);
  if (values.out) writeFileSync(fromCaller(values.out), JSON.stringify(rows, null, 2));
}
