import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { matchQuote } from "../../../../src/core/research/match/quote.ts";
import { fileText, trackerText } from "../../../../src/core/research/match/source-text.ts";
import { TextIndex } from "../../../../src/core/research/match/text-index.ts";

const inFile = (text: string, quote: string, line?: number) =>
  matchQuote(fileText(text), quote, { line });
const inTracker = (text: string, quote: string) => matchQuote(trackerText(text), quote);

describe("an honest quote verifies", () => {
  test.each([
    ["re-wrapped", "Refunds are\n   allowed for 30 days.", "Refunds are allowed\tfor 30 days"],
    ["CRLF and a BOM", "\uFEFFRefunds are\r\nallowed here\r\n", "Refunds are allowed here"],
    ["curly quotes", `It's the "default" plan - always`, "It’s the “default” plan — always"],
    ["NFD", "Le cafe\u0301 est remboursé", "Le café est remboursé"],
    ["zero width", "Refunds\u200B are al\u00ADlowed\u00A0here", "Refunds are allowed here"],
    ["after an em dash", "One rule—refunds take 30 days", "refunds take 30 days"],
    ["after a double hyphen", "One rule--refunds take 30 days", "refunds take 30 days"],
    ["a bullet", "- 30 days after purchase", "30 days after purchase"],
    ["before a full stop", "The limit is set to 30. Next", "The limit is set to 30"],
    ["before a possessive", "It goes to the customer's bank", "It goes to the customer"],
    ["inside a tag", "<td>30 days from purchase</td>", "30 days from purchase"],
    ["a macro's arguments", 'println!("ready to serve")', '"ready to serve"'],
    ["after a type parameter", "impl<s> Layer for Timeout {", "Layer for Timeout"],
    ["a double negation", "const ok = !!user.isVerified;", "user.isVerified"],
    ["with its negation", "Refunds are not allowed here", "are not allowed here"],
    ["after a sentence's end", "Is it cached? No. Results are stored", "Results are stored"],
    ["after a clause's end", "If not, the default is used", "the default is used"],
    ["after not only", "It not only caches the results", "caches the results"],
    ["after a word ending in no", "The casino accepts all cards", "accepts all cards"],
    ["after a value", "cache: no\ntimeout: 30 seconds", "timeout: 30 seconds"],
    ["after a flag", "PermitRootLogin no\nMaxSessions 10", "MaxSessions 10"],
    ["after a type", "type A = B ? C : never\nexport type D = E", "export type D = E"],
    ["after a cast", "f(x) as never\nconst limit = 30", "const limit = 30"],
    ["code below a comment", "// valid or not\nconst limit = 30;", "const limit = 30;"],
    ["a new paragraph", "Do it or do not\n\nrefunds take a week", "refunds take a week"],
    ["a new bullet", "- paid or not\n- refunds take a week", "refunds take a week"],
    ["a // comment", "// Tokens expire after\n// one hour.", "expire after one hour"],
    ["a # comment", "  # Tokens expire after\n  # one hour.", "# Tokens expire after one hour."],
    ["a block comment", "/**\n * Tokens expire after\n * one hour.\n */", "expire after one hour"],
    [
      "a block with a bare line",
      "/* A\n b\n * Tokens expire\n * after a day */",
      "expire after a day",
    ],
    ["a trailing comment", "f(); // Tokens expire after\n // one hour", "expire after one hour"],
    ["a block quote", "> Tokens expire after\n> one hour.", "expire after one hour"],
    ["markers kept", "// Tokens expire after\n// one hour.", "expire after // one hour"],
    [
      "markers moved",
      "/*\n * Tokens expire after\n * one hour\n */",
      "* Tokens expire\n* after one",
    ],
    ["a short whole line", "first\n  retries: 3\nlast", "retries: 3"],
    ["Chinese", "我们的退款期限为购买后三十天之内有效。", "退款期限为购买后三十天之内"],
    [
      "wrapped Japanese",
      "返金は購入から三十日\n以内に受け付けます。",
      "購入から三十日以内に受け付けます",
    ],
    ["a literal ellipsis", "call(first, ...others)", "first, ...others"],
  ])("%s", (_, text, quote) => {
    expect(inFile(text, quote).code).toBe("verified");
  });

  test.each([
    ["The window is **30 days** from purchase", "window is 30 days from"],
    ["The window is **30 days** from purchase", "window is **30 days** from"],
    ["The window is **30 days** from purchase", "30 days** from purchase"],
    ["The window is 30 days from purchase", "window is _30 days_ from"],
    ["_Refunds take 30 days_", "Refunds take 30 days"],
    ["Terms &amp; conditions don&#39;t&nbsp;apply", "Terms & conditions don't apply"],
    ["Terms & conditions apply", "Terms &amp; conditions apply"],
    ["Set `max_retries` as the guide says", "Set max_retries as the guide says"],
    ["```py\nimport a\n\napp = Flask(__name__)\n```", "Flask(__name__)"],
    ["Edit `__init__.py` to export it", "Edit __init__.py to export it"],
    ["The area is 2*3*4 square metres", "area is 2*3*4 square"],
    ["It takes ~~30 days~~ 14 days to arrive", "14 days to arrive"],
    ["It takes <del>30</del> 14 days to arrive", "14 days to arrive"],
  ])("in a tracker: %s / %s", (text, quote) => {
    expect(inTracker(text, quote).code).toBe("verified");
  });
});

describe("a piece of a token is not found", () => {
  test.each([
    ["Refunds within 130 days of purchase", "30 days of purchase"],
    ["Refunds are allowed for 300", "are allowed for 30"],
    ["The service is unavailable on Sundays", "available on Sundays"],
    ["The service is un-\navailable on Sundays", "available on Sundays"],
    ["It is **un**available on **Sundays**", "available on **Sundays"],
    ["Gifts are non-**refundable** after a week", "refundable** after a week"],
    ["Store it at -18 degrees or colder", "18 degrees or colder"],
    ["Store it at −18 degrees or colder", "18 degrees or colder"],
    ["The balance is -$30 at month's end", "$30 at month's end"],
    ["The balance is -$30 at month's end", "30 at month's end"],
    ["It takes 10-30 days to arrive", "30 days to arrive"],
    ["It takes 10–30 days to arrive", "It takes 10"],
    ["The fee is 1.5 percent of the order", "5 percent of the order"],
    ["The fee is .5 percent of the order", "5 percent of the order"],
    ["The fee per order is 1.5 percent", "The fee per order is 1"],
    ["The fee per order is 1.5 percent", "The fee per order is 1."],
    ["The limit is 1,500 orders per day", "500 orders per day"],
    ["The daily limit is 10 000 orders", "The daily limit is 10"],
    ["The fee per order is 30%", "The fee per order is 30"],
    ["Orders of <30 items ship free", "30 items ship free"],
    ["if (status === 200 && retry) {", "== 200 && retry) {"],
    ["We don't store passwords in logs", "t store passwords in logs"],
    ["if (attempts >= maxAttempts) {", "= maxAttempts) {"],
    ["if (attemptsMade <= max) {", "if (attemptsMade <"],
    ["return -offsetInBytes * 2;", "offsetInBytes * 2;"],
    ["All of these orders are tax-free", "these orders are tax"],
    ["Guests of the site can't order", "Guests of the site can"],
    ["Guests of the site cannot order", "Guests of the site can"],
    ["const is_not_refundable_order = 1", "refundable_order = 1"],
    ["退款期限为一百三十天之内都可以申请办理", "三十天之内都可以申请办理"],
  ])("%s / %s", (text, quote) => {
    expect(inFile(text, quote).code).toMatch(/^quote_(not_found|too_short)$/);
    expect(inTracker(text, quote).code).toMatch(/^quote_(not_found|too_short)$/);
  });
});

describe("a changed quote is not found", () => {
  test.each([
    ["Refunds are allowed for 30 days", "refunds are allowed for 30 days"],
    ["Refunds are allowed for 30 days", "Refunds are allowed for 60 days"],
    ["Refunds are not allowed for gifts", "Refunds are ... allowed for gifts"],
    ["if (attempts <= maxAttempts)", "if (attempts < maxAttempts)"],
    ["total = unitPrice\n  * quantity;", "total = unitPrice quantity;"],
    ["/* a */ total = unitPrice\n  * quantity;", "total = unitPrice quantity;"],
    ["total = unitPrice quantity;", "total = unitPrice\n * quantity;"],
    ["enabled = true;\n// debug = true;", "enabled = true; debug = true;"],
    ["#include <a.h>\n#include <b.h>", "<a.h> include <b.h>"],
    ["git push \\\n--force \\\n--quiet", "--force \\ quiet"],
  ])("%j / %j", (text, quote) => {
    expect(inFile(text, quote).code).toBe("quote_not_found");
  });

  test.each([
    ["The area is 2*3*4 square metres", "area is 234 square"],
    ["The service is **un**available on Sundays", "available on Sundays"],
    ["Keep it at &minus;18 degrees or colder", "18 degrees or colder"],
    ["The window is 30 days", "[The window is 30 days](or-90)"],
    ["The window is ~~30 days~~ 14 days", "The window is 30 days"],
  ])("in a tracker: %s / %s", (text, quote) => {
    expect(inTracker(text, quote).code).toBe("quote_not_found");
  });
});

describe("a quote that leaves out its negation is refused", () => {
  test.each([
    ["Do not store passwords in logs", "store passwords in logs"],
    ["We NEVER store passwords in logs", "store passwords in logs"],
    ["There is no limit on the uploads", "limit on the uploads"],
    ["We don’t store passwords in logs", "store passwords in logs"],
    ["if (status !== 200 && retry) {", "== 200 && retry) {"],
    ["Guests cannot delete their orders", "delete their orders"],
    ["It must not be stored in the logs", "stored in the logs"],
    ["It is no longer supported on Linux", "supported on Linux"],
    ["We do not currently ship to Canada", "ship to Canada"],
    ["You are not allowed to share your password", "share your password"],
    ["if ! command -v git; then", "command -v git; then"],
    ["It works without asking the user", "asking the user"],
    ["Gifts are non-refundable after a week", "refundable after a week"],
    ["We do **not** store passwords here", "store passwords here"],
    ["We do not **store passwords** here", "**store passwords** here"],
    ["We do <b>not</b> store passwords here", "store passwords here"],
    ["We <EM>never</EM> store passwords here", "</EM> store passwords here"],
    ["We do not <code>store(password)</code>", "<code>store(password)</code>"],
    ["We do not&nbsp;store passwords here", "store passwords here"],
    ["We do not\nstore passwords in logs", "store passwords in logs"],
    ["There is no\nlimit on the uploads", "limit on the uploads"],
    ["The token is never\nwritten to the log", "written to the log"],
    ["// We do not\n// store passwords in logs", "store passwords in logs"],
    ["# We do not\n# store passwords in logs", "# store passwords in logs"],
    ["/* We never\n * store passwords\n * in logs */", "store passwords * in logs"],
    ["You must not:\n- share your password", "share your password"],
    ["if (!user.isAdministrator) {", "user.isAdministrator"],
    ["if (!(isOwner && isActive)) {", "isOwner && isActive"],
    ["if (!user.profile.isAdministrator) {", "profile.isAdministrator"],
    ["if (!currentUser().isAdministrator) {", "isAdministrator"],
    ["if (!(await canRefund(order))) {", "canRefund(order)"],
    ["Guests cant delete their orders", "delete their orders"],
    ["We are not going to ship to Canada", "ship to Canada"],
    ["It is <del>refunded within 30 days</del>", "refunded within 30 days"],
    ["if not request.user.is_superuser:", "user.is_superuser"],
    ["if not (is_owner and is_active):", "is_owner and is_active"],
    ["expect(x).not.toBeGreaterThan(1)", "toBeGreaterThan(1)"],
    ["Passwörter werden nicht dauerhaft gespeichert", "dauerhaft gespeichert"],
    ["礼品卡订单不支持在购买之后申请全额退款", "支持在购买之后申请全额退款"],
    ["ギフトカードの注文は購入後に返金できません", "カードの注文は購入後に返金でき"],
    ["~~Refunds take 30 days at most~~ See below", "Refunds take 30 days"],
    ["Now: ~~all refunds take 30 days~~", "refunds take 30 days"],
  ])("%j / %j", (text, quote) => {
    expect(inFile(text, quote).code).toBe("negation_clipped");
    expect(inTracker(text, quote).code).toBe("negation_clipped");
  });

  test("through an entity", () => {
    const { code } = inTracker(
      "We don&#39;t&nbsp;store **all** passwords",
      "store **all** passwords",
    );
    expect(code).toBe("negation_clipped");
  });

  test("and the excerpt shows the negation", () => {
    expect(inFile("intro\nWe do not\nstore passwords here", "store passwords here")).toMatchObject({
      line: 3,
      excerpt: "We do not\nstore passwords here",
    });
  });

  test("unless the source also says it plainly", () => {
    const text = `Guests never delete their orders.${"\n".repeat(20)}Admins delete their orders.`;
    expect(inFile(text, "delete their orders").code).toBe("verified");
    expect(inFile(text, "delete their orders", 21).code).toBe("verified");
    expect(inFile(text, "delete their orders", 1).code).toBe("negation_clipped");
  });
});

describe("lines", () => {
  const text = `${"\n".repeat(9)}const limit = 30;\n${"other();\n".repeat(30)}const limit = 30;`;

  test.each([
    [7, "verified", 10],
    [13, "verified", 10],
    [6, "wrong_line", 10],
    [14, "wrong_line", 10],
    [39, "verified", 41],
    [1e20, "wrong_line", expect.any(Number)],
    [900, "wrong_line", 41],
  ])("cited at %d", (cited, code, line) => {
    expect(inFile(text, "const limit = 30;", cited)).toMatchObject({ code, line });
  });

  test("a line repeated thousands of times is found where it is cited", () => {
    const result = inFile("await next(request);\n".repeat(5000), "await next(request);", 4000);
    expect(result).toMatchObject({ code: "verified", line: 4000 });
  });
});

test.each([
  ["abcdef ghijkl", "verified"],
  ["abcdef ghijk", "quote_too_short"],
  ["   ", "quote_too_short"],
  ["\u200B".repeat(20), "quote_too_short"],
])("a quote needs twelve characters: %j", (quote, code) => {
  expect(inFile("x abcdef ghijkl x abcdef ghijk x", quote).code).toBe(code);
});

test("a failure gives the nearest passage, which itself verifies", () => {
  const text = `${"Nothing to see on this line.\n".repeat(50)}Refunds are allowed for 30 days.\nEnd.`;
  const { code, line, excerpt = "" } = inFile(text, "REFUNDS are allowed for 60 days", 2);
  expect([code, line, excerpt]).toEqual([
    "quote_not_found",
    51,
    "Refunds are allowed for 30 days.",
  ]);
  expect(inFile(text, excerpt, line).code).toBe("verified");
});

test.each([
  ["blank lines", `${"\n".repeat(40_000)}the very last line`, "the very last line", "verified"],
  ["one long word", "a".repeat(2 ** 21), `${"a".repeat(5000)}b`, "quote_not_found"],
  ["one long line", "a ".repeat(2 ** 20), "a ".repeat(5000), "verified"],
  ["open brackets", "[*a ".repeat(15_000), "nothing like it at all", "quote_not_found"],
])("hostile text is answered: %s", (_, text, quote, code) => {
  expect(inFile(text, quote).code).toBe(code);
  expect(inTracker(text, quote).code).toBe(code);
});

describe("properties", () => {
  const options = { seed: 5, numRuns: 300 };

  test("the index finds exactly what a naive search does", () => {
    const text = fc.string({
      unit: fc.constantFrom("a", "b", "A", "abcdefgh"),
      maxLength: 200,
      size: "max",
    });
    const property = fc.property(
      text,
      fc.nat(200),
      fc.integer({ min: 1, max: 40 }),
      (hay, at, length) => {
        const needle = hay.slice(at, at + length) || "b";
        const naive = [...hay].flatMap((_, start) =>
          hay.startsWith(needle, start) ? [start] : [],
        );
        expect(new TextIndex(hay).find(needle)).toEqual(naive);
      },
    );
    fc.assert(property, options);
  });

  const word = fc.stringMatching(/^[b-df-hj-mp-tv-x]{6,9}$/);
  const spaces = fc.constantFrom(" ", "  ", "\n", "\r\n\t", "\u00A0");
  const words = fc.uniqueArray(fc.tuple(word, spaces, spaces), {
    minLength: 4,
    selector: ([w]) => w,
  });

  test("any run of words verifies however it is spaced, and none with a letter changed", () => {
    const property = fc.property(words, fc.nat(), (parts, pick) => {
      const text = parts.map(([w, space]) => w + space).join("");
      const quote = parts
        .slice(pick % (parts.length - 2))
        .map(([w, , space]) => w + space)
        .join("");
      expect(inFile(text, quote).code).toBe("verified");
      expect(inFile(text, quote.slice(1)).code).toBe("quote_not_found");
      expect(inTracker(text, quote.replace(/(?<=^...)./, "z")).code).toBe("quote_not_found");
    });
    fc.assert(property, options);
  });

  test("any text and quote get an answer that can be sent as JSON", () => {
    const text = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.string({ unit: fc.constantFrom(..."*_`[]&#/-\n a1") }),
    );
    const property = fc.property(text, text, (source, quote) => {
      for (const { excerpt = "" } of [inFile(source, quote, 2), inTracker(source + quote, quote)]) {
        expect(excerpt.isWellFormed()).toBe(true);
      }
    });
    fc.assert(property, options);
  });
});
