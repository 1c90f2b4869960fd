import { describe, expect, test } from "vitest";
import { issueNumber } from "../../../src/core/research/items/github.ts";
import { sourcesOf } from "../../../src/core/research/task-sources.ts";

const gapsOf = (item: unknown) => sourcesOf({ item }, "caller").gaps.map(({ id }) => id);
const bug = (body: string | null) => ({ title: "Crash", body, labels: [{ name: "type: bug" }] });
const [EMPTY, REPRO, CRITERIA] = ["description_empty", "no_repro_steps", "no_acceptance_criteria"];

test.each([
  [bug(null), [EMPTY, REPRO, CRITERIA]],
  [bug("<!-- Describe it -->\n### Steps to reproduce\n\n_No response_"), [EMPTY, REPRO, CRITERIA]],
  [bug("It crashes. I have no steps to reproduce or acceptance criteria."), [REPRO, CRITERIA]],
  [bug("It crashes.\n## To Reproduce\n1.\n2.\n## Expected behavior\nTBD"), [REPRO, CRITERIA]],
  [bug("**Steps to reproduce:** open the cart\r\n**Expected result**\r\nIt opens."), []],
  [bug("Steps to reproduce:\n\nExpected:\n\nActual: it crashes"), [REPRO, CRITERIA]],
  [bug("It crashes.\nSteps: none\n## Acceptance criteria\n_None yet._"), [REPRO, CRITERIA]],
  ["Add refunds.\nAcceptance criteria: none of the orders is lost", []],
  ["Add refunds.\n## Acceptance criteria\n### By card\n- Money goes back", []],
  ["Add refunds.\n## Acceptance criteria\n### By card\n## Notes\nSoon", [CRITERIA]],
  [bug("It crashes:\n1. Open the cart\n2. Pay"), [CRITERIA]],
  [{ title: "Refunds", body: "Add them.", labels: ["debugging"] }, [CRITERIA]],
  [{ title: "[Bug] Crash", body: "It crashes." }, [REPRO, CRITERIA]],
  ["Add refunds.\n\nACCEPTANCE CRITERIA\n- Money goes back", []],
  ["Add refunds.\rAcceptance\u00A0criteria:\rMoney goes back", []],
  ["Add refunds.\nh3. Definition of Done\n* Money goes back", []],
  ["Given an order\nWhen it is returned\nThen money goes back", []],
  [
    bug("### 👟 2. Steps to reproduce (required)\nPay\n### What did you expect to happen?\nA bill"),
    [],
  ],
  ["Add refunds.\n## ✅ Acceptance criteria\n**By card**\n- Money goes back", []],
  ["Add refunds.\nAcceptance criteria: TBD\nSupport asked for this.", [CRITERIA]],
  [
    bug(
      "**Describe the bug**\nA clear and concise description of what the bug is.\n**To Reproduce**\n1. Go to '...'\n2. Click on '....'\n3. See error\n**Expected behavior**\nA clear and concise description of what you expected to happen.",
    ),
    [EMPTY, REPRO, CRITERIA],
  ],
  ["", [EMPTY, CRITERIA]],
])("the gaps of %j", (item, gaps) => {
  expect(gapsOf(item)).toEqual(gaps);
});

test("an issue saved by the gh command keeps its comments", () => {
  const url = "https://github.com/acme/shop/issues/7";
  const comment = { id: "IC_1", url: `${url}#issuecomment-1`, author: { login: "octocat" } };
  const item = {
    number: 7,
    url,
    title: "Refunds",
    body: "",
    comments: [{ ...comment, body: "Yes" }],
  };
  expect(sourcesOf({ item }, "trusted").entries).toEqual([
    { kind: "item", origin: "trusted", id: "7", key: "#7", url, title: "Refunds" },
    { kind: "comment", origin: "trusted", ...comment, author: "octocat", text: "Yes" },
  ]);
});

test("a Jira issue's rich text, custom fields, comments and links are read", () => {
  const node = (type: string, ...content: object[]) => ({ type, content });
  const words = (text: string, mark = "em") => ({ type: "text", text, marks: [{ type: mark }] });
  const paragraph = (text: string) => node("paragraph", words(text));
  const description = node(
    "doc",
    node("paragraph", words("It takes "), words("14", "strike"), words("30 da"), words("ys")),
    node("heading", words("Steps to reproduce")),
    node("orderedList", node("listItem", paragraph("Open")), node("listItem", paragraph("Pay"))),
    node(
      "paragraph",
      { type: "mention", attrs: { text: "@support" } },
      { type: "hardBreak" },
      words("asked"),
    ),
  );
  const item = {
    key: "SHOP-7",
    self: "https://acme.test/rest/api/3/issue/10",
    names: { customfield_1: "Acceptance Criteria" },
    fields: {
      summary: "Refunds",
      issuetype: { name: "Bug" },
      description,
      customfield_1: "Money goes back.",
      comment: { comments: [{ id: "5", body: node("doc", paragraph("Agreed.")) }] },
      issuelinks: [{ outwardIssue: { key: "SHOP-2", fields: { summary: "Payments" } } }],
    },
  };
  expect(sourcesOf({ item }, "caller")).toMatchObject({
    gaps: [],
    entries: [
      {
        key: "SHOP-7",
        url: "https://acme.test/browse/SHOP-7",
        text: "It takes ~~14~~ 30 days\n\n## Steps to reproduce\n\n1. Open\n2. Pay\n\n@support\nasked\n\n## Acceptance Criteria\n\nMoney goes back.",
      },
      { id: "5", url: "https://acme.test/browse/SHOP-7?focusedCommentId=5", text: "Agreed." },
      { kind: "related", key: "SHOP-2", title: "Payments" },
    ],
  });
});

test.each([[{ message: "Not Found" }], [[bug("one"), bug("two")]], [null]])(
  "%j is no item",
  (item) => expect(() => gapsOf(item)).toThrow(/neither one GitHub issue/),
);

describe("an issue's URL", () => {
  const forge = { apiUrl: "https://git.acme.test/api/v3", repository: "acme/shop" };

  test.each([
    "https://git.acme.test/Acme/Shop/issues/7/",
    "https://github.com/acme/shop/issues/7#top",
  ])("%s gives its number", (url) => expect(issueNumber(url, forge)).toBe(7));

  test.each([
    "https://other.test/acme/shop/issues/7",
    "https://github.com/acme/secrets/issues/7",
    "https://github.com/acme/shop/issues/7/../../../secrets/issues/1",
    "7",
  ])("%s is refused", (url) => {
    expect(() => issueNumber(url, forge)).toThrow(/GitHub issue of acme\/shop/);
  });
});
