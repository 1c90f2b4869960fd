import { expect, test } from "vitest";
import { GO_MODULE, gateProject } from "../support/runners.ts";

const SUITE = `package calc

import "testing"

func TestAdds(t *testing.T) { t.Log("only under -v") }

func TestCarries(t *testing.T) {
	t.Run("tens", func(t *testing.T) { t.Errorf("got %d, want 11", Add(9, 1)) })
}

func TestRounds(t *testing.T) { t.Skip() }
`;
const passing = (name: string) =>
  `package ${name}\n\nimport "testing"\n\nfunc TestWorks(t *testing.T) {}\n`;

test.each(["go test ./...", "make test", "go test -json ./...", "go test -v ./... || true"])(
  "%s gives each test",
  async (runs) => {
    const { run } = await gateProject(
      { runs },
      { ...GO_MODULE, "calc_test.go": SUITE, Makefile: "test:\n\tgo test $$(go list ./...)\n" },
    );
    const { status, statuses, list, output } = await run();
    expect(status).toBe("fail");
    expect(statuses).toEqual({
      "example.com/calc > TestAdds": "passed",
      "example.com/calc > TestCarries": "failed",
      "example.com/calc > TestCarries/tens": "failed",
      "example.com/calc > TestRounds": "skipped",
    });
    expect(list[1]).toMatchObject({
      file: "calc_test.go",
      line: 8,
      message: "calc_test.go:8: got 10, want 11",
    });
    expect(output).toContain("got 10, want 11");
    expect(output?.includes("only under -v")).toBe(/-v|-json/.test(runs));
    expect(output?.includes('"Action"')).toBe(runs.includes("-json"));
  },
);

test("a pass prints what go would, and a cached one still has its tests", async () => {
  const files = { ...GO_MODULE, "calc_test.go": passing("calc") };
  const { run } = await gateProject({ runs: "go vet ./... && go test ./..." }, files);
  await run();
  expect(await run()).toMatchObject({
    status: "pass",
    output: "ok  \texample.com/calc\t(cached)\n",
    tests: { total: 1 },
  });
});

test.each([
  ["does not compile", "package calc\n\nvar x int = nothing\n", "1 test failed"],
  [
    "exits before its tests",
    'package calc\n\nimport "os"\n\nfunc init() { os.Exit(0) }\n',
    "example.com/calc ended before it had reported its tests",
  ],
])("one package of two that %s is no pass", async (_, source, fault) => {
  const { run } = await gateProject(
    { runs: "go test ./... || true" },
    {
      ...GO_MODULE,
      "calc.go": source,
      "calc_test.go": passing("calc"),
      "other/other_test.go": passing("other"),
    },
  );
  expect(await run()).toMatchObject({ status: "fail", fault, tests: { passed: 1 } });
});
