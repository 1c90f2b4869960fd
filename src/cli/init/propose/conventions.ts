import { packagesFor } from "../../../core/gates/package-gates.ts";
import type { Workspace } from "../../../core/workspaces/workspace.ts";
import { managerOf, programCall, scriptCall, wholeForm } from "../commands/local-form.ts";
import { everythingIn } from "../commands/meaning.ts";
import { packageScript, recipe } from "../commands/recipes.ts";
import { mappingOf, type Sources } from "../sources.ts";
import type { Check, Reading } from "./checks.ts";
import { chooseChecks, roleOf } from "./choose.ts";

/** In the order that they are best run in. */
const USUAL_SCRIPTS = [
  "build",
  "typecheck",
  "type-check",
  "check-types",
  "lint",
  "format:check",
  "check",
  "test",
];

/**
 * What the repository's own files say that it is checked by. With no check from CI that is all of
 * them. Otherwise CI decides, and these only fill in for tests that it does not show.
 */
export function conventionalChecks(
  fromCi: readonly Check[],
  reading: Reading,
  workspace: Workspace,
): Check[] {
  const { sources, describer } = reading;
  const checkOf = (command: string, more: Partial<Check> = {}): Check[] => {
    const runs = wholeForm(command, describer.describe(command, ""), sources, "");
    const meaning = describer.describe(runs, "");
    return meaning.kind === "check"
      ? [{ runs, cwd: "", env: {}, meaning, after: [], ...more }]
      : [];
  };
  const isTested = (checks: readonly Check[]): boolean =>
    checks.some((one) => roleOf(one) === "test");
  const scripts = fromCi.length === 0 ? USUAL_SCRIPTS : isTested(fromCi) ? [] : ["test"];

  const found = scripts.flatMap((name) => scriptChecks(name, reading, workspace, checkOf));
  const targets = scripts.filter((target) => recipe(sources, "", { program: "make", target }));
  if (found.length === 0) found.push(...targets.flatMap((target) => checkOf(`make ${target}`)));
  if (!isTested([...fromCi, ...found])) {
    found.push(...toolchainTests(sources).flatMap((command) => checkOf(command)));
  } else if (missesMembers(fromCi, workspace)) {
    const own = fromCi.find(({ runs, cwd }) => cwd === "" && /^cargo test\b[^&]*$/.test(runs));
    const runs = (own?.runs ?? "cargo test").replace("test", "test --workspace");
    found.push(...checkOf(runs, own && { env: own.env, replaces: own }));
  }
  found.push(
    ...hookChecks([...fromCi, ...found], sources).flatMap((env) => checkOf(HOOKS, { env })),
  );

  const { chosen } = chooseChecks(found);
  const build = chosen.filter(({ meaning }) => meaning.name === "build");
  for (const check of chosen) if (!build.includes(check)) check.after = build;
  return chosen;
}

/** The root's script, or else that of the packages which have one, through their task runner. */
function scriptChecks(
  name: string,
  { sources }: Reading,
  workspace: Workspace,
  checkOf: (command: string) => Check[],
): Check[] {
  const manager = managerOf(sources);
  const call = scriptCall(manager, name);
  const own = packageScript(sources, "", name) === undefined ? [] : checkOf(call);
  if (own.length > 0 || packagesFor(`npm run ${name}`, workspace).length === 0) return own;
  if (sources.has("nx.json")) return checkOf(programCall(manager, `nx run-many --target=${name}`));
  if (sources.has("turbo.json") || sources.has("turbo.jsonc")) {
    const isTask = new RegExp(`"${name}"\\s*:`).test(
      sources.text("turbo.json") + sources.text("turbo.jsonc"),
    );
    if (isTask) return checkOf(programCall(manager, `turbo run ${name}`));
  }
  const everywhere = {
    npm: `npm run ${name} --workspaces --if-present`,
    pnpm: `pnpm -r run ${name}`,
    yarn: `yarn workspaces ${sources.has(".yarnrc.yml") ? "foreach --all " : ""}run ${name}`,
    bun: `bun run --workspaces ${name}`,
  };
  return checkOf(everywhere[manager]);
}

/** How each toolchain that the root shows signs of runs its tests. */
function toolchainTests(sources: Sources): string[] {
  const has = (...files: string[]): boolean => files.some((file) => sources.has(file));
  const project = sources.text("pyproject.toml");
  const python = has("uv.lock") ? "uv run " : has("poetry.lock") ? "poetry run " : "";
  const usesTox = has("tox.ini", "tox.toml") || project.includes("[tool.tox");
  const usesPytest =
    has("pytest.ini", "conftest.py", "tests/conftest.py") || /\bpytest\b/.test(project);
  const isWorkspace = /^\[workspace\]/m.test(sources.text("Cargo.toml"));
  const commands: [boolean, string][] = [
    [has("Cargo.toml"), isWorkspace ? "cargo test --workspace" : "cargo test"],
    [has("go.mod"), "go test ./..."],
    [usesTox || usesPytest, python + (usesTox ? "tox -e py" : "pytest")],
    [has("pom.xml"), `${has("mvnw") ? "./mvnw" : "mvn"} verify`],
    [has("gradlew"), "./gradlew check"],
    [has("mix.exs"), "mix test"],
    [has("Package.swift"), "swift test"],
    [has(".rspec"), "bundle exec rspec"],
    [sources.files.some((file) => /^[^/]+\.slnx?$/.test(file)), "dotnet test"],
  ];
  return commands.flatMap(([applies, command]) => (applies ? command : []));
}

/** Whether CI's `cargo test` takes only the root package of a workspace that has others. */
function missesMembers(checks: readonly Check[], workspace: Workspace): boolean {
  const tests = checks
    .flatMap(({ meaning }) => everythingIn(meaning))
    .filter(({ name, bare }) => name === "test" && bare.startsWith("cargo "));
  const isRootOnly = tests.every(({ scope }) => scope.join() === "the root package");
  return tests.length > 0 && isRootOnly && packagesFor("cargo test", workspace).length > 1;
}

const HOOKS = "pre-commit run --all-files";

/** pre-commit.ci runs the hooks on pull requests with no workflow, and has its own key in the file. */
function hookChecks(checks: readonly Check[], sources: Sources): Record<string, string>[] {
  const path = ".pre-commit-config.yaml";
  const all = checks.flatMap(({ meaning }) => everythingIn(meaning));
  if (!sources.has(path) || all.some(({ name }) => name === "pre-commit")) return [];
  const { ci } = sources.value(path);
  if (!ci && checks.some(({ origin }) => origin)) return [];
  const guard = sources.text(path).match(/\bno-commit-to-branch\b/) ?? [];
  const skipped = [...new Set([...guard, mappingOf(ci).skip ?? []].flat())].join(",");
  return [skipped ? { SKIP: skipped } : {}];
}
