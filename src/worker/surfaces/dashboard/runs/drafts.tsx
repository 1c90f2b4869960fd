import { diffArrays } from "diff";
import type { Child } from "hono/jsx";
import type { RunDocument } from "../../../../core/runs/document.ts";
import type { HistoryEntry } from "../../../../core/runs/engine/run.ts";
import { nodeOf } from "../../../../core/runs/format/graph.ts";
import { isReviewer } from "../../../../core/runs/format/node.ts";
import { Filter, Section } from "../ui/blocks.tsx";
import { Output } from "../ui/values.tsx";
import type { Visit } from "../visit.ts";
import { readable } from "./run-parts.tsx";

/** A diff's cost grows with the square of this. */
const MAX_EDITS = 1000;

interface Change {
  value: string[];
  added?: boolean;
  removed?: boolean;
}

export interface Revision {
  node: string;
  drafts: number;
  /** The later of the two drafts, counted from 1. */
  number: number;
  changes: Change[];
}

/** The writer is the agent, reviewers aside, that has replied most often. Of equals it is the last. */
export function draftsOf(run: RunDocument): { node?: string; drafts: HistoryEntry[] } {
  const replies = run.history.filter(({ nodeId, status }) => {
    const node = nodeOf(run.graph, nodeId);
    return status === "completed" && node.type === "agent" && !isReviewer(node);
  });
  const byNode = [...Map.groupBy(replies, ({ nodeId }) => nodeId)];
  const [node, drafts = []] = byNode.sort(([, a], [, b]) => a.length - b.length).at(-1) ?? [];
  return { node, drafts };
}

/** Compares two of the writer's drafts. */
export async function revisionOf(
  { calls, query }: Visit,
  run: RunDocument,
): Promise<Revision | undefined> {
  const { node, drafts } = draftsOf(run);
  if (!node || drafts.length < 2) return undefined;

  async function textOf({ id, nodeId, output }: HistoryEntry): Promise<string> {
    const writer = nodeOf(run.graph, nodeId);
    const isInline = writer.type === "agent" && writer.response.storage === "state";
    if (isInline && output !== undefined) return readable(output);
    const reply = await calls.runOutput({ params: { id: run.id, attempt: id } });
    return readable(await new Response(reply as ReadableStream).text());
  }

  const asked = Number(query.draft);
  const number = drafts[asked - 1] && asked > 1 ? asked : drafts.length;
  const [before = "", after = ""] = await Promise.all(drafts.slice(number - 2, number).map(textOf));
  return { node, drafts: drafts.length, number, changes: changesBetween(before, after) };
}

/** By sentences, which read better than words do. Past the limit, one draft replaces the other. */
function changesBetween(before: string, after: string): Change[] {
  const sentences = (text: string): string[] => text.split(/(?<=[.!?])(?=\s)|(?<=\n)/);
  const changes = diffArrays(sentences(before), sentences(after), { maxEditLength: MAX_EDITS });
  return (
    changes ?? [
      { value: [before], removed: true },
      { value: [after], added: true },
    ]
  );
}

export function Drafts({ node, drafts, number, changes }: Revision): Child {
  const earlier = Array.from({ length: drafts - 2 }, (_, at) => [at + 2, `${at + 1} to ${at + 2}`]);
  const label = `${node}, from draft ${number - 1} to ${number}`;
  return (
    <Section title="Drafts" total={drafts} aside={label}>
      <div class="stack">
        <div class="card">
          <Output label={label}>
            {changes.map(({ value, added, removed }) => {
              if (added) return <ins>{value}</ins>;
              return removed ? <del>{value}</del> : value;
            })}
          </Output>
        </div>
        {earlier.length > 0 && (
          <Filter name="draft" unset="Latest change" choices={Object.fromEntries(earlier)} />
        )}
      </div>
    </Section>
  );
}
