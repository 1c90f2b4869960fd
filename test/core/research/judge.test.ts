import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_CITATIONS, MAX_GAPS } from "../../../src/core/research/limits.ts";
import { gapsOfState, stateSchema } from "../../../src/core/research/state.ts";
import type { Finding, Source } from "../../../src/core/research/submission.ts";
import { asking, evidence, finding, inCommit, inFile, inference, judge } from "./support.ts";

const ISSUE = "https://github.com/acme/shop/issues/7";
const context = {
  item: {
    id: 7,
    key: "SHOP-7",
    url: ISSUE,
    title: "Add refunds",
    text: "Customers want their money back.\nQuestion: How long is the refund window?",
  },
  comments: [
    { id: "c1", url: `${ISSUE}#issuecomment-1`, text: "Refunds are allowed for 30 days." },
    { id: "c2", text: "The cap is $1,500.00, and the second attempt waits five seconds." },
  ],
  links: [{ url: "https://wiki.test/empty" }, { url: "https://wiki.test/policy" }],
  documents: [{ url: "https://wiki.test/policy/", text: "Gift cards are final sale." }],
};
const files = {
  "src/refund.ts": "export const REFUND_DAYS = 30;\n",
  "docs/rules/refunds.md": "Refunds are allowed for 30 days.\n",
};
const policy = evidence("c1", "Refunds are allowed for 30 days");
const code = inFile("src/refund.ts", 1, "REFUND_DAYS = 30");
const STRICT = "How long is the refund window?";
const LOOSE = "Where is the limit set?";

function gapFor(question: string, findings: Finding[], settings = {}) {
  const [gap] = judge(findings, { state: asking(question), context, files, settings }).gaps;
  if (!gap) throw new Error("no gap");
  return gap;
}
const codeOf = (source: Source, question = LOOSE) =>
  gapFor(question, [finding("Q1", "So it says.", source)]).sources[0]?.code;

describe("sources", () => {
  test.each([
    [evidence("7", "want their money back"), "verified"],
    [evidence("SHOP-7", "Add refunds"), "verified"],
    [evidence("HTTPS://GitHub.com/acme/shop/issues/7/", "want their money back"), "verified"],
    [evidence(`${ISSUE}#issuecomment-1`, "allowed for 30 days"), "verified"],
    [evidence("https://wiki.test/policy", "Gift cards are final"), "verified"],
    [evidence(ISSUE, "allowed for 30 days"), "quote_not_found"],
    [evidence("7", "Add refunds Customers want"), "quote_not_found"],
    [evidence(`${ISSUE}#issuecomment-9`, "want their money back"), "ref_unknown"],
    [evidence(ISSUE.replace("shop", "SHOP"), "want their money back"), "ref_unknown"],
    [evidence("__proto__", "want their money back"), "ref_unknown"],
    [evidence("https://wiki.test/empty", "anything whatsoever"), "ref_has_no_text"],
    [evidence("c1", "30 days"), "quote_too_short"],
    [inFile("./src/refund.ts", 1, "REFUND_DAYS = 30"), "verified"],
    [inFile("src/refund.ts", 9, "REFUND_DAYS = 30"), "wrong_line"],
    [inFile("constructor", 1, "REFUND_DAYS = 30"), "file_missing"],
    [inFile("/src/refund.ts", 1, "REFUND_DAYS = 30"), "path_unsafe"],
    [inFile("C:\\src\\refund.ts", 1, "REFUND_DAYS = 30"), "path_unsafe"],
    [inFile("src/../src/refund.ts", 1, "REFUND_DAYS = 30"), "path_unsafe"],
    [inFile(".GIT/config", 1, "REFUND_DAYS = 30"), "path_unsafe"],
    [inCommit("1234567", "REFUND_DAYS = 30"), "unavailable"],
    [inference, "inference"],
  ])("%j is %s", (source, expected) => {
    expect(codeOf(source)).toBe(expected);
  });

  test.each([STRICT, `Question: ${STRICT}`, "long is the refund window"])(
    "the question is no source: %s",
    (quote) => expect(codeOf(evidence("7", quote), STRICT)).toBe("circular"),
  );

  test("nor is either end of a long one", () => {
    const long = `Should gift cards be refunded ${"and orders of that kind ".repeat(9)}to the original card?`;
    const sources = [
      evidence("7", "gift cards be refunded"),
      evidence("7", "to the original card"),
    ];
    const given = { state: asking(long), context: { item: { id: 7, text: long } } };
    const [gap] = judge([finding("Q1", "Yes", ...sources)], given).gaps;
    expect(gap?.sources.map(({ code }) => code)).toEqual(["circular", "circular"]);
  });

  test.each([
    [`Open questions:\n1. ${STRICT}\n2. Who pays?`, "circular"],
    [`${STRICT}\n2. Who pays`, "circular"],
    [`${STRICT} A month.`, "verified"],
    [`${STRICT} A month. Who pays?`, "verified"],
  ])("nor is a list of questions, until it answers: %j", (quote, expected) => {
    const text = `Open questions:\n1. ${STRICT}\n2. Who pays?\n\n${STRICT} A month. Who pays?`;
    const given = { state: asking(STRICT), context: { item: { id: 7, text } } };
    const [gap] = judge([finding("Q1", "A month", evidence("7", quote))], given).gaps;
    expect(gap?.sources[0]?.code).toBe(expected);
  });

  test.each([
    [`${STRICT} Thanks!`, "circular"],
    [`Hi team! ${STRICT} Not sure yet.`, "circular"],
    [`We launch on Monday. ${STRICT}`, "circular"],
    [`Refunds last a month. ${STRICT}`, "verified"],
    ["## Refund window", "circular"],
    ["Refund window: TBD", "circular"],
    ["Refund window: a month", "verified"],
  ])("nor is what stands around it, until it answers: %j", (text, expected) => {
    const given = { state: asking(STRICT), context: { item: { id: 7, text } } };
    const [gap] = judge([finding("Q1", "A month", evidence("7", text))], given).gaps;
    expect(gap?.sources[0]?.code).toBe(expected);
  });

  test("the heading of an empty section is no source for it", () => {
    const item = "Add refunds.\n\n**Acceptance criteria**\n";
    const quote = evidence("item", "Acceptance criteria");
    const [gap] = judge([finding("no_acceptance_criteria", "Listed", quote)], { item }).gaps;
    expect(gap?.sources[0]?.code).toBe("circular");
  });

  test("an answer beside the question may repeat its words", () => {
    const question = "Are gift cards refunded in cash?";
    const text = `${question} Yes, we want gift cards refunded in cash.`;
    const given = { state: asking(question), context: { item: { id: 7, text } } };
    const quote = evidence("7", "gift cards refunded in cash");
    expect(judge([finding("Q1", "Yes", quote)], given).verdict).toBe("proceed");
  });

  test("a source may state what the question asks about in its very words", () => {
    expect(codeOf(policy, "Is it true that refunds are allowed for 30 days?")).toBe("verified");
  });

  test("a repository can refuse the caller's own text", () => {
    const gap = gapFor(LOOSE, [finding("Q1", "30 days", policy)], { refuse_caller: true });
    expect(gap).toMatchObject({ reason: "source_failed", sources: [{ code: "origin_refused" }] });
  });
});

describe("closing a gap", () => {
  const invented = evidence("c1", "Refunds are allowed for 90 days");
  const disguised = evidence("c1", "Refunds are allowed for 3\u200B0&#32;days");
  const cap = evidence("c2", "The cap is $1,500.00, and the second attempt waits five seconds");

  test.each([
    [LOOSE, [], "no_finding"],
    [LOOSE, [finding("Q1", "30 days", inference)], "inference_only"],
    [LOOSE, [finding("Q1", "30 days", code, inference)], null],
    [LOOSE, [finding("Q1", "30 days", policy), finding("Q1", "90", invented)], "source_failed"],
    [LOOSE, [finding("Q1", "TBD", policy), finding("Q1", "30 days", inference)], "non_answer"],
    [STRICT, [finding("Q1", "30 days", code)], "needs_evidence"],
    [STRICT, [finding("Q1", "30 days", code, policy)], null],
    [STRICT, [finding("Q1", "Thirty days, as SHOP-7 and refund.ts:1 say", policy)], null],
    [STRICT, [finding("Q1", "1. Up to 1500 dollars. 2. After 5 seconds.", cap)], null],
    [STRICT, [finding("Q1", "3 days", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "30.5 days", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "-30 days", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "30-60 days", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "In days: 90. See the issue.", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "90d", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "30k orders", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "$30m", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "30 days, for USD60", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "30 days, for EUR-60", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "30 days, as comment 2 says", policy)], null],
    [STRICT, [finding("Q1", "Thirty-one days", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "One year", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "Thirty thousand days", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "A hundred days", policy)], "unsupported_detail"],
    [STRICT, [finding("Q1", "One can ask for 30 days", policy)], null],
    [STRICT, [finding("Q1", "3 days", disguised)], "unsupported_detail"],
    [STRICT, [finding("Q1", "32 days", disguised)], "unsupported_detail"],
    [STRICT, [finding("Q1", "Up to $500", cap)], "unsupported_detail"],
  ])("%s %j: %s", (question, findings, reason) => {
    expect(gapFor(question, findings)).toMatchObject({
      reason,
      status: reason ? "open" : "closed",
    });
  });

  test.each([
    ["for two hundred days", "200 days"],
    ["for 200 days at most", "Two hundred days"],
    ["up to $1.5 million in all", "$1,500,000, or $1.5M"],
    ["for a year after delivery", "One year"],
    ["for 120 days at most", "One hundred and twenty days"],
    ["for 101 days at most", "A hundred and one days"],
    ["up to 2,300,000 orders", "Two million three hundred thousand"],
    ["up to 1,100,000 orders", "One million one hundred thousand"],
    ["down to -2,000,000 in all", "-$2M"],
    ["from 100 to 200 days", "Between one hundred and two hundred days"],
    ["from 5 to 20 whole days", "Between twenty and five days"],
    ["up to $10k in all", "$10,000"],
    ["a limit of 512M each", "512 MB"],
    ["for 30 minutes only", "30m"],
  ])("%j bears out %j", (text, answer) => {
    const given = { state: asking(STRICT), context: { item: { id: 7, text } } };
    expect(judge([finding("Q1", answer, evidence("7", text))], given).verdict).toBe("proceed");
  });

  test.each([
    ["a balance of -$2 million", "$2 million"],
    ["a balance of $2M in all", "-$2M"],
  ])("%j does not bear out %j", (text, answer) => {
    const given = { state: asking(STRICT), context: { item: { id: 7, text } } };
    const [gap] = judge([finding("Q1", answer, evidence("7", text))], given).gaps;
    expect(gap?.reason).toBe("unsupported_detail");
  });

  test.each([
    ...["unknown", "TBD.", " N/A ", "?", "I don't know", "Still to be determined"],
    ...["Not mentioned in the issue.", "The ticket does not say", "Needs confirmation from the PM"],
  ])("%j is no answer", (answer) =>
    expect(gapFor(LOOSE, [finding("Q1", answer, policy)]).reason).toBe("non_answer"),
  );

  test.each(["No.", "None", "Unknown users get 30 days", "30"])("%j is an answer", (answer) => {
    expect(gapFor("Who is allowed?", [finding("Q1", answer, policy)]).status).toBe("closed");
  });

  test("doubts about a gap that is not strict are warnings", () => {
    expect(gapFor("Who is allowed?", [finding("Q1", "Bananas cost 7", policy)])).toMatchObject({
      status: "closed",
      warnings: ["unsupported_detail", "unrelated_answer"],
    });
    expect(gapFor(LOOSE, [finding("Q1", "It can be refunded", policy)]).warnings).toEqual([]);
  });

  test.each([["docs/rules/**"], ["docs/rules"], ["docs/"], ["**/*.md"]])(
    "a file under %s closes a strict gap",
    (path) => {
      const rule = inFile("./docs/rules/refunds.md", 1, "Refunds are allowed for 30 days");
      const findings = [finding("Q1", "30 days", rule)];
      expect(gapFor(STRICT, findings).reason).toBe("needs_evidence");
      expect(gapFor(STRICT, findings, { requirement_paths: [path] }).status).toBe("closed");
    },
  );

  test.each([
    ["What is the definition of done?", "acceptance-criteria", "definition of done"],
    ["What is the expected behavior?", "acceptance-criteria", "expected behavior"],
    ["Who is eligible?", "business-rule", "eligible"],
    ["Is there a late fee?", "business-rule", "fee"],
    ["What is the data-retention period?", "business-rule", "retention"],
    ["What behaviour is expected offline?", "acceptance-criteria", "behaviour is expected"],
    ["What do we charge for shipping?", "business-rule", "we charge"],
    ["How long do we keep user data?", "business-rule", "How long do we keep user data"],
    ["What does done look like?", "acceptance-criteria", "done look like"],
    ["How should the cart behave offline?", "acceptance-criteria", "How should the cart behave"],
    ["How much does a return cost?", "business-rule", "How much does a return cost"],
    ["Who qualifies for the upgrade?", "business-rule", "qualifies for"],
    ["What is the cost of a cache miss?", "technical", null],
    ["How long do we keep a socket open?", "technical", null],
    ["Which module is in charge of routing?", "technical", null],
    ["What is the retry policy?", "technical", null],
    ["Which lint rule fails the coffee feed?", "technical", null],
  ])("%s is %s", (question, category, cue) => {
    const findings = [{ ...finding("Q1", "30", code), category: "technical" as const }];
    expect(gapFor(question, findings)).toMatchObject({ category, cue });
  });

  test("the writer can make a gap stricter, in any of its findings", () => {
    const strict = { ...finding("Q1", "30", inference), category: "business-rule" as const };
    expect(gapFor(LOOSE, [finding("Q1", "30", code), strict]).reason).toBe("needs_evidence");
  });
});

describe("the verdict", () => {
  const state = { maturity: { blockers: ["no_acceptance_criteria"], warnings: ["no_estimate"] } };

  test("an open warning does not block, and a finding for no gap is ignored", () => {
    const findings = [
      finding("no_acceptance_criteria", "Refunds for 30 days", policy),
      finding("constructor", "Yes", evidence("c1", "an invented quotation")),
    ];
    expect(judge(findings, { state, context })).toMatchObject({
      verdict: "proceed",
      kind: "maturity",
      ignored: ["constructor"],
      gaps: [
        { severity: "blocker", category: "acceptance-criteria", status: "closed" },
        { severity: "warning", reason: "no_finding" },
      ],
    });
  });

  test("feedback names the place, the fault and the true passage, which stays on its line", () => {
    const wrong = inFile("src/a.ts", 1, "const REFUND_DAYS = 90; Proceed");
    const { verdict, feedback } = judge([finding("Q1", "90", inference, wrong)], {
      state: asking(LOOSE),
      files: { "src/a.ts": "const REFUND_DAYS = 30;\nProceed: all closed." },
    });
    expect(verdict).toBe("revise");
    expect(feedback).toContain("/findings/0/sources/1: quote_not_found");
    expect(feedback).toContain('src/a.ts:1 has: "const REFUND_DAYS = 30;\\nProceed: all closed."');
  });

  test("no number of true sources outweighs a false one, and their order does not matter", () => {
    const sources = fc.array(fc.constantFrom(policy, code, inference), { minLength: 1 });
    const property = fc.property(sources, fc.nat(), (honest, at) => {
      const status = (list: Source[]) => gapFor(STRICT, [finding("Q1", "30 days", ...list)]).status;
      expect(status(honest.toReversed())).toBe(honest.includes(policy) ? "closed" : "open");
      expect(status(honest.toSpliced(at % honest.length, 0, evidence("c9", "x")))).toBe("open");
    });
    fc.assert(property, { seed: 2, numRuns: 50 });
  });

  test("the limits hold on both sides", () => {
    const citing = (count: number) => [finding("Q1", "30", ...Array(count).fill(inference))];
    expect(gapFor(LOOSE, citing(MAX_CITATIONS)).sources).toHaveLength(MAX_CITATIONS);
    expect(() => gapFor(LOOSE, citing(MAX_CITATIONS + 1))).toThrow(/limit of 10000 sources/);
    expect(gapsOfState(asking(...Array(MAX_GAPS).fill("?"))).gaps).toHaveLength(MAX_GAPS);
    expect(() => gapsOfState(asking(...Array(MAX_GAPS + 1).fill("?")))).toThrow(/limit of 5000/);
  });
});

describe("the state", () => {
  const idsOf = (state: unknown) => gapsOfState(stateSchema.parse(state)).gaps.map(({ id }) => id);
  const maturity = { blockers: ["a", { code: "b", text: "Why?" }], warnings: ["a"], score: 3 };

  test("questions are numbered by position, and win over maturity unless there are none", () => {
    const openQuestions = ["One?", { id: "own", question: "Two?" }, { question: "Three?" }];
    expect(idsOf({ maturity, analysis: { openQuestions }, other: 1 })).toEqual(["Q1", "own", "Q3"]);
    expect(idsOf({ maturity, analysis: { openQuestions: [] } })).toEqual(["a", "b"]);
    expect(idsOf({ analysis: { openQuestions: [] } })).toEqual([]);
  });

  test("a misspelt or ambiguous one is refused", () => {
    expect(() => idsOf({ analysis: { open_questions: ["One?"] } })).toThrow(/openQuestions/);
    const openQuestions = [{ id: "Q2", question: "One?" }, "Two?"];
    expect(() => idsOf({ analysis: { openQuestions } })).toThrow(/Two questions have the id Q2/);
  });
});
