import { describe, expect, it } from "vitest";
import { sha256Hex } from "../../../src/core/digest.ts";
import type { Assignment } from "../../../src/core/runs/engine/assignment.ts";
import { agent, begin, FAILS, graphOf, play } from "../../support/graphs.ts";

/** Runs the nodes one after another, each replying with its own name. */
function inTurn(nodes: Record<string, object>, input = {}) {
  const ids = Object.keys(nodes);
  const edges = ids.slice(1).map((to, index) => ({ from: ids[index], to }));
  const given: Record<string, Assignment> = {};
  const run = play(begin(graphOf(nodes, { edges }), input), ({ nodeId }, assignment) => {
    given[nodeId] = assignment;
    return { reply: `Words of ${nodeId}`, toolResults: [{ name: "ls", content: "a.ts" }] };
  });
  return { run, given };
}

describe("a prompt", () => {
  it("is filled in one pass", () => {
    const input = { text: "{{input.n}} $&", n: { a: 1 } };
    const { given } = inTurn(
      { a: agent({ prompt: "{{ input.text }}|{{input.n}}|{{gone}}|" }) },
      input,
    );
    expect(given.a?.prompt).toBe('{{input.n}} $&|{\n  "a": 1\n}||');
  });

  it("has reads appended as JSON, less those that it already shows", () => {
    const { given } = inTurn(
      { a: agent({ prompt: "{{input.a}}", reads: ["input.a", "input.b", "gone"] }) },
      { a: "A", b: "B" },
    );
    expect(given.a?.prompt).toBe('A\n\nFrom the run\'s state:\n{\n  "input.b": "B"\n}');
  });

  it("goes with the node's tools and options", () => {
    const { given } = inTurn(
      {
        a: {
          type: "agent",
          prompt: "x",
          cwd: "web",
          loadSkills: true,
          systemPrompt: "Be {{input.mood}}.",
        },
        b: { type: "agent", prompt: "x", readOnly: true },
      },
      { mood: "brief" },
    );
    expect(given.a).toMatchObject({
      tools: ["read", "bash", "edit", "write"],
      mutating: true,
      cwd: "web",
      loadSkills: true,
    });
    expect(given.a?.system).toContain("Be brief.");
    expect(given.b).toMatchObject({ tools: ["read", "grep", "find", "ls"], mutating: false });
  });
});

describe("context", () => {
  const thread = (threadKey: string) => agent({ context: { mode: "thread", threadKey } });
  const shared = (context = {}, fields = {}) =>
    agent({ context: { mode: "shared", ...context }, ...fields });

  it("in a thread is the conversation of that key alone", () => {
    const { given } = inTurn({ a: thread("x"), b: thread("y"), c: agent(), d: thread("x") });
    expect([given.b?.history, given.c?.history]).toEqual([[], []]);
    expect(given.d?.history).toEqual([
      { role: "user", content: "Do it." },
      { role: "assistant", content: "Words of a" },
    ]);
  });

  it("in a thread leaves out failed attempts", () => {
    const node = agent({ context: { mode: "thread" }, retry: { maxAttempts: 2 } });
    const run = play(begin(graphOf({ a: node })), ({ attempts }) =>
      attempts === 1 ? FAILS : "ok",
    );
    expect(run.exchanges).toEqual([{ thread: "a", prompt: "Do it.", reply: "ok" }]);
  });

  it.each([
    ["compact", ["assistant"], false, true],
    ["assistant-only", ["assistant"], true, true],
    ["full", ["user", "tool", "assistant"], true, true],
    ["none", undefined, false, false],
  ])("when shared with capture %s", (capture, roles, isStored, isShown) => {
    const { run, given } = inTurn({ a: shared({ capture }), b: shared({ capture: "none" }) });
    const messages = run.state.messages as { role: string }[] | undefined;
    expect(messages?.map(({ role }) => role)).toEqual(roles);
    expect(JSON.stringify(messages ?? "").includes("Words of a")).toBe(isStored);
    expect(given.b?.prompt.includes("Words of a")).toBe(isShown);
  });

  it("when shared does not pass a later output off as an earlier one", () => {
    const { given } = inTurn({
      a: shared({}, { output: "x" }),
      b: agent({ output: "x" }),
      c: shared(),
    });
    expect(given.c?.prompt).toContain("has since been replaced");
    expect(given.c?.prompt).not.toContain("Words of");
  });

  it("when shared keeps to its sizes, newest first", () => {
    const capture = "assistant-only";
    const { run, given } = inTurn({
      a: shared({ capture, maxStoredMessages: 3 }),
      b: shared({ capture, maxMessageBytes: 5 }),
      c: shared({ capture, maxMessages: 1 }),
      d: shared({ capture, maxPromptBytes: 60 }),
    });
    expect(run.state.messages).toMatchObject([
      { content: "Words" },
      { nodeId: "c" },
      { nodeId: "d" },
    ]);
    expect(given.c?.prompt.match(/"from":"."/g)).toEqual(['"from":"b"']);
    expect(given.d?.prompt.match(/"from":"."/g)).toEqual(['"from":"c"']);
  });
});

describe("a reply", () => {
  function read(response: object, reply: string) {
    const run = play(begin(graphOf({ a: agent({ response, output: "x" }) })), () => reply);
    return run.error ?? run.state.x;
  }
  const json = { format: "json" };

  it.each([
    ['\uFEFF {"a": "```"}\r\n', { a: "```" }],
    ['Here it is:\r\n\r\n```json\r\n{"a": 1}\r\n```\r\nDone.', { a: 1 }],
    ["~~~\n[1]\n~~~", [1]],
    ['Here:\r\n```javascript\r\n{"a": 1}\r\n```', { a: 1 }],
    ['```json {"a": 1}```', { a: 1 }],
    ['Sure: ```JSON\n{"a": "```"}\n``` Done.', { a: "```" }],
    ["null", null],
  ])("%j is JSON", (reply, value) => {
    expect(read(json, reply)).toEqual(value);
  });

  it.each([
    'Yes: {"a": 1}',
    "```\n1\n```\n\n```\n2\n```",
    '```json\n{"a": \n```',
    `${"[".repeat(65)}${"]".repeat(65)}`,
  ])("%j is not", (reply) => {
    expect(read(json, reply)).toMatchObject({ code: "INVALID_JSON" });
  });

  it("is told every way in which it breaks its schema", () => {
    const properties = {
      score: { type: "number", maximum: 1 },
      id: { type: "string", pattern: "^(a+)+$" },
    };
    const schema = { type: "object", required: ["constructor"], properties };
    expect(read({ schema }, '{"score": 1, "id": "aa", "constructor": 1}')).toMatchObject({
      score: 1,
    });
    const { code, message } = read(
      { schema },
      `{"score": 85, "id": "${"a".repeat(5000)}!"}`,
    ) as Record<string, string>;
    expect(code).toBe("SCHEMA_MISMATCH");
    expect(message?.split("\n").slice(1)).toEqual([
      expect.stringMatching(/^#: .*"constructor"/),
      expect.stringMatching(/^#\/score: 85 is greater than 1/),
      expect.stringMatching(/^#\/id: .*\^\(a\+\)\+\$/),
    ]);
  });

  it("cannot be stalled by a schema that refers to itself", () => {
    const schema = { anyOf: [{ $ref: "#" }, { $ref: "#" }] };
    expect(read({ schema }, "1")).toMatchObject({ code: "SCHEMA_MISMATCH" });
  });

  it("can be kept as an artifact, whose preview splits no character", () => {
    expect(read({ storage: "artifact", previewBytes: 3 }, "ééé")).toEqual({
      kind: "artifact",
      uri: "/outputs/1-1-1",
      mediaType: "text/plain",
      bytes: 6,
      sha256: sha256Hex("ééé"),
      preview: "é",
    });
  });
});
