import { expect, test } from "vitest";
import { MODEL_PATH, project } from "../../support/gates.ts";
import { createTeam } from "../../support/team.ts";

/** What becomes of a gate that runs `script` over an uncommitted edit and a new file. */
async function statusUnder(script: string) {
  const model = {
    version: 1,
    gates: [{ id: "test", runs: script }],
    classes: [
      { id: "code", paths: ["src/**"], gates: ["test"] },
      { id: "docs", paths: ["docs/**"], gates: [] },
    ],
  };
  const checkout = project({ [MODEL_PATH]: JSON.stringify(model), ".gitignore": "kept\n" });
  checkout.write({ "src/a.ts": "edited\n", "src/new/b.ts": "new\n" });
  const { agent } = await createTeam();
  const { stdout } = await agent.cli(checkout, ["gates", "run", "test"]);
  return stdout;
}

test.each([
  ["a stash", "git stash -q && git stash pop -q", "src/a.ts"],
  ["a stash of a new file", "git stash -qu -- src/new && git stash pop -q", "src/new/b.ts"],
  ["an edit", "echo x > src/a.ts; sleep 0.5; echo edited > src/a.ts", "src/a.ts"],
  ["a move", "mv src/a.ts kept; sleep 0.5; mv kept src/a.ts", "src/a.ts"],
])("%s that is undone while a gate runs leaves nothing recorded", async (_, script, path) => {
  expect(await statusUnder(script)).toContain(`changed while it ran: ${path}`);
});

test.each([
  ["writes an input again", "(sleep 0.2; echo edited) > src/a.ts"],
  [
    "removes and writes a folder again",
    "rm -r src/new; sleep 0.2; mkdir src/new; echo new > src/new/b.ts",
  ],
  ["touches an input", "touch src/a.ts"],
  [
    "edits and restores what is no input",
    "echo x > docs/guide.md; sleep 0.2; git checkout -q -- docs",
  ],
])("a gate that %s still passes", async (_, script) => {
  expect(await statusUnder(script)).toMatch(/^pass +test/m);
});
