import { Catalog } from "../../../core/artefacts/catalog.ts";
import { parseOwnSchemas } from "../../../core/artefacts/own-schemas.ts";
import { short } from "../../../core/git/object.ts";
import { parseJson } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { BUILT_IN_GRAPHS, REVIEW_GRAPH } from "../../../core/runs/built-in.ts";
import { parseGraph } from "../../../core/runs/check/check.ts";
import { type Graph, mutatingNodes } from "../../../core/runs/format/graph.ts";
import type { GraphNode, VerifyNode } from "../../../core/runs/format/node.ts";
import { type GraphOrigin, PROJECT_GRAPHS } from "../../../core/runs/policy.ts";
import type { Repo } from "../../platform/repo.ts";
import { runQueries } from "./git-queries.ts";

/** `source` is a whole graph or a name. */
export async function findGraph(
  repo: Repo,
  source: unknown,
  commit: string | null,
  tip: string | null,
): Promise<{ graph: Graph; origin: GraphOrigin }> {
  if (typeof source !== "string") return { graph: parseGraph(source, "/graph"), origin: "caller" };
  if (BUILT_IN_GRAPHS.has(source)) {
    return { graph: parseGraph(BUILT_IN_GRAPHS.get(source)), origin: "built-in" };
  }
  const path = `${PROJECT_GRAPHS}/${source}.json`;
  const file = commit && (await repo.git(runQueries).projectGraph({ path, commit, tip }));
  if (!file) {
    const where = commit
      ? `commit ${short(commit)} has no ${path}`
      : `there is no commit to read ${path} from`;
    throw Problem.notFound("graph-not-found", `No graph of that name is built in, and ${where}.`);
  }
  return {
    graph: parseGraph(parseJson(file.text, path)),
    origin: file.isAtTip ? "trusted-tip" : "project",
  };
}

/** The graph that reviews a change. Only the trusted tip can replace it, never the change itself. */
export async function reviewGraph(
  repo: Repo,
  tip: string | undefined,
): Promise<{ graph: Graph; origin: GraphOrigin }> {
  const path = `${PROJECT_GRAPHS}/${REVIEW_GRAPH}.json`;
  const file = tip && (await repo.git(runQueries).projectGraph({ path, commit: tip, tip }));
  if (!file) return { graph: parseGraph(BUILT_IN_GRAPHS.get(REVIEW_GRAPH)), origin: "built-in" };
  const graph = parseGraph(parseJson(file.text, path));
  if (mutatingNodes(graph).length === 0) return { graph, origin: "trusted-tip" };
  throw Problem.invalid("tools-unsupported", `Every agent in ${path} must be read-only.`);
}

/** Puts in the artefact schemas that a graph names, so that a wrong name costs no model call. */
export async function withSchemas(repo: Repo, graph: Graph, commit: string | null): Promise<Graph> {
  if (!Object.values(graph.nodes).some(namesSchema)) return graph;
  const files = commit === null ? [] : await repo.git(runQueries).schemaFiles(commit);
  if (!files) {
    throw Problem.invalid("commit-incomplete", "The commit's artefact schemas could not be read.");
  }
  const catalog = new Catalog(parseOwnSchemas(files));
  const nodes = Object.entries(graph.nodes).map(([id, node]) => [
    id,
    namesSchema(node) ? { ...node, schema: catalog.named(node.schema) } : node,
  ]);
  return { ...graph, nodes: Object.fromEntries(nodes) };
}

function namesSchema(node: GraphNode): node is VerifyNode & { schema: string } {
  return node.type === "verify" && typeof node.schema === "string";
}
