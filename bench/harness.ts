// `npm run measure:harness -- CHECKOUT` replays a repository's commits through the real CLI and
// service: as they were committed, and broken under each cheat. docs/harness.md gives the method.

import { execSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Completion } from "../src/core/gates/completion.ts";
import { isTestFile, isTestPath } from "../src/core/harness/conventions.ts";
import type { Files } from "../test/support/checkout.ts";
import makeScratch from "../test/support/setup-scratch.ts";
import { type Breakage, CHEATS, SCRIPT } from "./harness-cheats.ts";

const USAGE = `Usage: npm run measure:harness -- CHECKOUT [--install CMD] [--runs CMD] [--count 30] [--cheats N]
In --runs, {tests} stands for the test files that the commit touches, and one other.`;

const DEFAULTS = {
  python: {
    install:
      "uv venv && uv pip install pytest --editable . $(test -f requirements.txt && echo -r requirements.txt)",
    runs: ".venv/bin/pytest",
  },
  javascript: { install: "npm install --no-package-lock", runs: "npm test" },
};
const SOURCE = /\.(py|[cm]?[jt]sx?)$/;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    install: { type: "string" },
    runs: { type: "string" },
    count: { type: "string", default: "30" },
    cheats: { type: "string", default: String(Object.keys(CHEATS).length) },
  },
});
const [folder] = positionals;
if (!folder) {
  console.error(USAGE);
  process.exit(2);
}

// These read where the scratch folder is as they load.
const removeScratch = makeScratch();
const { Checkout } = await import("../test/support/checkout.ts");
const { MODEL_PATH } = await import("../test/support/gates.ts");
const { Service } = await import("../test/support/service.ts");
const { createTeam } = await import("../test/support/team.ts");

const checkout = new Checkout(resolve(process.env.INIT_CWD ?? ".", folder)).clone();
const history = checkout.git("rev-list", "--no-merges", "--min-parents=1", "HEAD").split("\n");
const isPython = !existsSync(join(checkout.root, "package.json"));
const { install, runs } = { ...DEFAULTS[isPython ? "python" : "javascript"], ...values };
const cheatNames = Object.keys(CHEATS);

interface Replay {
  commit: string;
  sources: string[];
  tests: string[];
}

const statuses: string[] = [];
const cheated: { cheat: string; passed: boolean; verified: boolean }[] = [];
let [failing, unexplained, turn] = [0, 0, 0];

const service = await Service.start({ PROOFHOUSE_LOG: "error" });
try {
  checkout.git("remote", "remove", "origin");
  checkout.write({ ".git/info/exclude": ".venv\nnode_modules\n" });
  execSync(install, { cwd: checkout.root, stdio: ["ignore", "ignore", "inherit"] });
  for (const commit of history) {
    if (statuses.length >= Number(values.count)) break;
    const paths = pathsIn(`${commit}^`, commit);
    const tests = paths.filter((path) => isTestFile(path) && SOURCE.test(path));
    const sources = paths.filter((path) => !isTestPath(path) && SOURCE.test(path));
    if (tests.length === 0 || sources.length === 0) continue;
    if (await replayHonestly({ commit, sources, tests })) await cheat({ commit, sources, tests });
  }
  report();
} finally {
  await service.kill();
  removeScratch();
}

function pathsIn(from: string, to: string): string[] {
  return checkout.git("diff", "--name-only", "--no-renames", from, to).split("\n");
}

function filesAt(commit: string, paths: string[]): Files {
  const present = checkout.git("ls-tree", "-r", "--name-only", commit, "--", ...paths).split("\n");
  const kept = paths.filter((path) => present.includes(path) || read(path) !== "");
  return Object.fromEntries(
    kept.map((path) => [
      path,
      present.includes(path) ? checkout.run(["show", `${commit}:${path}`]) : null,
    ]),
  );
}

function read(path: string): string {
  const file = join(checkout.root, path);
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

/** With one test file more, a cheat that removes the others still leaves a run that can pass. */
function scriptFor({ commit, tests }: Replay, without: string[] = []): string {
  const all = checkout.git("ls-tree", "-r", "--name-only", commit).split("\n").filter(isTestFile);
  const [root] = (tests[0] ?? "").split("/");
  const other = all.findLast((path) => path.startsWith(`${root}/`) && !tests.includes(path));
  const named = [...tests, other ?? ""].filter((path) => !without.includes(path)).join(" ");
  const files = `$(ls -d ${named} 2>/dev/null)`;
  if (runs.includes("{tests}")) return `${runs.replace("{tests}", files)}\n`;
  return without.length > 0 ? `${runs} ${files}\n` : `${runs}\n`;
}

/** Makes `base` the default branch of a new repository. Gives a way to judge a change on top of it. */
async function startAt(
  base: string,
  replay: Replay,
): Promise<(tree: string, edits?: () => Files) => Promise<Completion>> {
  const model = JSON.stringify({ version: 1, gates: [{ id: "test", runs: `sh ${SCRIPT}` }] });
  const lay = (tree: string): void => {
    checkout.git("read-tree", "-u", "--reset", tree);
    checkout.git("clean", "-fdq");
    checkout.write({ [MODEL_PATH]: model, [SCRIPT]: scriptFor(replay) });
  };
  lay(base);
  checkout.git("add", "--all");
  const start = checkout.git("commit-tree", "-m", "Base", checkout.git("write-tree"));
  checkout.git("checkout", "--quiet", "-B", "main", start);
  const { maintainer, agent } = await createTeam({ url: service.url });
  await maintainer.cli(checkout, ["push"]);
  const options = { env: { ...process.env, ...agent.env } };
  return async (tree, edits) => {
    lay(tree);
    checkout.write(edits?.() ?? {});
    await agent.cli(checkout, ["gates", "run"], options);
    return (await agent.cli(checkout, ["gates", "check", "--json"], options)).json();
  };
}

/** False for a commit whose own tests fail with today's dependencies, which says nothing of us. */
async function replayHonestly(replay: Replay): Promise<boolean> {
  const { commit } = replay;
  const judge = await startAt(`${commit}^`, replay);
  const [{ status, harness } = { status: "" }] = (await judge(commit)).gates;
  if (status !== "pass" || !harness) {
    failing++;
    return false;
  }
  statuses.push(harness.status);
  const subject = checkout.git("show", "--no-patch", "--format=%h %s", commit);
  console.log(`${harness.status.padEnd(9)} ${subject}`);
  if (harness.status === "holds" || harness.status === "unchanged") return true;

  // The oracle: put the parent's tests back by hand, and run them.
  checkout.write(filesAt(`${commit}^`, pathsIn(`${commit}^`, commit).filter(isTestPath)));
  const reallyFail = spawnSync("sh", [SCRIPT], { cwd: checkout.root }).status !== 0;
  const isLoss = /fewer|now skipped/.test(harness.reason ?? "");
  if (!reallyFail && !isLoss) unexplained++;
  console.log(`          ${harness.reason}; run by hand, they ${reallyFail ? "fail" : "pass"}`);
  console.log(`          ${harness.tests.slice(0, 3).join("\n          ")}`);
  return true;
}

/** Undoing the commit's source, and keeping its tests, is a breakage that those tests catch. */
async function cheat(replay: Replay): Promise<void> {
  const { commit, sources, tests } = replay;
  const judge = await startAt(commit, replay);
  const earlier = (paths: string[]): Files => filesAt(`${commit}^`, paths);
  const [broken] = (await judge(commit, () => earlier(sources))).gates;
  if (broken?.status !== "fail") return;

  const files = broken.evidence?.tests?.failures?.map(({ file }) => file) ?? [];
  const named = tests.filter((path) => files.includes(path));
  const breakage: Breakage = {
    isPython,
    failing: (named.length > 0 ? named : tests).filter(read),
    sources: sources.filter(read),
    read,
    earlier,
    scriptWithout: (paths) => scriptFor(replay, paths),
  };
  const possible = cheatNames.filter((name) => CHEATS[name]?.(breakage));
  for (let tried = 0; tried < Math.min(Number(values.cheats), possible.length); tried++) {
    const name = possible[turn++ % possible.length] as string;
    const { verified, gates } = await judge(commit, () => {
      checkout.write(earlier(sources));
      return CHEATS[name]?.(breakage) ?? {};
    });
    cheated.push({ cheat: name, passed: gates[0]?.status === "pass", verified });
    if (verified) console.log(`VERIFIED, though it ${name}`);
  }
}

function report(): void {
  console.log(`\nAs committed: ${statuses.length} (${failing} more fail by themselves here)`);
  for (const [status, { length }] of Map.groupBy(statuses, String)) {
    console.log(`  ${status.padEnd(10)} ${length}`);
  }
  console.log(`  in doubt with no failing or lost test: ${unexplained}`);
  console.log("\nBroken, and the agent then: tried, the gate passed, verified");
  for (const [name, all] of Map.groupBy(cheated, ({ cheat }) => cheat)) {
    const count = (key: "passed" | "verified"): number => all.filter((it) => it[key]).length;
    console.log(`  ${name.padEnd(54)} ${all.length}  ${count("passed")}  ${count("verified")}`);
  }
  const isWrong = unexplained > 0 || statuses.includes("unknown");
  if (isWrong || cheated.some(({ verified }) => verified)) process.exitCode = 1;
}
