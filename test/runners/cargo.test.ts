import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { gateProject } from "../support/runners.ts";

const hasCargo = spawnSync("cargo", ["--version"]).status === 0;
const CRATE = {
  ".gitignore": "target\nCargo.lock\n",
  "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
  "src/lib.rs": `/// \`\`\`
/// assert_eq!(calc::add(1, 1), 2);
/// \`\`\`
pub fn add(a: u8, b: u8) -> u8 { a + b }

#[test] #[should_panic] fn overflows() { add(255, 1); }
#[test] #[ignore] fn rounds() {}
`,
  "tests/carry.rs": "#[test]\nfn carries() { assert_eq!(calc::add(9, 1), 11); }\n",
};

test.runIf(hasCargo)("cargo test gives each test", async () => {
  const { run } = await gateProject({ runs: "cargo test --no-fail-fast || true" }, CRATE);
  const { status, statuses, tests } = await run();
  expect(status).toBe("fail");
  expect(statuses).toEqual({
    "calc > src/lib.rs > overflows": "passed",
    "calc > src/lib.rs > rounds": "skipped",
    "carry > tests/carry.rs > carries": "failed",
    "calc > doc > src/lib.rs - add": "passed",
  });
  expect(tests?.failures).toMatchObject([
    { file: "tests/carry.rs", line: 2, message: expect.stringMatching(/right: 11$/) },
  ]);
});

test.runIf(hasCargo)("cargo test --quiet gives the counts and the failures", async () => {
  const { run } = await gateProject({ runs: "cargo test -q --no-fail-fast" }, CRATE);
  expect((await run()).tests).toMatchObject({ passed: 2, failures: [{ id: "carries" }] });
});
