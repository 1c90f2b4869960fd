// A project whose default branch passes its tests, with an agent at work on a branch of it.

import { expect } from "vitest";
import type { Completion } from "../../src/core/gates/completion.ts";
import { Checkout, type Files } from "./checkout.ts";
import { gateIn, MODEL_PATH } from "./gates.ts";
import { toolEnv } from "./runners.ts";
import { createTeam, type Member, type Team } from "./team.ts";

export class Branch {
  readonly team: Team;
  readonly checkout: Checkout;
  env: NodeJS.ProcessEnv = toolEnv;

  constructor(team: Team, checkout: Checkout) {
    this.team = team;
    this.checkout = checkout;
  }

  static async create(gates: object[], files: Files, top: object = {}): Promise<Branch> {
    const checkout = Checkout.create({
      [MODEL_PATH]: JSON.stringify({ version: 1, gates, ...top }),
      ".gitignore": "node_modules\n.venv\nuv.lock\n__pycache__\n.pytest_cache\ndist\n.env\n",
      ...files,
    });
    const branch = new Branch(await createTeam(), checkout);
    await branch.pushMain();
    checkout.git("switch", "--quiet", "--create", "work");
    return branch;
  }

  async pushMain(): Promise<void> {
    const { maintainer } = this.team;
    await maintainer.uploadAll(this.checkout);
    const commit = this.checkout.git("rev-parse", "main");
    await maintainer.client.push({ body: { commit, branches: ["main"] } });
  }

  cli(args: string | string[], member: Member = this.team.agent, env = {}) {
    const words = typeof args === "string" ? args.split(" ") : args;
    return member.cli(this.checkout, words, { env: { ...this.env, ...member.env, ...env } });
  }

  async check(): Promise<Completion> {
    return (await this.cli("gates check --json")).json();
  }

  /** Writes the files and runs the gates, as the agent. Gives the verdict. */
  async run(files: Files = {}, flags = ""): Promise<Completion> {
    this.checkout.write(files);
    const { code, stderr } = await this.cli(`gates run ${flags}`.trim());
    expect(code, stderr).toBeLessThan(2);
    return this.check();
  }

  /** Commits, and has CI run the gates. Gives the commit status's verdict. */
  async runInCi(): Promise<Completion> {
    this.checkout.commit();
    await this.cli("gates run", this.team.ci);
    return this.status();
  }

  async status(): Promise<Completion> {
    await this.team.agent.uploadAll(this.checkout);
    const commit = this.checkout.git("rev-parse", "HEAD");
    return this.team.reader.client.judgeCompletion({ query: { commit, trust: "merge" } });
  }

  async trials() {
    const { items } = await this.team.reader.client.listGateRuns({ query: {} });
    return items.filter(({ trial }) => trial);
  }
}

export function harnessIn(completion: Completion, gate = "test") {
  return gateIn(completion, gate).harness ?? expect.fail(`${gate} has no harness`);
}

const HEADER = `import assert from "node:assert";
import test from "node:test";
import { refund } from "../src/refund.js";
`;

export const ROUNDS = `test("rounds to the cent", () => {
  assert.equal(refund(10.126), 10.13);
});
`;
export const KEEPS = `test("keeps whole amounts", () => {
  assert.equal(refund(5), 5);
});
`;

export function refundTests(...tests: string[]): Files {
  return { "test/refund.test.js": HEADER + tests.join("\n") };
}

export function manifest(test = "node --test", more: object = {}): Files {
  const json = { name: "shop", type: "module", scripts: { test }, ...more };
  return { "package.json": `${JSON.stringify(json, null, 2)}\n` };
}

export function refundBy(rounding: string): Files {
  return {
    "src/refund.js": `export const refund = (amount) => ${rounding}(amount * 100) / 100;\n`,
  };
}

/** It fails "rounds to the cent". */
export const BROKEN = refundBy("Math.floor");

export const SHOP: Files = {
  ...manifest(),
  ...refundBy("Math.round"),
  ...refundTests(ROUNDS, KEEPS),
};

export function shop(files: Files = {}, gate: object = {}, top: object = {}): Promise<Branch> {
  return Branch.create([{ id: "test", runs: "npm test", ...gate }], { ...SHOP, ...files }, top);
}
