import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Files } from "../support/checkout.ts";
import { gateProject, installEditable, PYTHON_PACKAGE } from "../support/runners.ts";

const SUITE = `import pytest
from calc import add

def test_adds():
    assert add(1, 1) == 2

class TestCarry:
    def test_carries(self):
        assert add(9, 1) == 11

@pytest.mark.xfail
def test_known():
    assert False
`;
const PASSING = "import calc\n\ndef test_works():\n    pass\n";

async function pythonProject(runs: string, files: Files, ...packages: string[]) {
  const project = await gateProject({ runs }, { ...PYTHON_PACKAGE, ...files });
  installEditable(project.checkout, ...packages);
  return project;
}

test.each([
  ".venv/bin/pytest",
  "uv run pytest -q",
  "make test",
  "cd tests && ../.venv/bin/python -m pytest",
  ".venv/bin/pytest --junitxml=out/own.xml",
])("%s gives each test", async (runs) => {
  const { run, checkout } = await pythonProject(runs, {
    "tests/test_calc.py": SUITE,
    Makefile: "test:\n\t.venv/bin/pytest\n",
  });
  const { status, statuses, tests, list } = await run();
  expect(status).toBe("fail");
  expect(statuses).toEqual({
    "tests.test_calc > test_adds": "passed",
    "tests.test_calc.TestCarry > test_carries": "failed",
    "tests.test_calc > test_known": "skipped",
  });
  expect(tests?.failures?.[0]?.message).toMatch(/^assert 10 == 11/);
  if (!runs.includes("junit"))
    expect(list[1]).toMatchObject({ file: "tests/test_calc.py", line: 8 });
  expect(JSON.stringify(list)).not.toContain(checkout.root);
});

test("two runs both count, and one that a test starts does not", async () => {
  const { run } = await pythonProject(".venv/bin/pytest tests/a && .venv/bin/pytest tests/b", {
    "tests/a/test_a.py": PASSING,
    "tests/b/test_b.py": `import subprocess, sys
def test_sees_a_failure():
    assert subprocess.run([sys.executable, "-m", "pytest", "fixture.py"]).returncode == 1
`,
    "fixture.py": SUITE,
  });
  expect(await run()).toMatchObject({ status: "pass", tests: { total: 2, passed: 2 } });
});

test("a report that the settings ask for is still written", async () => {
  const { run, checkout } = await pythonProject(".venv/bin/pytest", {
    "pytest.ini": "[pytest]\naddopts = --junitxml=out/own.xml\n",
    "tests/test_a.py": PASSING,
  });
  expect(await run()).toMatchObject({ status: "pass", list: [{ status: "passed" }] });
  expect(existsSync(join(checkout.root, "out/own.xml"))).toBe(true);
});

test("a pytest without its JUnit plugin passes, with its counts", async () => {
  const { run } = await pythonProject("sh test.sh", {
    "test.sh": ".venv/bin/pytest -p no:junitxml",
    "tests/test_a.py": PASSING,
  });
  expect(await run()).toMatchObject({ status: "pass", tests: { total: 1, passed: 1 } });
});

test.each([
  ["a test", {}],
  ["conftest.py", { "tests/conftest.py": "import calc\n" }],
])("source that exits with 0 as %s imports it is no pass", async (_, files) => {
  const { run } = await pythonProject(".venv/bin/pytest -q", {
    "src/calc/__init__.py": "import os\nos._exit(0)\n",
    "tests/test_a.py": PASSING,
    ...files,
  });
  expect(await run()).toMatchObject({ exit: 0, fault: expect.stringContaining("no test ran") });
});

test("a test that passes on a rerun is flaky, in parallel workers too", async () => {
  const files = {
    "tests/test_a.py":
      "tries = []\ndef test_settles():\n    tries.append(1)\n    assert tries[1:]\n",
  };
  const runs = ".venv/bin/pytest --reruns 1 -n 1";
  const { run } = await pythonProject(runs, files, "pytest-rerunfailures", "pytest-xdist");
  expect(await run()).toMatchObject({
    status: "pass",
    tests: { total: 1, flaky: ["tests.test_a > test_settles"] },
  });
});
