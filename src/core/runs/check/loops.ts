import { linksOf, successors } from "../engine/schedule.ts";
import { UNKNOWN } from "../format/condition.ts";
import type { Graph } from "../format/graph.ts";

/** The nodes after which a run can never end: whatever is chosen, another of them follows. */
export function endlessNodes(graph: Graph): string[] {
  const links = linksOf(graph);
  const endless = new Set(Object.keys(graph.nodes));
  const choices = new Map([...endless].map((id) => [id, successors(links, id, () => UNKNOWN)]));
  const isEndless = (id: string): boolean => endless.has(id);

  // Every node is presumed endless until a way out of it is found.
  for (let known = -1; known !== endless.size; ) {
    known = endless.size;
    const barriers = links.barriers.filter(
      ({ from, to }) => from.every(isEndless) && to.some(isEndless),
    );
    const joined = new Set(barriers.flatMap(({ from }) => from));
    for (const [id, options] of choices) {
      if (!joined.has(id) && !options.every((next) => next.some(isEndless))) endless.delete(id);
    }
  }
  return [...endless];
}
