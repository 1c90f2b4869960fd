import type { Files } from "../../../support/checkout.ts";

export const GATES = `version: 1
gates:
  - { id: build, job: build, runs: npm run build, summary: it compiles }
  - { id: test, job: test, runs: npm test, requires: [build], summary: the unit tests pass }
  - { id: e2e, job: e2e, runs: npm run e2e, requires: [build], trust: ci }
  - { id: lint, job: lint, runs: npm run lint, always: true }
  - { id: migrations, job: migrations, runs: npm run migrate:check }
classes:
  - { id: code, paths: ["src/**", "test/**"], gates: [test] }
  - { id: checkout, paths: ["src/checkout/**"], gates: [e2e] }
  - { id: schema, paths: ["db/**"], gates: [migrations] }
  - { id: docs, paths: ["docs/**"], gates: [] }
`;

export const FILES: Files = {
  ".proofhouse/gates.yaml": GATES,
  "src/refunds.ts": `export function refundable(order: Order, now: Date): boolean {
  // Gift cards are settled by their issuer.
  if (order.paidWith === "gift-card") return false;
  return daysBetween(order.deliveredAt, now) <= REFUND_WINDOW_DAYS;
}
`,
  "src/checkout/total.ts":
    "export const total = (lines) => sum(lines.map((line) => line.cents));\n",
  "db/001_orders.sql": "CREATE TABLE orders (id INTEGER PRIMARY KEY);\n",
  "docs/guide.md": "# Guide\n",
};

export const CITATION = {
  file: "src/refunds.ts",
  line: 3,
  quote: 'if (order.paidWith === "gift-card") return false;',
};

export const ISSUE =
  "Support keeps granting refunds by hand. Customers may return an order within 30 days of " +
  "delivery, and get back what they paid for the returned items. Shipping is kept.";

export const FAILURE = `\x1b[31m FAIL \x1b[39m test/refunds.test.ts > refunds one item of three
AssertionError: expected 1999 to be 2000

  41 |   const refund = refundFor(order, [order.lines[0]]);
  42 |   expect(refund.cents).toBe(2000);

Tests  1 failed | 127 passed (128)`;

export const DRAFTS = [
  "Keep each refund as its own row, linked to the order.\n\nRound every line's share down, and refund shipping too.",
  "Keep each refund as its own row, linked to the order's lines.\n\nRound every line's share down, and never refund shipping.",
  "Keep each refund as its own row, linked to the order's lines.\n\nGive the last line the remainder, so that the shares add up, and never refund shipping.\nOrders paid by gift card stay excluded.",
];

export function askingGraph(question: object) {
  return {
    schemaVersion: 2,
    name: "release",
    entry: "plan",
    nodes: {
      plan: { type: "set", assign: [{ path: "version", value: "2.4.0" }] },
      sign_off: { type: "human", ...question },
      record: { type: "set", assign: [{ path: "result.answer", from: "outputs.sign_off" }] },
    },
    edges: [
      { from: "plan", to: "sign_off" },
      { from: "sign_off", to: "record" },
    ],
  };
}
