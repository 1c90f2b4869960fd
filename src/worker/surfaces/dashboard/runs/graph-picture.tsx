import type { Child } from "hono/jsx";
import type { RunDocument } from "../../../../core/runs/document.ts";
import { nodeOf } from "../../../../core/runs/format/graph.ts";
import { plural } from "../../../../core/text.ts";
import { Section } from "../ui/blocks.tsx";
import { shapeOf } from "../ui/status.tsx";
import { Empty } from "../ui/values.tsx";
import { arrowsOf, type Box, layOut, type Point, START } from "./graph-layout.ts";
import { type NodeState, pathTaken, wasFollowed } from "./path-taken.ts";

export function GraphPicture({ run }: { run: RunDocument }): Child {
  return (
    <Section title="Graph" aside={run.name}>
      <Picture run={run} />
    </Section>
  );
}

function Picture({ run }: { run: RunDocument }): Child {
  const arrows = arrowsOf(run.graph);
  const drawing = layOut(Object.keys(run.graph.nodes), arrows);
  if (!drawing) {
    return (
      <Empty command="proofhouse graph draw FILE">This graph is too large to draw here.</Empty>
    );
  }

  const { width, height, boxes, lines } = drawing;
  const path = pathTaken(run);
  const reached = [...path.keys()].filter((id) => id !== START).join(", ");
  return (
    <div class="card">
      {/* biome-ignore lint/a11y/useSemanticElements: a fieldset is for controls */}
      <div class="graph" tabindex={0} role="group" aria-label="The run's graph">
        <svg
          viewBox={`0 0 ${width} ${height}`}
          width={width}
          height={height}
          role="img"
          aria-label={`Reached so far: ${reached}`}
        >
          {["arrow", "taken"].map((look) => (
            <marker
              id={`head-${look}`}
              class={look}
              viewBox="0 0 8 8"
              refX="7"
              refY="4"
              markerWidth="8"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0 .5 8 4 0 7.5z" />
            </marker>
          ))}
          {arrows.map((arrow, position) => {
            const look = wasFollowed(path, run, arrow) ? "taken" : "arrow";
            return (
              <path
                class={`${look} ${arrow.kind}`}
                d={curveThrough(lines[position] ?? [])}
                marker-end={`url(#head-${look})`}
              >
                {arrow.when && <title>{arrow.when}</title>}
              </path>
            );
          })}
          {[...boxes].map(([id, box]) =>
            id === START ? (
              <circle cx={box.x} cy={box.y} r="5" />
            ) : (
              <NodeBox
                box={box}
                about={`${id}: ${nodeOf(run.graph, id).type} node`}
                states={[...(path.get(id)?.values() ?? [])]}
              />
            ),
          )}
        </svg>
      </div>
      <p class="legend">
        Heavy arrows are the path taken, and dashed ones are taken on an error. Point at an arrow
        for its condition.
      </p>
    </div>
  );
}

function NodeBox({ box, about, states }: { box: Box; about: string; states: NodeState[] }): Child {
  const { x, y, width, height, label } = box;
  const state = states.at(-1);
  const shape = shapeOf(state ?? "");
  return (
    <g class={`node ${shape}`} transform={`translate(${x - width / 2} ${y - height / 2})`}>
      <title>{`${about}, ${state ? `${state}, in ${plural(states.length, "step")}` : "not reached"}`}</title>
      <rect width={width} height={height} rx="6" />
      <use href={`#shape-${shape}`} x="9" y="8" width="14" height="14" />
      <text x="30" y="19">
        {label}
      </text>
      {states.length > 1 && (
        <text class="times" x={width - 8} y="19">
          ×{states.length}
        </text>
      )}
    </g>
  );
}

/** Rounds each corner, by curving between the midpoints of the lines that meet there. */
function curveThrough(points: Point[]): string {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const steps = points.map((point, position) => {
    const next = points[position + 1];
    if (position === 0 || !next) return `${position === 0 ? "M" : "L"}${at(point)}`;
    return `Q${at(point)} ${at({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return steps.join("");
}
