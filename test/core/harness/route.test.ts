import { expect, test } from "vitest";
import { isTestPath } from "../../../src/core/harness/conventions.ts";
import { routeOf } from "../../../src/core/harness/route.ts";
import { Trees } from "../../support/trees.ts";

const FILES = {
  "package.json": JSON.stringify({
    scripts: {
      pretest: "eslint -c config/lint.js .",
      test: "cross-env CI=1 npm run unit",
      unit: "vitest run",
      all: "run-p unit types",
      types: "tsc",
    },
  }),
  "config/lint.js": "",
  Makefile: "check: lint\n\t./ci/test.sh\nlint:\n\t@ruff check .\n",
  "ci/test.sh": "#!/bin/sh\nset -e\nuv run --group dev python -m pytest\n",
  "src/cli.js": "",
};

function route(command: string) {
  const trees = new Trees();
  const tree = trees.write(Object.entries(FILES).map(([path, text]) => [path, `#!${text}`]));
  return routeOf(trees, tree, [command]);
}

test.each([
  ["npm test", ["eslint", "npm", "vitest"], ["config/lint.js"]],
  ["pnpm all", ["npm", "tsc", "vitest"], []],
  ["make check", ["pytest", "ruff"], ["Makefile", "ci/test.sh"]],
  ["cd src && go test ./...", ["go test"], []],
])("%s goes through its tools and files", (command, tools, files) => {
  const found = route(command);
  expect([[...found.tools].sort(), found.opaque]).toEqual([tools, false]);
  expect([...found.files]).toEqual(expect.arrayContaining(files));
});

test("the code under test is no harness, even when the command runs it", () => {
  expect(route("node src/cli.js --self-test")).toMatchObject({ opaque: true, files: new Set() });
});

test("tests are known by the usual names", () => {
  const tests = ["test/a.ts", "a/b.spec.js", "a_test.go", "pkg/test_a.py", "src/FooTest.java"];
  const others = ["src/contest.ts", "latest/a.ts", "src/Attest.java", "src/main/test/A.java"];
  expect([...tests, ...others].filter(isTestPath)).toEqual(tests);
});
