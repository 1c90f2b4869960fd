// Driven by the lists of operations and MCP tools, so that a new one cannot be left out.

import { beforeAll, describe, expect, test } from "vitest";
import { TOOLS } from "../../../src/api/mcp/tools.ts";
import { isRepoOperation, REPO } from "../../../src/api/operation.ts";
import { operations } from "../../../src/api/operations.ts";
import { TOKEN_ROLES } from "../../../src/core/actor.ts";
import { agent, graphOf } from "../../support/graphs.ts";
import { connect } from "../../support/mcp.ts";
import { start } from "../../support/runs.ts";
import { createTeam, Member, type Team } from "../../support/team.ts";

let team: Team;
let stranger: Team;
let revoked: Member;
beforeAll(async () => {
  [team, stranger] = await Promise.all([createTeam(), createTeam()]);
  revoked = await team.root.invite("maintainer");
  await team.root.client.revokeToken({ params: { id: (await revoked.client.whoAmI()).id } });
});

const guarded = Object.values(operations).filter(({ roles }) => roles !== "public");

test("only these routes need no token", () => {
  const open = Object.values(operations).filter(({ roles }) => roles === "public");
  for (const { path } of open) {
    expect(path).toMatch(/^\/(healthz|openapi\.json|schemas\/|v1\/webhooks\/|v1\/receipts\/keys)/);
  }
});

describe.each(guarded)("$method $path", (operation) => {
  const route = `${operation.method} ${operation.path.replace(REPO, "R").replace(/\{\w+\}/g, "x")}`;
  const call = (token, repo = team.repo) => new Member(team.url, repo, token).http(route);

  test("refuses no token, an unknown one and a revoked one", async () => {
    for (const token of ["", "ph_unknown", revoked.token])
      expect((await call(token)).status).toBe(401);
  });

  test("admits exactly its roles", async () => {
    for (const role of TOKEN_ROLES) {
      const { status, body } = await call(team[role].token);
      expect([role, body.code === "forbidden"]).toEqual([role, !operation.roles.includes(role)]);
      expect(status).toBeLessThan(500);
    }
  });

  if (!isRepoOperation(operation)) return;
  test("tells another repository's token nothing", async () => {
    const real = await call(stranger.maintainer.token);
    const imagined = await call(stranger.maintainer.token, "no/such-repo");
    expect([403, 404]).toContain(real.status);
    expect({ ...real.body, request_id: "" }).toEqual({ ...imagined.body, request_id: "" });
  });
});

const AGENTS = "maintainer agent";
const WRITERS = `${AGENTS} ci`;
const EVERYONE = `${WRITERS} reader`;

/** Written out, so that a new tool fails here until someone decides who may call it. */
const TOOL_ROLES: Record<string, string> = {
  get_brief: EVERYONE,
  add_learning: AGENTS,
  search_learnings: EVERYONE,
  get_artefact_rules: EVERYONE,
  check_artefact: EVERYONE,
  check_research: EVERYONE,
  submit_research: AGENTS,
  get_task: EVERYONE,
  check_completion: EVERYONE,
  explain_harness: WRITERS,
  get_run: EVERYONE,
  start_run: AGENTS,
  claim_node: WRITERS,
  read_claim: WRITERS,
  answer_node: WRITERS,
  start_review: WRITERS,
  get_review: EVERYONE,
  decline_finding: AGENTS,
};

describe.each([...TOOLS.keys()])("MCP %s", (name) => {
  test("refuses no token, an unknown one and a revoked one", async () => {
    const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name } };
    for (const token of ["", "ph_unknown", revoked.token]) {
      const { status } = await new Member(team.url, team.repo, token).http("POST /mcp", message);
      expect(status).toBe(401);
    }
  });

  test("is offered to exactly its roles, and refused to the rest", async () => {
    for (const role of TOKEN_ROLES) {
      const { client, call } = await connect(team[role]);
      const isAllowed = TOOL_ROLES[name].split(" ").includes(role);
      const isOffered = (await client.listTools()).tools.some((tool) => tool.name === name);
      const { answer } = await call(name, { unknown_key: 1 });
      expect([role, isOffered, answer.code]).toEqual([
        role,
        isAllowed,
        isAllowed ? "invalid-input" : "forbidden",
      ]);
    }
  });

  // A tool takes its repository from the token, so an id is all that could reach across.
  const fields = Object.keys(TOOLS.get(name).input.shape);
  if (!fields.includes("task_id") && !fields.includes("run_id")) return;
  test("tells another repository's token nothing of a task or run", async () => {
    const graph = graphOf({ a: agent() });
    const run_id = await start(team.agent, graph);
    const { lease } = await team.agent.client.claimNode({
      params: { id: run_id },
      query: { wait: 10 },
    });
    const task_id = (await team.agent.client.startTask({ body: { task: "Private" } })).id;
    const research = { version: 1, kind: "maturity", findings: [] };
    const all = {
      run_id,
      task_id,
      lease,
      graph,
      research,
      offset: 0,
      output: "Done",
      why: "Meant",
    };
    const input = Object.fromEntries(Object.entries(all).filter(([key]) => fields.includes(key)));

    const { answer } = await (await connect(stranger.maintainer)).call(name, input);
    expect(answer.status).toBe(404);
  });
});
