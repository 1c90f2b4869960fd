import { afterAll, describe, expect, test } from "vitest";
import { MAX_BLOB_BYTES } from "../../../../src/core/limits.ts";
import { MAX_ANSWER_CHARACTERS, MAX_ISSUE_COMMENTS } from "../../../../src/core/research/limits.ts";
import { asking, evidence, finding, inFile, research } from "../../../core/research/support.ts";
import { Checkout } from "../../../support/checkout.ts";
import { LocalGithub } from "../../../support/github.ts";
import { createTeam, type Team } from "../../../support/team.ts";

const state = asking("How long is the refund window?");
const context = { item: { id: "7", text: "Refunds are allowed for 30 days." } };
const honest = research(finding("Q1", "30 days", evidence("7", "allowed for 30 days")));
const invented = research(finding("Q1", "90 days", evidence("7", "allowed for 90 days")));
const checkout = Checkout.create({
  "largest.txt": "A line at the top.\n".padEnd(MAX_BLOB_BYTES, "\n"),
  "larger.txt": "A line at the top.\n".padEnd(MAX_BLOB_BYTES + 1, "\n"),
});

async function startTask(team: Team) {
  const head = checkout.git("rev-parse", "HEAD");
  const { id } = await team.agent.client.startTask({ body: { task: "Refunds", head } });
  const at = (part: string) => `POST R/tasks/${id}/${part}`;
  const submit = async (research: object, headers = {}) =>
    (await team.agent.http(at("research"), { research }, headers)).body;
  return { id, at, submit };
}

test("the stateless check uses only what comes with it, which is the caller's word", async () => {
  const { maintainer } = await createTeam();
  const sources = [evidence("7", "allowed for 30 days"), inFile("a.ts", 2, "DAYS = 30;")];
  const { body } = await maintainer.http("POST /v1/research/check", {
    research: research(finding("Q1", "30 days", ...sources)),
    ...{ state, context, files: { "a.ts": "DAYS = 30;" } },
  });
  expect(body).toMatchObject({ verdict: "proceed", origin: "caller" });
  expect(body.gaps[0].sources).toMatchObject([
    { code: "verified", origin: "caller" },
    { code: "verified", origin: "caller", line: 1 },
  ]);
});

test("an invalid request gets every error with its pointer", async () => {
  const { agent } = await createTeam();
  const bad = research(finding("", "A", inFile("a.ts", 0, "quote"), evidence("7", "")));
  const { status, body } = await agent.http("POST /v1/research/check", {
    research: bad,
    state: {},
  });
  expect(status).toBe(422);
  expect(body.errors.map(({ pointer }) => pointer)).toEqual([
    "/research/findings/0/gap",
    "/research/findings/0/sources/0/line",
    "/research/findings/0/sources/1/quote",
    "/state",
  ]);
});

describe("a task's sources", () => {
  test("are frozen against an agent, and replaced only once by anyone else", async () => {
    const team = await createTeam();
    const { at, submit } = await startTask(team);
    expect((await submit(honest)).code).toBe("sources-missing");
    const register = async (role: "agent" | "ci" | "maintainer", body: object) =>
      (await team[role].http(at("sources"), body)).body;

    expect(await register("agent", { state })).toMatchObject({ origin: "caller" });
    expect(await register("agent", { state, context })).toMatchObject({ code: "sources-frozen" });
    expect(await register("ci", { state, context })).toMatchObject({ origin: "trusted" });
    expect(await register("agent", { state })).toMatchObject({ code: "sources-frozen" });
    expect(await register("maintainer", { state })).toMatchObject({ code: "sources-frozen" });
    expect((await submit(honest)).gaps[0].sources[0]).toMatchObject({ origin: "trusted" });
  });

  test("cannot be an agent's own where the repository refuses that", async () => {
    const team = await createTeam();
    await team.maintainer.http("PATCH R/settings", { research: { refuse_caller: true } });
    const { at } = await startTask(team);
    expect((await team.agent.http(at("sources"), { state })).body.code).toBe("caller-refused");
  });

  test("can be larger than a row", async () => {
    const team = await createTeam();
    const { at, submit } = await startTask(team);
    const text = `${"😀 ".repeat(700_000)}${context.item.text}`;
    await team.agent.http(at("sources"), { state, context: { item: { id: "7", text } } });
    expect((await submit(honest)).verdict).toBe("proceed");
  });
});

describe("attempts", () => {
  test("end in a question, which only a maintainer's answer settles", async () => {
    const team = await createTeam();
    const { id, at, submit } = await startTask(team);
    await team.agent.http(at("sources"), { state, context });
    const once = { "idempotency-key": "first" };
    expect(await submit(invented, once)).toMatchObject({ verdict: "revise", attempts_left: 2 });
    expect(await submit(invented, once)).toMatchObject({ verdict: "revise", attempts_left: 2 });
    const raced = await Promise.all([1, 2, 3].map(() => submit(invented)));
    expect(raced.map(({ verdict }) => verdict).sort()).toEqual(["ask", "ask", "revise"]);

    const questions = [{ gap: "Q1", question: "How long is the refund window?" }];
    const waiting = async () => (await team.reader.client.listResearchQuestions()).items;
    expect((await team.agent.http(at("sources"), { state, context })).body.attempts_left).toBe(0);
    expect(await submit(honest)).toMatchObject({ verdict: "ask", questions });
    expect(await waiting()).toEqual([{ task_id: id, questions }]);

    const answer = { gap: "Q1", answer: "Make it 90 days." };
    expect((await team.agent.http(at("answers"), answer)).status).toBe(403);
    expect((await team.ci.http(at("answers"), answer)).status).toBe(403);
    expect((await team.maintainer.http(at("answers"), { ...answer, gap: "Q9" })).status).toBe(422);
    expect((await team.maintainer.http(at("answers"), answer)).body.id).toBe("answer-1");
    expect(await waiting()).toEqual([]);
    const answered = research(finding("Q1", "90 days", evidence("answer-1", "Make it 90 days.")));
    expect(await submit(answered)).toMatchObject({
      verdict: "proceed",
      attempts_left: 3,
      gaps: [{ sources: [{ origin: "trusted" }] }],
    });

    const answering = async (length: number) =>
      (await team.maintainer.http(at("answers"), { answer: "x".repeat(length) })).status;
    expect(await answering(MAX_ANSWER_CHARACTERS)).toBe(200);
    expect(await answering(MAX_ANSWER_CHARACTERS + 1)).toBe(422);
  });

  test("are not spent on a source that could not be read", async () => {
    const team = await createTeam();
    const { at, submit } = await startTask(team);
    await team.agent.http(at("sources"), { state: asking("What is at the top?") });
    const citing = (file: string) =>
      research(finding("Q1", "A line", inFile(file, 1, "A line at the top.")));
    expect((await submit(citing("largest.txt"))).code).toBe("objects-missing");
    await team.agent.uploadAll(checkout);
    expect(await submit(citing("larger.txt"))).toMatchObject({
      verdict: "revise",
      attempts_left: 3,
      gaps: [{ sources: [{ code: "unavailable" }] }],
    });
    expect((await submit(citing("largest.txt"))).verdict).toBe("proceed");
  });
});

describe("an issue on the forge", async () => {
  const forge = await LocalGithub.start();
  afterAll(() => forge.stop());

  async function withIssue(comments: number) {
    const team = await createTeam();
    const issue = `https://github.com/${team.repo}/issues/7`;
    const path = `/repos/${team.repo}/issues/7`;
    forge.documents.set(path, { number: 7, title: "Refunds", body: "Add them.", html_url: issue });
    forge.documents.set(
      `${path}/comments`,
      Array.from({ length: comments }, (_, id) => ({
        id: id + 100,
        body: `Refunds are allowed for ${id} days.`,
        html_url: `${issue}#issuecomment-${id}`,
      })),
    );
    const settings = { forge: { api_url: forge.apiUrl, token: forge.token } };
    await team.maintainer.http("PATCH R/settings", settings);
    return { team, issue, ...(await startTask(team)) };
  }

  test("is read with every page of its comments, or not at all", async () => {
    const { team, issue, at, submit } = await withIssue(250);
    forge.interrupt(/comments/, { status: 502 });
    expect((await team.agent.http(at("sources"), { issue })).body.code).toBe("forge-unavailable");
    expect((await team.agent.http(at("sources"), { issue })).body.entries).toHaveLength(251);

    const last = evidence(`${issue}#issuecomment-249`, "allowed for 249 days");
    expect(await submit(research(finding("no_acceptance_criteria", "249", last)))).toMatchObject({
      verdict: "proceed",
      origin: "server",
      gaps: [{ sources: [{ origin: "server" }] }],
    });
  });

  test("does not vouch for what an agent adds to it", async () => {
    const { team, issue, at } = await withIssue(0);
    const { body } = await team.agent.http(at("sources"), { issue, state, context });
    expect(body).toMatchObject({
      origin: "caller",
      entries: [{ origin: "server" }, { origin: "caller" }],
    });
  });

  test("of another repository is never requested", async () => {
    const { team, at } = await withIssue(0);
    const requests = forge.requests.length;
    const issue = "https://github.com/acme/secrets/issues/1";
    expect((await team.agent.http(at("sources"), { issue })).body.code).toBe("issue-url");
    expect(forge.requests).toHaveLength(requests);
  });

  test.each([
    [MAX_ISSUE_COMMENTS, 200],
    [MAX_ISSUE_COMMENTS + 1, 413],
  ])("with %d comments gives %d", async (comments, status) => {
    const { team, issue, at } = await withIssue(comments);
    expect((await team.agent.http(at("sources"), { issue })).status).toBe(status);
  });
});
