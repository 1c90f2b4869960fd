import { isObject } from "../../core/json.ts";

/** A command that judges the files and leaves them as they are. */
export interface Check {
  id: string;
  runs: string;
}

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

const LOCKFILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
};

const TOOLCHAINS = { "Cargo.toml": "cargo test", "go.mod": "go test ./..." };

const NEVER_A_CHECK = /--(fix|write|watch|watchAll|version|help)(?![\w=-])|no test specified/;
const SHIPS = /deploy|release|publish|upload|\bpush\b|watch|\bfix\b/i;
const CHECKS = /(?<![a-z])(test|lint|build|(type)?check|verify|e2e|vet|clippy|types)/i;

const SCRIPT_CALL = /^(?:npm|pnpm|yarn|bun) (?:run(?:-script)? )?([\w:.-]+)$/;
const LAUNCHER =
  /^(?:npx|bunx|pnpm exec|bundle exec|(?:uv|poetry|pipenv) run(?: --[\w-]+)*|python3? -m) /;
const OWN_SCRIPT = /^(?:\.\/)?(?:scripts?|bin|ci)\/(test|lint|check)(?:\.sh)?(?= |$)/;
/** Programs whose next word says what they do, and programs that only ever check. */
const TASK_RUNNER =
  /^(?:\.\/)?(?:npm|pnpm|yarn|bun|make|just|task|cargo|go|mvnw?|gradlew?|dotnet|mix|swift|deno|rake) /;
const CHECKER =
  /^(?:pytest|tox|nox|mypy|pyright|flake8|pylint|ruff check|unittest|rspec|rubocop|phpunit|ctest|tsc|eslint|jest|vitest run|biome (?:ci|check)|golangci-lint run|shellcheck)(?= |$)/;

/** The usual checks among a package's scripts, as its own package manager runs them. */
export function scriptChecks(manifest: unknown, files: ReadonlySet<string>): Check[] {
  if (!isObject(manifest) || !isObject(manifest.scripts)) return [];
  const { scripts, packageManager } = manifest;
  const manager =
    /^(npm|pnpm|yarn|bun)@/.exec(String(packageManager))?.[1] ??
    Object.entries(LOCKFILES).find(([lockfile]) => files.has(lockfile))?.[1] ??
    "npm";
  return USUAL_SCRIPTS.filter((id) => isCheckScript(scripts[id])).map((id) => ({
    id,
    runs: id === "test" && manager === "npm" ? "npm test" : `${manager} run ${id}`,
  }));
}

/** How a toolchain with only one way to run tests runs them. */
export function toolchainChecks(files: ReadonlySet<string>): Check[] {
  const found = Object.entries(TOOLCHAINS).filter(([manifest]) => files.has(manifest));
  return found.map(([, runs]) => ({ id: "test", runs }));
}

/** What a line of a CI script checks, if it is a check at all. */
export function checkOfCommand(runs: string, manifest: unknown): Check | undefined {
  if (NEVER_A_CHECK.test(runs) || SHIPS.test(runs)) return undefined;
  const script = SCRIPT_CALL.exec(runs)?.[1];
  const scripts = isObject(manifest) && isObject(manifest.scripts) ? manifest.scripts : {};
  if (script) {
    return CHECKS.test(script) && isCheckScript(scripts[script]) ? { id: script, runs } : undefined;
  }
  const command = runs.replace(LAUNCHER, "");
  const checker = CHECKER.exec(command)?.[0].split(" ")[0] ?? OWN_SCRIPT.exec(command)?.[1];
  const id = TASK_RUNNER.test(command) ? taskOf(command) : checker;
  return id === undefined ? undefined : { id, runs };
}

/** Whether a job with no command that we know is still a check, by its name. */
export function namesACheck(name: string): boolean {
  return CHECKS.test(name) && !SHIPS.test(name);
}

function taskOf(command: string): string | undefined {
  const words = command.split(" ").filter((word) => /^\w/.test(word) || word.startsWith("./"));
  const task = words.slice(1).find((word) => word !== "run" && word !== "clean") ?? "";
  return CHECKS.test(task) || (task === "fmt" && command.includes("--check")) ? task : undefined;
}

function isCheckScript(script: unknown): boolean {
  return typeof script === "string" && !NEVER_A_CHECK.test(script);
}
