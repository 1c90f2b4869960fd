import type { Child } from "hono/jsx";
import { sum } from "../../../../core/lists.ts";
import type { Digest } from "../../../../core/overview/digest.ts";
import { Section } from "../ui/blocks.tsx";
import { count, duration } from "../ui/text.tsx";
import { Figures } from "../ui/values.tsx";

const CAUSES: Record<keyof Digest["refused"], string> = {
  fail: "over a failing gate",
  stale: "over edits since a gate ran",
  altered: "over weakened checks",
  model: "over a broken gate model",
  research: "over research that its sources do not bear out",
};

export function Month({ refused, altered_tests, findings_fixed, saved_ms }: Digest): Child {
  const causes = Object.entries(refused)
    .filter(([, claims]) => claims > 0)
    .sort(([, a], [, b]) => b - a)
    .map(([cause, claims]) => `${count(claims)} ${CAUSES[cause as keyof typeof CAUSES]}`);
  const figures = {
    "Claims refused": count(sum(Object.values(refused))),
    "Altered tests caught": count(altered_tests),
    "Review findings fixed": count(findings_fixed),
    "Gate time saved by reuse": saved_ms > 0 ? duration(saved_ms) : "0 s",
  };
  return (
    <Section title="This month">
      <div class="stack">
        <Figures of={figures} />
        {causes.length > 0 && <p class="hint">Refused: {causes.join(", ")}.</p>}
      </div>
    </Section>
  );
}
