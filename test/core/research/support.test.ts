import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { asking, evidence, finding, inFile, judge } from "./support.ts";

function gapFor(
  text: string,
  answer: string,
  { quote = text, question = "What is the rule?" } = {},
) {
  const given = { state: asking(question), context: { item: { id: 7, text } } };
  const [gap] = judge([finding("Q1", answer, evidence("7", quote))], given).gaps;
  return gap ?? expect.fail("There is no gap.");
}

describe("with no judge", () => {
  test.each([
    ["Refunds are allowed for 30 days.", "Refunds are allowed for 30 months."],
    ["Refunds are allowed for 30 days.", "for 30 months"],
    ["Die Frist beträgt 30 Tage.", "Die Frist beträgt 30 Monate."],
    ["The fee is 5 EUR for each order.", "The fee is $5."],
    [
      "Gift cards are never refunded to a bank account.",
      "Gift cards are refunded to a bank account.",
    ],
    ["Gift cards are refunded to a bank account.", "Gift cards aren't refunded to a bank account."],
    ["The office dog is called Biscuit.", "Refunds need a manager's signature."],
  ])("%j leaves %j open, and the hint gives the sentence", (text, answer) => {
    expect(gapFor(text, answer)).toMatchObject({
      status: "open",
      reason: "unsupported_answer",
      hint: expect.stringContaining(text),
    });
  });

  test("an answer that nobody knows is none", () => {
    expect(gapFor("The office dog is called Biscuit.", "Nobody knows").status).toBe("open");
  });

  test.each([
    ["Refunds are allowed for 30 days.", "Customers get a month, 30 days, to ask for their money."],
    ["Gift cards are never refunded to a bank account.", "No bank refunds for gift cards."],
    ["Refunds are not allowed after 30 days.", "Refunds are allowed for 30 days."],
    ["Erstattungen sind nur mit Beleg möglich.", "A refund needs a receipt."],
    ["退款必须在三十天内申请，逾期不予受理。", "Refunds must be asked for within thirty days."],
  ])("%j closes with the paraphrase %j, as the agent's wording", (text, answer) => {
    expect(gapFor(text, answer)).toMatchObject({ status: "closed", support: "unchecked" });
  });

  test.each([
    [
      "We considered a flat fee of 5 EUR, but rejected it.",
      "a flat fee of 5 EUR",
      "The fee is 5 EUR.",
    ],
    ["Only managers may waive the fee.", "may waive the fee", "Any clerk may waive the fee."],
    ["It is prohibited to store card numbers.", "store card numbers", "Card numbers are stored."],
  ])("%j is the answer of record, whatever is made of %j", (sentence, quote, answer) => {
    const gap = gapFor(`We met on Monday. ${sentence} Lunch followed.`, answer, { quote });
    expect(gap).toMatchObject({ sentences: [sentence], support: "unchecked" });
  });

  test("the source's own sentence is quoted, and a part of it is not", () => {
    const text = "We considered a flat fee of 5 EUR, but rejected it.";
    const quote = "a flat fee of 5 EUR";
    expect(gapFor(text, text.toLowerCase(), { quote }).support).toBe("quoted");
    expect(gapFor(text, quote, { quote }).support).toBe("unchecked");
  });

  test("a quote of code is widened to its statement", () => {
    const statement = "const canRefund =\n  isWithinWindow(order) &&\n  order.paidWith === CARD;";
    const files = { "a.ts": `const other = 1;\n${statement}\nrun();\n` };
    const source = inFile("a.ts", 3, "isWithinWindow(order)");
    const given = { state: asking("When is an order within the window?"), files };
    const [gap] = judge([finding("Q1", "Within the window", source)], given).gaps;
    expect(gap?.sentences).toEqual([statement.replaceAll("  ", "")]);
  });

  test("answering with the sentences that a verdict gives always closes the gap", () => {
    const word = fc.constantFrom(
      "refunds",
      "never",
      "are",
      "30",
      "days",
      "cards,",
      "paid.",
      "Then",
    );
    const words = fc.array(word, { minLength: 4, maxLength: 12 }).map((all) => all.join(" "));
    const property = fc.property(words, words, (before, quote) => {
      const text = `${before}. ${quote}`;
      const { sentences, reason } = gapFor(text, "Some refunds", { quote });
      fc.pre(reason !== "source_failed");
      expect(gapFor(text, sentences.join(" "), { quote })).toMatchObject({
        status: "closed",
        support: "quoted",
      });
    });
    fc.assert(property, { seed: 19, numRuns: 200 });
  });
});
