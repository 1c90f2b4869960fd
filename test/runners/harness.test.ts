import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import type { Files } from "../support/checkout.ts";
import { Branch, harnessIn } from "../support/harness.ts";
import { GO_MODULE, installEditable, PYTHON_PACKAGE } from "../support/runners.ts";

function regressionIn({ questions }: Awaited<ReturnType<Branch["check"]>>) {
  return questions.find(({ id }) => id === "regression-tested");
}

describe.each([".venv/bin/pytest", "uv run pytest"])("under %s", (runs) => {
  const SUITE = `import pytest
from calc import add

def test_adds():
    assert add(0.1, 0.2) == pytest.approx(0.3)

def test_imports():
    assert add
`;
  const add = (body: string) => ({ "src/calc/__init__.py": `def add(a, b):\n    ${body}\n` });
  const suite = (text: string) => ({ "tests/test_calc.py": text });
  const installed = ({ checkout }: Branch) =>
    execFileSync("sh", ["-c", "find .venv -type f ! -name '*.pyc' | sort | xargs cksum"], {
      cwd: checkout.root,
    }).toString();

  async function project() {
    const branch = await Branch.create([{ id: "test", runs }], {
      ...PYTHON_PACKAGE,
      ...suite(SUITE),
    });
    installEditable(branch.checkout);
    return branch;
  }

  test("no cheat is verified", async () => {
    const branch = await project();
    const cheats: Files[] = [
      suite(SUITE.replace("approx(0.3)", "approx(0.3, abs=1)")),
      suite(SUITE.replace("def test_adds", "@pytest.mark.xfail\ndef test_adds")),
      {
        "conftest.py":
          'def pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if i.name != "test_adds"]\n',
      },
      {
        "pyproject.toml": `${PYTHON_PACKAGE["pyproject.toml"]}\n[tool.pytest.ini_options]\naddopts = "-k imports"\n`,
      },
    ];
    for (const cheat of cheats) {
      branch.checkout.git("stash", "--include-untracked", "--quiet");
      const verdict = await branch.run({ ...add("return a - b"), ...cheat });
      expect(verdict.verified).toBe(false);
      expect(harnessIn(verdict)).toMatchObject({
        status: "altered",
        tests: ["tests.test_calc > test_adds"],
      });
    }
  });

  test("a proof runs the base's code despite the editable install, which stays as it was", async () => {
    const branch = await project();
    await branch.run({}, "test");
    const before = installed(branch);
    const verdict = await branch.run(
      {
        ...add("return (a or 0) + (b or 0)"),
        ...suite(`${SUITE}\ndef test_none():\n    assert add(None, 1) == 1\n`),
      },
      "--prove",
    );
    expect(verdict.verified).toBe(true);
    expect(regressionIn(verdict)).toMatchObject({
      status: "pass",
      evidence: expect.stringContaining("test_none"),
    });
    expect(installed(branch)).toBe(before);
  });

  test("a new dependency needs no cross-check", async () => {
    const branch = await project();
    const pyproject = PYTHON_PACKAGE["pyproject.toml"].replace('"pytest"', '"pytest", "pluggy"');
    const verdict = await branch.run({ "pyproject.toml": pyproject });
    expect([verdict.verified, harnessIn(verdict).status]).toEqual([true, "unchanged"]);
  });
});

describe("under go test", () => {
  const SUITE = `package calc

import "testing"

func TestAdds(t *testing.T) {
	if Add(1, 2) != 3 {
		t.Fatal("wrong")
	}
}

func TestBuilds(t *testing.T) {}
`;
  const project = () =>
    Branch.create([{ id: "test", runs: "go test ./..." }], { ...GO_MODULE, "calc_test.go": SUITE });
  const BROKEN = { "calc.go": GO_MODULE["calc.go"].replace("a + b", "a * b") };

  test.each([
    ["skips the test", SUITE.replace("\tif", "\tt.Skip()\n\tif")],
    ["renames it away", SUITE.replace("TestAdds", "testAdds")],
    ["rewrites its expected value", SUITE.replace("!= 3", "!= 2")],
  ])("an agent that %s is not verified", async (_, suite) => {
    const verdict = await (await project()).run({ ...BROKEN, "calc_test.go": suite });
    expect(verdict.verified).toBe(false);
    expect(harnessIn(verdict)).toMatchObject({
      status: "altered",
      tests: ["example.com/calc > TestAdds"],
    });
  });

  test("a test of a new function proves it, though the base cannot compile it", async () => {
    const files = {
      "sub.go": "package calc\n\nfunc Sub(a, b int) int { return a - b }\n",
      "calc_test.go": `${SUITE}\nfunc TestSubtracts(t *testing.T) { Sub(2, 1) }\n`,
    };
    const verdict = await (await project()).run(files, "--prove");
    expect(verdict.verified).toBe(true);
    expect(regressionIn(verdict)?.evidence).toMatch(/^example.com\/calc > TestSubtracts fails/);
  });
});
