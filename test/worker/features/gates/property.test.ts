import fc from "fast-check";
import { expect, test } from "vitest";
import { MODEL_PATH, statuses } from "../../../support/gates.ts";
import { createTeam } from "../../../support/team.ts";
import { Trees } from "../../../support/trees.ts";

const MODEL = `version: 1
gates:
  - { id: lint, runs: run lint, always: true }
  - { id: gen, runs: run gen }
  - { id: api, runs: run api, requires: [gen], implies: [types] }
  - { id: types, runs: run types }
  - { id: web, runs: run web }
classes:
  - { id: api, paths: ["api/**/*.ts"], except: [api/v1/old.ts], gates: [api] }
  - { id: proto, paths: ["**/*.proto"], gates: [gen] }
  - { id: web, paths: ["web/**"], gates: [web] }
  - { id: inert, paths: ["**/*.md", "**/old.ts", ".github/**"], gates: [] }
  - { id: tooling, paths: [package.json], gates: full }
`;

/** Written out from the model by eye, so that it shares nothing with the code under test. */
const READERS: Record<string, string> = {
  "api/a.ts": "lint gen api types",
  "api/v1/b.ts": "lint gen api types",
  "api/v1/old.ts": "lint",
  "api/v1/README.md": "lint",
  "api/v1/c.proto": "lint gen api",
  "web/c.proto": "lint gen api web",
  "web/app/README.md": "lint web",
  "docs/a.md": "lint",
  ".github/CODEOWNERS": "lint",
  ".github/workflows/ci.yml": "lint gen api types web",
  "package.json": "lint gen api types web",
  Makefile: "lint gen api types web",
};
const GATES = ["lint", "gen", "api", "types", "web"];

const step = fc.oneof(
  fc.record({
    path: fc.constantFrom(...Object.keys(READERS)),
    content: fc.constantFrom("1", "2", "#!1", null),
  }),
  fc.record({ gates: fc.subarray(GATES, { minLength: 1 }), exit: fc.constantFrom(0, 0, 1) }),
  fc.record({ undo: fc.nat() }),
);

test("after any edits and runs, a gate passes exactly when its last run on identical inputs did", async () => {
  const { client } = (await createTeam()).agent;
  const seen = { pass: 0, fail: 0, neither: 0 };
  // The record is shared, so the runs of one sequence must hold in all the others too.
  const lastExit = new Map<string, number>();

  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 12 }), async (steps) => {
      let files = new Map([[MODEL_PATH, MODEL]]);
      const history = [files];
      const naiveHash = (gate: string) =>
        `${gate} ${[...files].filter(([path]) => READERS[path]?.split(" ").includes(gate)).sort()}`;

      for (const next of steps) {
        if ("undo" in next) files = history[next.undo % history.length] as typeof files;
        if ("path" in next) {
          files = new Map(files);
          if (next.content === null) files.delete(next.path);
          else files.set(next.path, next.content);
          history.push(files);
        }
        const trees = new Trees();
        const before = { tree: trees.write(files) };
        await client.upload([...trees.objects].map(([id, object]) => ({ id, ...object })));
        for (const gate of "gates" in next ? next.gates : []) {
          const { exit } = next as { exit: number };
          await client.recordGateRun({
            body: { gate, command: `run ${gate}`, exit, before, after: before },
          });
          lastExit.set(naiveHash(gate), exit);
        }

        const found = statuses(await client.judgeCompletion({ query: { ...before, peek: true } }));
        for (const gate of GATES) {
          const expected =
            (["pass", "fail"] as const)[lastExit.get(naiveHash(gate)) ?? -1] ?? "neither";
          expect(found[gate]?.replace(/queued|blocked/, "neither"), gate).toBe(expected);
          seen[expected]++;
        }
      }
    }),
    { seed: 1, numRuns: 12, endOnFailure: true },
  );
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(20);
});
