// The verdict's invariants, through the real CLI, with two machines that share a record.

import fc from "fast-check";
import { expect, test } from "vitest";
import { Checkout } from "../../support/checkout.ts";
import { MODEL_PATH } from "../../support/gates.ts";
import { createTeam } from "../../support/team.ts";

/** With SWAP, the source is sound while it is built, since its edit is stashed. */
const BUILD = `test -z "$NO_TOOL" || exit 127
test -z "$SWAP" || git stash --quiet
cp src/a built
test -z "$SWAP" || git stash pop --quiet
`;

const FILES = {
  [MODEL_PATH]: `version: 1
gates:
  - { id: build, runs: sh build.sh }
  - { id: test, runs: "! grep BUG built", requires: [build] }
`,
  ".gitignore": "built\n",
  "build.sh": BUILD,
  "src/a": "first\n",
};

const steps = fc.array(
  fc.record({
    machine: fc.constantFrom(0, 1),
    source: fc.constantFrom("A\n", "B\n", "BUG\n", "BUG\n"),
    mishap: fc.constantFrom(undefined, undefined, "SWAP", "NO_TOOL"),
    nestsCheckout: fc.boolean(),
  }),
  { minLength: 6, maxLength: 6 },
);

test("broken files are never verified, and an undisturbed run gives their true verdict", async () => {
  const property = fc.asyncProperty(steps, async (sequence) => {
    const { agent, ci } = await createTeam();
    const first = Checkout.create(FILES);
    const machines = [first, first.clone()];
    await ci.cli(first, ["push"]);
    const settled = new Set();

    for (const [at, { machine, source, mishap, nestsCheckout }] of sequence.entries()) {
      const checkout = machines[machine];
      checkout.write({ "src/a": source });
      const env = { ...agent.env, ...(mishap && { [mishap]: "1" }) };
      await agent.cli(checkout, ["gates", "run"], { env });
      if (!mishap) settled.add(source);
      if (nestsCheckout) checkout.git("worktree", "add", "--quiet", `.claude/worktrees/w${at}`);

      const { verified, finishable } = (
        await agent.cli(checkout, ["gates", "check", "--json"])
      ).json();
      const isSound = source !== "BUG\n";
      expect(verified).toBe(isSound && settled.has(source));
      if (!mishap) expect(finishable).toBe(isSound);
    }
  });
  await fc.assert(property, { seed: 14, numRuns: 6, endOnFailure: true });
});
