// `npm run measure:packages -- CHECKOUT` plans each of a pnpm workspace's last 100 commits, and
// compares the packages with those of `pnpm --filter "...[BASE]"`. It needs pnpm on PATH.

import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { pathsBetween } from "../src/cli/git/changed-paths.ts";
import { Git } from "../src/cli/git/git.ts";
import { askCheckout } from "../src/cli/git/read-objects.ts";
import { MODEL_PATHS } from "../src/core/gates/model.ts";
import { planGates } from "../src/core/gates/plan.ts";
import { expandModel, parseModel, requireModel } from "../src/core/gates/read-model.ts";

const COMMITS = 100;
/** A gate for every package. Nothing is exempt but what `init` exempts at most. */
const MODEL = `version: 1
gates: [{ id: all, runs: node check.js, each: package }]
classes: [{ id: docs, paths: ["*.md", "docs/**/*.md", ".github/**/*.md", ".changeset/*.md"], gates: [] }]`;

const [source] = process.argv.slice(2);
if (!source) {
  console.error("Usage: npm run measure:packages -- CHECKOUT");
  process.exit(2);
}

const root = realpathSync(mkdtempSync(join(tmpdir(), "pnpm-plans-")));
try {
  execFileSync("git", ["clone", "--quiet", "--shared", resolve(source), root]);
  await measure(await Git.open(root));
} finally {
  rmSync(root, { recursive: true, force: true });
}

async function measure(git: Git): Promise<void> {
  const written = requireModel(parseModel(MODEL, { id: "", path: MODEL_PATHS[0] }));
  const totals = { gates: 0, planned: 0, byPnpm: 0, missed: 0 };
  for (const commit of await git.list(["rev-list", "--first-parent", `-${COMMITS}`, "HEAD"])) {
    await git.text(["checkout", "--quiet", "--force", commit]);
    const tree = await git.text(["rev-parse", "HEAD^{tree}"]);
    const model = requireModel(
      await askCheckout(git, (objects) => expandModel(objects, tree, written)),
    );
    const { selected } = planGates(model, await pathsBetween(git, "HEAD^", "HEAD"));
    const planned = model.gates.filter(({ id }) => id in selected).map(({ cwd = "" }) => cwd);
    const named = namedByPnpm(await git.commit("HEAD^"));
    const missed = named.filter((folder) => !planned.includes(folder));
    if (missed.length > 0) console.log(`${commit} misses ${missed.join(", ")}`);

    totals.gates += model.gates.length;
    totals.planned += planned.length;
    totals.byPnpm += named.length;
    totals.missed += missed.length;
  }
  const spared = (count: number): string => `${(100 - (100 * count) / totals.gates).toFixed(1)}%`;
  console.log(`Of ${totals.gates} package gates, ${spared(totals.planned)} were spared.`);
  console.log(
    `pnpm spares ${spared(totals.byPnpm)}, and names ${totals.missed} that were not planned.`,
  );
  if (totals.missed > 0) process.exitCode = 1;
}

/** Less the workspace's root, whose scripts `pnpm -r` does not run either. */
function namedByPnpm(base: string): string[] {
  const args = ["--filter", `...[${base}]`, "list", "--depth=-1", "--parseable"];
  // Otherwise pnpm fetches the release of itself that each commit names.
  const own = "--config.manage-package-manager-versions=false";
  const output = execFileSync("pnpm", [own, ...args], { cwd: root, encoding: "utf8" });
  const folders = output.split("\n").filter((line) => line.startsWith(root));
  return folders.map((folder) => relative(root, folder)).filter(Boolean);
}
