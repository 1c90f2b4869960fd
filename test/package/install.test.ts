import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { Checkout, tempFolder } from "../support/checkout.ts";
import { createTeam } from "../support/team.ts";
import { User } from "../support/user.ts";

const sources = { "npm pack": "", "a git URL": `git+file://${process.cwd()}` };

beforeAll(async () => {
  const folder = tempFolder();
  // Without its scripts: they would rebuild the files that other tests are running.
  const { output } = await new User().type(
    `npm run -s build:package && npm pack -s --ignore-scripts --pack-destination ${folder}`,
    ".",
  );
  sources["npm pack"] = join(folder, output.trim().split("\n").at(-1));
});

async function install(source, flags = "") {
  const [user, project] = [new User(), tempFolder()];
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  expect(await user.type(`npm install ${flags} ${sources[source]}`, project)).toMatchObject({
    code: 0,
  });
  // Not npx, which would put the package's own Node first on the PATH.
  return { user, project, cli: join(project, "node_modules/.bin/proofhouse") };
}

describe("installed outside the checkout", { timeout: 900_000 }, () => {
  test.each(Object.keys(sources))(
    "from %s, it serves, and its CLI works against that",
    async (source) => {
      const { user, project, cli } = await install(source);
      const init = await user.serve(`${cli} serve`, project);
      const shop = Checkout.create({ "package.json": '{"scripts": {"test": "true"}}' });
      for (const command of [
        `${init} --repo acme/shop`,
        "proofhouse gates run",
        "proofhouse gates check",
      ]) {
        expect(
          await user.type(command.replace(/proofhouse(?= )/, cli), shop.root),
          command,
        ).toMatchObject({ code: 0 });
      }
    },
  );

  test("the GitLab example installs it from a git URL, and verifies a commit", async () => {
    const { ci } = await createTeam();
    const shop = Checkout.create({
      ".gitignore": "node_modules\n",
      ".proofhouse/gates.yaml": "version: 1\ngates: [{ id: test, runs: ls }]",
      "package.json": "{}",
      "package-lock.json": '{"lockfileVersion": 3, "packages": {}}',
    });
    const user = new User();
    Object.assign(user.env, ci.env, {
      TMPDIR: tempFolder(),
      PROOFHOUSE_PACKAGE: sources["a git URL"],
      GITLAB_CI: "true",
      CI_COMMIT_SHA: shop.git("rev-parse", "HEAD"),
      CI_COMMIT_BRANCH: "main",
      CI_DEFAULT_BRANCH: "main",
    });
    const { script } = parse(readFileSync("examples/gitlab/gitlab-ci.yml", "utf8")).gates;
    expect(await user.type(["set -e", ...script].join("\n"), shop.root)).toMatchObject({
      code: 0,
      output: expect.stringContaining("It is the trusted tip."),
    });
  });

  test("without its optional parts it is a light CLI, a typed client and the pure checks", async () => {
    const { user, project, cli } = await install("npm pack", "--omit=optional");
    expect(existsSync(join(project, "node_modules/workerd"))).toBe(false);
    const notices = join(project, "node_modules/proofhouse/dist/THIRD-PARTY-NOTICES.txt");
    expect(readFileSync(notices, "utf8")).toMatch(
      /^hono [\d.]+ \(MIT\)$[\s\S]*Permission is hereby/m,
    );
    expect(await user.type(`${cli} serve`, project)).toMatchObject({
      code: 2,
      output: expect.stringContaining("optional"),
    });

    const { url, repo, agent } = await createTeam();
    const program = `
      import { checkArtefact, checkGraph, checkResearch, createClient, Problem } from "proofhouse";
      const client = createClient(${JSON.stringify({ url, repo, token: agent.token })});
      const { status } = await client.addLearning({ body: { kind: "fact", statement: "It works" } });
      // @ts-expect-error
      const refused = await client.addLearning({ body: { kind: "rumour", statement: "No" } }).catch((error) => error instanceof Problem);
      const { verdict } = checkResearch({
        research: { version: 1, kind: "open-questions", findings: [
          { gap: "Q1", answer: "Cents", sources: [{ label: "repo", file: "a", line: 1, quote: "Prices are in cents" }] },
        ] },
        state: { analysis: { openQuestions: ["Which unit?"] } },
        files: { a: "// Prices are in cents" },
      });
      const report = checkArtefact({ content: "# Empty", filename: "M001-VERIFICATION.md" });
      console.log(status, refused, verdict, report.ok, checkGraph({ graph: "research-review" }).ok);`;
    for (const file of ["program.js", "typed.ts"]) writeFileSync(join(project, file), program);
    expect(await user.type("node program.js", project)).toEqual({
      code: 0,
      output: "added true proceed false true\n",
    });
    const tsc = `${process.execPath} ${resolve("node_modules/.bin/tsc")} --noEmit --strict --module nodenext typed.ts`;
    expect(await user.type(tsc, project)).toEqual({ code: 0, output: "" });
  });
});
