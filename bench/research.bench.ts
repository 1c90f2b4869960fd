import { Checkout } from "../test/support/checkout.ts";
import type { Bench } from "./support/bench.ts";
import { medians } from "./support/timing.ts";

const LINES = 1_400;
const CITATIONS = 50;
const TARGET = { atMost: 12 };

const rule = (index: number): string =>
  `Orders in region ${index} may be **returned** within ${index % 90} days of delivery.`;

/** `scale` times the text and `scale` times the citations into it, a third of them false. */
function input(scale: number): { text: string; body: object } {
  const lines = Array.from({ length: LINES * scale }, (_, index) => rule(index));
  const findings = Array.from({ length: CITATIONS * scale }, (_, index) => {
    const at = index * (LINES / CITATIONS);
    const quote = index % 3 === 0 ? rule(at).replace("days", "weeks") : rule(at);
    const sources = [
      { label: "evidence", ref: "policy", quote },
      { label: "repo", file: "policy.md", line: at + 1, quote },
    ];
    return { gap: `Q${index + 1}`, answer: rule(at), sources };
  });
  const text = lines.join("\n");
  const body = {
    research: { version: 1, kind: "open-questions", findings },
    state: { analysis: { openQuestions: findings.map(({ gap }) => `What is rule ${gap}?`) } },
    context: { documents: [{ id: "policy", text }] },
  };
  return { text, body };
}

/** One long line of one word, and a quote that nearly matches everywhere. */
function repetitive(scale: number): object {
  const sources = [{ label: "evidence", ref: "a", quote: `${"aa ".repeat(300 * scale)}ab aa` }];
  return {
    research: { version: 1, kind: "maturity", findings: [{ gap: "a", answer: "a", sources }] },
    state: { maturity: { blockers: ["a"] } },
    context: { item: { id: "a", text: "aa ".repeat(70_000 * scale) } },
  };
}

export default async function research(bench: Bench): Promise<void> {
  const { agent } = await bench.team();

  async function compare(
    name: string,
    route: string,
    bodyAt: (scale: number) => unknown,
  ): Promise<void> {
    const one = JSON.stringify(await bodyAt(1));
    const ten = JSON.stringify(await bodyAt(10));
    const { small, large } = await medians(
      {
        small: () => bench.request(agent, route, one),
        large: () => bench.request(agent, route, ten),
      },
      15,
    );
    const detail = `${small.toFixed(1)} ms, then ${large.toFixed(1)} ms`;
    bench.report(`research on ten times the input: ${name}`, large / small, TARGET, detail);
  }

  await compare("stateless", "POST /v1/research/check", (scale) => {
    const { text, body } = input(scale);
    return { ...body, files: { "policy.md": text } };
  });
  await compare("at a commit", "POST R/research/check", async (scale) => {
    const { text, body } = input(scale);
    const checkout = Checkout.create({ "policy.md": text });
    await agent.uploadAll(checkout);
    return { ...body, commit: checkout.git("rev-parse", "HEAD") };
  });
  await compare("repetitive text", "POST /v1/research/check", repetitive);
}
