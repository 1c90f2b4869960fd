// Small projects for real test runners, and a gate that runs them.

import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import type { TestResult } from "../../src/core/tests/results.ts";
import { Checkout, type Files } from "./checkout.ts";
import { MODEL_PATH } from "./gates.ts";
import { createTeam } from "./team.ts";

const IGNORED =
  "node_modules\n.venv\nuv.lock\n__pycache__\n.pytest_cache\n*.egg-info\ntarget\nout\n";

/** What Python's, Go's and Rust's tools need to find their caches, their registries and each other. */
const TOOL_SETTINGS = /^(HOME|(PIP|UV|PYENV|CARGO|RUSTUP|SSL|XDG)_.*|GO[A-Z]+|.*_proxy|.*_CA_.*)$/i;

export const toolEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => TOOL_SETTINGS.test(name)),
);

/** A committed project whose one gate, `test`, has these keys, and a team to run it. */
export async function gateProject(gate: object, files: Files = {}) {
  const model = JSON.stringify({ version: 1, gates: [{ id: "test", ...gate }] });
  const checkout = Checkout.create({ [MODEL_PATH]: model, ".gitignore": IGNORED, ...files });
  const team = await createTeam();
  const cli = (args: string, env = {}) =>
    team.agent.cli(checkout, args.split(" "), { env: { ...toolEnv, ...team.agent.env, ...env } });

  /** Runs the gate, and gives its result with the tests that the service kept. */
  async function run(env = {}) {
    const { json, stdout, stderr } = await cli("gates run test --json", env);
    if (!stdout) throw new Error(stderr);
    const [result] = json().gates;
    if (!result.run) throw new Error(`${result.reason}\n${stderr}`);
    const kept = await team.agent.client.getGateRun({ params: { id: result.run.id } });
    const list: TestResult[] = kept.tests?.tests ?? [];
    const statuses = Object.fromEntries(list.map(({ id, status }) => [id, status]));
    return { ...kept, status: result.status, reason: result.reason, list, statuses };
  }
  return { checkout, team, cli, run };
}

/** Gives a project this repository's own vitest and jest, as an install would. */
export function linkNodeRunners({ root }: Checkout): void {
  mkdirSync(join(root, "node_modules/.bin"), { recursive: true });
  for (const name of ["vitest", "jest", ".bin/vitest", ".bin/jest"]) {
    symlinkSync(resolve("node_modules", name), join(root, "node_modules", name));
  }
}

/** A package `calc` under src, whose `add` works, for an editable install. */
export const PYTHON_PACKAGE = {
  "pyproject.toml": `[project]
name = "calc"
version = "1.0"

[dependency-groups]
dev = ["pytest"]

[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
`,
  "src/calc/__init__.py": "def add(a, b):\n    return a + b\n",
};

/** Makes `.venv`, with pytest and an editable install of the project. */
export function installEditable({ root }: Checkout, ...more: string[]): void {
  const uv = (...args: string[]) => execFileSync("uv", args, { cwd: root, stdio: "pipe" });
  uv("venv", ".venv");
  uv("pip", "install", "--python", ".venv", "--editable", ".", "pytest", ...more);
}

/** A module `example.com/calc`, whose `Add` works. */
export const GO_MODULE = {
  "go.mod": "module example.com/calc\n\ngo 1.19\n",
  "calc.go": "package calc\n\nfunc Add(a, b int) int { return a + b }\n",
};
