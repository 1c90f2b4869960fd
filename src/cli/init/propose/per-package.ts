import { packagesFor } from "../../../core/gates/package-gates.ts";
import { lineage, resolvePath } from "../../../core/git/paths.ts";
import { compileGlobs, globError } from "../../../core/glob.ts";
import type { Package, Workspace } from "../../../core/workspaces/workspace.ts";
import { managerOf, scriptCall } from "../commands/local-form.ts";
import { everythingIn, type Meaning } from "../commands/meaning.ts";
import { packageScript } from "../commands/recipes.ts";
import type { Sources } from "../sources.ts";
import type { Check, Reading } from "./checks.ts";

/** These plan and cache by package themselves. */
const TASK_RUNNERS = ["nx.json", "turbo.json", "turbo.jsonc"];
/** Flags that mean the same in one package as they do for all. */
const CARGO_TEST =
  /^cargo test( (--(workspace|all|locked|frozen|offline|verbose|quiet|all-features|all-targets|no-fail-fast|release)|-[vq]+))*$/;

/** The same check as one for each package, if it is no more than one command run in every package. */
export function perPackage(
  check: Check,
  reading: Reading,
  workspace: Workspace,
): Check | undefined {
  if (check.cwd !== "" || check.runs.includes("&&")) return undefined;
  const runs = cargoCommand(check, reading, workspace) ?? scriptCommand(check, reading, workspace);
  return runs === undefined ? undefined : { ...check, runs, isPerPackage: true };
}

/** A crate's tests can be anywhere in it, or nowhere. Other packages' show in their files' names. */
export function mayRunNoTest(runs: string, sources: Sources, workspace: Workspace): boolean {
  const tested = new Set(sources.files.filter((file) => /test|spec/i.test(file)).flatMap(lineage));
  return packagesFor(runs, workspace).some(
    ({ ecosystem, folder }) => ecosystem === "cargo" || !tested.has(folder),
  );
}

function cargoCommand(
  { runs, meaning }: Check,
  { sources }: Reading,
  workspace: Workspace,
): string | undefined {
  // At the root, `cargo test` would run the default members and not the root's own package.
  const manifest = sources.text("Cargo.toml");
  const isAmbiguous = /^default-members/m.test(manifest) && /^\[package\]/m.test(manifest);
  const isWhole = CARGO_TEST.test(runs) && meaning.scope.length === 0 && !isAmbiguous;
  if (!isWhole || packagesFor(runs, workspace).length < 2) return undefined;
  return runs.replace(/ --(workspace|all)(?= |$)/g, "");
}

function scriptCommand(check: Check, reading: Reading, workspace: Workspace): string | undefined {
  const { sources, describer } = reading;
  if (TASK_RUNNERS.some((file) => sources.has(file))) return undefined;
  const chain = everythingIn(check.meaning);
  const { across, bare } = chain.at(-1) as Meaning;
  // A root script may pass the call on, but anything more that it does or sets would be lost.
  const isPlain = (one: Meaning): boolean =>
    one.parts.length <= 1 && !/^\w+=/.test(packageScript(sources, "", one.name) ?? "");
  if (
    !across ||
    !chain.every(isPlain) ||
    /^\w+=/.test(check.runs) ||
    hasArguments(bare, across.script)
  ) {
    return undefined;
  }

  const runs = scriptCall(managerOf(sources), across.script);
  const packages = packagesFor(runs, workspace);
  const isTakenIn = (one: Package): boolean =>
    across.filters.length === 0 || across.filters.some((filter) => selects(filter, one));
  const isUsable = ({ folder }: Package): boolean =>
    !/^(ships|never-ends|rewrites)$/.test(describer.describe(runs, folder).kind);
  const isWhole = packages.every(isTakenIn) && !/--exclude|[ =]!/.test(bare);
  return packages.length > 1 && isWhole && packages.every(isUsable) ? runs : undefined;
}

/** Whether anything after the script's name is for the script, and not for the package manager. */
function hasArguments(command: string, script: string): boolean {
  const words = command.split(" ");
  const own = /^(-r|-ws|--(recursive|workspaces|ws|if-present|parallel|stream|no-bail))$/;
  return words.slice(words.lastIndexOf(script) + 1).some((word) => !own.test(word));
}

function selects(filter: string, { name, folder }: Package): boolean {
  const glob = resolvePath("", filter.replace(/^\{(.*)\}$/, "$1")) ?? "";
  return !globError(glob) && compileGlobs([glob])(/^[.{]/.test(filter) ? folder : name);
}
