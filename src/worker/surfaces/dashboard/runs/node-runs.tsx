import type { Child } from "hono/jsx";
import { tokensOf } from "../../../../core/models/usage.ts";
import type { RunDocument } from "../../../../core/runs/document.ts";
import type { HistoryEntry } from "../../../../core/runs/engine/run.ts";
import { asText } from "../../../../core/runs/values.ts";
import { FoldedRow, List, Meta, Section } from "../ui/blocks.tsx";
import { Status } from "../ui/status.tsx";
import { clipped, count, duration } from "../ui/text.tsx";
import { Output } from "../ui/values.tsx";
import { type NodeState, stateOf } from "./path-taken.ts";
import { dollars } from "./run-parts.tsx";

const MAX_NODE_RUNS_SHOWN = 100;
const MAX_OUTPUT_SHOWN = 4000;

export function NodeRuns({ graph, history }: RunDocument): Child {
  const shown = history.slice(-MAX_NODE_RUNS_SHOWN);
  const aside = shown.length < history.length && `The latest ${shown.length}`;
  return (
    <Section title="Node runs" total={history.length} aside={aside}>
      <div class="compact">
        <List items={shown}>
          {(entry) => <NodeRun entry={entry} state={stateOf(graph, entry)} />}
        </List>
      </div>
    </Section>
  );
}

function NodeRun({ entry, state }: { entry: HistoryEntry; state: NodeState }): Child {
  const { id, step, nodeId, attempt, startedAt, endedAt, usage, output, error } = entry;
  const spent = [
    duration(Date.parse(endedAt) - Date.parse(startedAt)),
    tokensOf(usage) > 0 && `${count(tokensOf(usage))} tokens`,
    usage.costUsd > 0 && dollars(usage.costUsd),
  ];
  return (
    <FoldedRow
      id={`attempt-${id}`}
      status={<Status is={state} />}
      title={nodeId.split(/(?<=_)/).flatMap((part) => [part, <wbr />])}
      aside={`step ${step}`}
    >
      <Meta items={[attempt > 1 && `attempt ${attempt}`, ...spent, error?.code]} />
      {error && <p class="written">{error.message}</p>}
      {output !== undefined && (
        <Output label={`Output of ${nodeId}`}>{clipped(asText(output), MAX_OUTPUT_SHOWN)}</Output>
      )}
    </FoldedRow>
  );
}
