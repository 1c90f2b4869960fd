import type { Child } from "hono/jsx";
import { tokensOf } from "../../../../core/models/usage.ts";
import type { RunDocument } from "../../../../core/runs/document.ts";
import { nodeOf } from "../../../../core/runs/format/graph.ts";
import { isReviewer } from "../../../../core/runs/format/node.ts";
import { valueAt } from "../../../../core/runs/paths.ts";
import { Section } from "../ui/blocks.tsx";
import { count, duration } from "../ui/text.tsx";
import { draftsOf } from "./drafts.tsx";
import { dollars } from "./run-parts.tsx";

/** The picture only repeats the text beside it. */
function Gauge({ name, text, share }: { name: string; text: Child; share: number }): Child {
  const filled = 100 * Math.max(0, Math.min(1, share || 0));
  return (
    <li>
      <span>{name}</span>
      <span>{text}</span>
      <svg aria-hidden="true">
        <rect width="100%" height="100%" rx="2" />
        <rect class="filled" width={`${filled.toFixed(1)}%`} height="100%" rx="2" />
      </svg>
    </li>
  );
}

export function Budget({ usage, limits, step, nodeRuns, activeMs }: RunDocument): Child {
  const measures = [
    ["Cost", usage.costUsd, limits.maxCostUsd, dollars],
    ["Tokens", tokensOf(usage), limits.maxTokens, count],
    ["Steps", step, limits.maxSteps, count],
    ["Node runs", nodeRuns, limits.maxNodeRuns, count],
    ["Active time", activeMs, limits.timeoutMs, duration],
  ] as const;
  return (
    <Section title="Budget">
      <ul class="card padded gauges">
        {measures.map(([name, used, limit, format]) => (
          <Gauge
            name={name}
            text={[<strong>{format(used)}</strong>, ` of ${format(limit)}`]}
            share={used / limit}
          />
        ))}
      </ul>
    </Section>
  );
}

/** A round is one of the writer's drafts. A draft whose citations fail is never scored. */
export function Scores(run: RunDocument): Child {
  const { graph, history, input } = run;
  const { drafts } = draftsOf(run);
  const scores = history
    .filter(({ nodeId }) => isReviewer(nodeOf(graph, nodeId)))
    .flatMap(({ step, output }, at) => {
      const score = valueAt(output, "score");
      const round = drafts.filter((draft) => draft.step <= step).length || at + 1;
      return typeof score === "number" ? { round, score } : [];
    });
  if (scores.length === 0) return null;
  // A graph of a team's own may score out of 10 or 100.
  const scale = 10 ** Math.ceil(Math.log10(Math.max(1, ...scores.map(({ score }) => score))));
  const mark = valueAt(input, "minimumScore");
  return (
    <Section title="Review scores" aside={typeof mark === "number" && `${mark} passes`}>
      <ul class="card padded gauges">
        {scores.map(({ round, score }) => (
          <Gauge name={`Round ${round}`} text={<strong>{score}</strong>} share={score / scale} />
        ))}
      </ul>
    </Section>
  );
}
