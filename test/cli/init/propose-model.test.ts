// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are a workflow's expressions.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Git } from "../../../src/cli/git/git.ts";
import { lackingChecks } from "../../../src/cli/init/propose/lacking.ts";
import { proposeModel } from "../../../src/cli/init/propose/propose-model.ts";
import { planGates } from "../../../src/core/gates/plan.ts";
import { Checkout } from "../../support/checkout.ts";
import { modelOf } from "../../support/gates.ts";

const CI = ".github/workflows/ci.yml";

/** JSON is YAML too. */
function asFiles(sources: Record<string, unknown>) {
  const entries = Object.entries(sources);
  return Object.fromEntries(
    entries.map(([path, value]) => [
      path,
      typeof value === "string" ? value : JSON.stringify(value),
    ]),
  );
}

async function propose(sources: Record<string, unknown>) {
  const checkout = Checkout.create();
  checkout.write(asFiles(sources));
  const git = await Git.open(checkout.root);
  const { text, leftOut } = await proposeModel(git);
  const model = text === undefined ? undefined : modelOf(text);
  const planned = (path: string) => Object.keys(planGates(model, [path]).selected);
  return { checkout, git, text, gates: model?.gates ?? [], leftOut, planned };
}

async function gatesFor(sources: Record<string, unknown>) {
  return (await propose(sources)).gates;
}

function workflow(job: object, on: unknown = ["push"]) {
  return { [CI]: { on, jobs: { main: job } } };
}

function running(...commands: string[]) {
  return { steps: commands.map((run) => ({ run })) };
}

describe("from CI", () => {
  test("a gate is tied to the job and step that run it, and follows the job's build", async () => {
    const steps = [
      { run: "npm ci" },
      { name: "Style", run: "npm run lint" },
      { run: "npm run build" },
      { run: "npm test", env: { TZ: "UTC", FORCE_COLOR: 1 } },
    ];
    const gates = await gatesFor({
      "package.json": { scripts: { test: "jest", lint: "eslint .", build: "tsup" } },
      ...workflow({ name: "Checks", steps }, { pull_request: null }),
    });
    expect(gates).toMatchObject([
      { id: "lint", job: "Checks", workflow: "ci.yml", step: "Style", requires: [] },
      { id: "build" },
      { id: "test", runs: "npm test", step: "Run npm test", requires: ["build"] },
    ]);
    expect(gates[2].env).toEqual({ TZ: "UTC" });
  });

  test.each([
    ["cargo test --all-features", "test"],
    ["cargo fmt --all -- --check", "format"],
    ["uv run --locked tox run -e typing", "typing"],
    ["go vet ./...", "vet"],
    ["make -j4 check", "check"],
    ["./gradlew clean build", "test"],
    ["mvn verify javadoc:jar", "test"],
    ["pip install -e .\nuv run pytest -q", "test"],
    ["cd api && make test", "test-api"],
  ])("`%s` is the gate %s", async (run, id) => {
    const gates = await gatesFor({ "api/Makefile": "", ...workflow(running(run)) });
    expect(gates).toMatchObject([{ id, runs: run.split(/\n|&& /).at(-1), job: "main" }]);
  });

  test.each([
    ["pytest --splits 4 --group 1 | tee log", "pytest"],
    ["npx nx affected -t test --base=origin/main", "npx nx run-many -t test"],
    ["npx eslint . --fix", "npx eslint ."],
    ["npx prettier --write . && git diff --exit-code", "npx prettier . --check"],
    ["tox -e py312", "tox -e py"],
  ])("`%s` is run here as `%s`", async (run, runs) => {
    expect(await gatesFor(workflow(running(run)))).toMatchObject([{ runs }]);
  });

  test.each<[string, object, unknown?]>([
    ["sets up", running("npm install test-tools")],
    ["sets up", running("shellcheck --version")],
    ["sets up", { steps: [{ name: "Check gates", run: "proofhouse gates check" }] }],
    ["deploys", running("make build deploy")],
    ["rewrites", running("cargo fmt")],
    ["network", running("npm audit")],
    ["pull request, not", { steps: [{ name: "Test PR title", run: "node title.js" }] }],
    ["lets it fail", { steps: [{ run: "make test", "continue-on-error": true }] }],
    ["lets it fail", running("make test || true")],
    ["only CI has", running("make test V=${{ secrets.V }}")],
    ["GraalVM", { steps: [{ uses: "graalvm/setup-graalvm@v1" }, { run: "make test" }] }],
    ["not run on a pull", { if: "github.ref == 'refs/heads/main'", ...running("make test") }],
    ["not run on a pull", running("make test"), { schedule: [] }],
    ["not run on a pull", running("make test"), { push: { branches: ["main"] } }],
  ])("a step is left out with the reason that it %s (%#)", async (words, job, on) => {
    const { gates, leftOut } = await propose(workflow(job, on));
    expect(gates).toEqual([]);
    expect(leftOut).toMatchObject([{ job: "main", reason: expect.stringContaining(words) }]);
  });

  test("of a check's many forms, the widest on Linux is taken, once", async () => {
    const matrix = { os: ["windows-latest", "ubuntu-latest"], python: ["3.9", "3.13"] };
    const jobs = {
      subset: running("pytest tests/unit"),
      windows: { "runs-on": "windows-latest", ...running("pytest -q", "make check-dll") },
      all: {
        name: "Python ${{ matrix.python }} on ${{ matrix.os }}",
        "runs-on": "${{ matrix.os }}",
        strategy: { matrix },
        ...running("pytest"),
      },
    };
    const { gates, leftOut } = await propose({
      "tests/unit/a.py": "",
      [CI]: { on: "pull_request", jobs },
    });
    expect(gates).toMatchObject([{ id: "test", runs: "pytest", job: jobs.all.name }]);
    expect(leftOut.map(({ job, reason }) => `${job}: ${reason}`)).toEqual([
      "subset: it is another form of test",
      "windows: it runs on Windows",
      "windows: it runs on Windows",
    ]);
  });

  test("called workflows and composite actions are read with their inputs", async () => {
    const gates = await gatesFor({
      ...workflow({ uses: "./.github/workflows/called.yml", with: { tool: "mypy" } }),
      ".github/workflows/called.yml": {
        on: { workflow_call: { inputs: { tool: {} } } },
        jobs: {
          inner: { steps: [{ run: "${{ inputs.tool }}" }, { uses: "./.github/actions/t" }] },
        },
      },
      ".github/actions/t/action.yml": { runs: running("pytest") },
    });
    expect(gates).toMatchObject([
      { id: "typecheck", runs: "mypy", job: "inner", workflow: "ci.yml" },
      { id: "test", runs: "pytest" },
    ]);
  });

  test("an action that wraps a program gives its command; pre-commit's takes in new files", async () => {
    const steps = [{ uses: "golangci/golangci-lint-action@v8" }, { uses: "pre-commit/action@v3" }];
    expect(await gatesFor(workflow({ steps }))).toMatchObject([
      { id: "lint", runs: "golangci-lint run" },
      { id: "pre-commit", runs: expect.stringMatching(/--all-files && git ls-files .* --files$/) },
    ]);
  });

  test("GitLab's jobs count, with what they extend", async () => {
    const pipeline = {
      ".template": { script: ["make lint"] },
      style: { extends: ".template" },
      unit: { script: ["make test"] },
      nightly: { script: "make test-slow", only: ["schedules"] },
    };
    expect(await gatesFor({ ".gitlab-ci.yml": pipeline })).toMatchObject([
      { id: "lint", job: "style" },
      { id: "test", runs: "make test", job: "unit" },
    ]);
  });

  test("a workflow with a byte order mark and CRLF reads as the clean one does", async () => {
    const text =
      "on: push\njobs:\n  a:\n    steps:\n      - run: |\n          make \\\n            test\n";
    const saved = `\ufeff${text.replaceAll("\n", "\r\n")}`;
    expect(await gatesFor({ [CI]: saved })).toMatchObject([{ runs: "make test" }]);
  });
});

describe("by convention", () => {
  test("a package's checks become gates, under its own package manager", async () => {
    const scripts = { test: "vitest run", dev: "vite", build: "tsc", lint: "eslint --fix ." };
    expect(await gatesFor({ "package.json": { scripts }, "pnpm-lock.yaml": "" })).toMatchObject([
      { id: "build", runs: "pnpm run build" },
      { id: "test", runs: "pnpm run test" },
    ]);
  });

  test("a toolchain's own test command stands in when CI shows none", async () => {
    expect(await gatesFor({ "go.mod": "" })).toMatchObject([{ id: "test", runs: "go test ./..." }]);
    const ci = workflow(running("go test -race ./..."));
    expect(await gatesFor({ "go.mod": "", ...ci })).toMatchObject([
      { runs: "go test -race ./..." },
    ]);
  });

  test("npm's placeholder test is no gate", async () => {
    const scripts = { test: 'echo "Error: no test specified" && exit 1' };
    expect(await gatesFor({ "package.json": { scripts } })).toEqual([]);
  });

  test("artefacts in the checkout add the gate that lints them", async () => {
    const gates = await gatesFor({
      ...workflow(running("make test")),
      ".nubos-pilot/milestones/M001/M001-VERIFICATION.md": "",
    });
    expect(gates.at(-1)).toMatchObject({ check: "artefacts", always: true });
  });
});

describe("in a workspace", () => {
  const scripts = { build: "tsc", test: "vitest run" };
  const WORKSPACE = {
    "package.json": { scripts: { test: "pnpm -r test" } },
    "pnpm-workspace.yaml": { packages: ["packages/*"] },
    "packages/a/package.json": { name: "a", scripts },
    "packages/a/a.test.ts": "",
    "packages/b/package.json": { name: "b", scripts },
    "packages/b/b.test.ts": "",
  };

  test("a script that is run in every package becomes a gate for each", async () => {
    expect(await gatesFor(WORKSPACE)).toMatchObject([
      { id: "build", runs: "pnpm run build", each: "package" },
      { id: "test", runs: "pnpm run test", each: "package", requires: ["build"] },
    ]);
  });

  test("Turborepo is left to plan its own packages", async () => {
    const turbo = { "package.json": {}, "turbo.json": { tasks: { build: {}, test: {} } } };
    expect(await gatesFor({ ...WORKSPACE, ...turbo })).toMatchObject([
      { runs: "pnpm exec turbo run build", each: undefined },
      { runs: "pnpm exec turbo run test", each: undefined },
    ]);
  });

  test("Cargo's members are tested though CI tests only the root", async () => {
    const gates = await gatesFor({
      "Cargo.toml": '[package]\nname = "root"\n[workspace]\nmembers = ["crates/*"]\n',
      "crates/a/Cargo.toml": '[package]\nname = "a"\n',
      ...workflow(running("cargo test")),
    });
    expect(gates).toMatchObject([
      { id: "test", runs: "cargo test", each: "package", allowEmpty: true },
    ]);
  });
});

describe("exempt paths", () => {
  const PROJECT = {
    "package.json": { scripts: { test: "vitest run" } },
    "src/a.ts": "// See README.md\n",
    "README.md": "",
    "GRAMMAR.md": "",
    "docs/guide.md": "",
    "docs/config.ts": "",
  };

  test("are documents that nothing reads, and never code or a fixture", async () => {
    const { planned } = await propose({ ...PROJECT, "test/a.ts": 'read("../GRAMMAR.md")' });
    const paths = ["README.md", "docs/guide.md", "GRAMMAR.md", "docs/config.ts", "test/case.md"];
    expect(paths.filter((path) => planned(path).length === 0)).toEqual(paths.slice(0, 2));
  });

  test.each(['glob("**/*.md")', 'walk("docs")'])("are not what %s finds", async (code) => {
    const { planned } = await propose({ ...PROJECT, "test/a.ts": code });
    expect(planned("docs/guide.md")).toEqual(["test"]);
  });

  test("still select a gate that checks prose", async () => {
    const scripts = { test: "vitest run", "format:check": "prettier --check ." };
    const { planned } = await propose({ ...PROJECT, "package.json": { scripts } });
    expect(planned("README.md")).toEqual(["format-check"]);
  });
});

test("a model lacks only the checks of CI that none of its commands does", async () => {
  const { git, gates } = await propose({
    "package.json": { scripts: { all: "npm run lint && npm test", lint: "eslint", test: "jest" } },
    ...workflow(running("npm run lint", "npm run test -- --ci", "npx tsc")),
  });
  const lacking = async (own) => (await lackingChecks(git, own)).map(({ runs }) => runs);
  expect(await lacking(gates)).toEqual([]);
  expect(await lacking([{ runs: "npm run all" }])).toEqual(["npx tsc"]);
  expect(await lacking([{ job: "main" }])).toEqual([]);
});

test("whatever the files hold, a proposal validates", async () => {
  const name = fc.oneof(fc.string(), fc.constant("test ".repeat(60)), fc.jsonValue());
  const words = [
    "make",
    "npm",
    "test",
    "test_ü",
    "&&",
    "'",
    "${{",
    "${",
    "cd",
    "..",
    "/",
    "(",
    "\n",
  ];
  const command = fc.array(fc.constantFrom(...words)).map((some) => some.join(" "));
  const run = fc.oneof(fc.constantFrom("make test", "npm test"), command, name);
  const step = fc.record({ name, run, if: name, env: name }, { requiredKeys: ["run"] });
  const job = fc.record({ name, strategy: name, steps: fc.array(step) }, { requiredKeys: [] });
  const jobs = fc.dictionary(fc.oneof(fc.string(), fc.constant("test")), fc.oneof(job, name));
  const { checkout, git } = await propose({});
  const property = fc.asyncProperty(jobs, fc.jsonValue(), async (found, scripts) => {
    checkout.write(asFiles({ [CI]: { on: "push", jobs: found }, "package.json": { scripts } }));
    const { text } = await proposeModel(git);
    if (text !== undefined) expect(modelOf(text).gates).not.toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.RUNS ?? 30) });
});

test.each([
  [true, "'Test: all'"],
  [false, '"Test: all"'],
])("the model is laid out for a format check, with singleQuote %s", async (singleQuote, job) => {
  const { text } = await propose({
    ".prettierrc.json": { singleQuote },
    ...workflow({ name: "Test: all", steps: [{ run: "go test ./...", env: { TZ: "UTC" } }] }),
  });
  expect(text).toContain(`    env:\n      TZ: UTC\n    job: ${job}\n`);
});
