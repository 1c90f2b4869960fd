import { Command } from "@commander-js/extra-typings";
import { checkGraph, type GraphCheck, parseGraph } from "../../core/runs/check/check.ts";
import type { WorstCase } from "../../core/runs/check/worst-case.ts";
import { drawGraph } from "../../core/runs/mermaid.ts";
import { plural } from "../../core/text.ts";
import { exitUnless } from "../exit.ts";
import { jsonOption } from "../options.ts";
import { oneLine, show } from "../output.ts";
import { readGraph } from "../runs/graph-source.ts";

const SOURCE =
  "a file, - for stdin, or the name of a graph that is built in or in .proofhouse/graphs/";

const HELP = `
Both work offline. check exits 1 if the graph has an error, which would stop it from starting.

Examples:
  $ proofhouse graph check .proofhouse/graphs/review.json --strict
  $ proofhouse graph draw research-review > review.mmd`;

const graph = new Command("graph").summary("check or draw a graph").addHelpText("afterAll", HELP);

graph
  .command("check")
  .summary("find what is wrong with a graph, and its worst case")
  .argument("<file>", SOURCE)
  .option("--strict", "exit 1 on warnings too")
  .addOption(jsonOption)
  .action(async (source, options) => {
    const check = checkGraph(await readGraph(source));
    show(options, check, renderCheck);
    exitUnless(options.strict ? check.diagnostics.length === 0 : check.ok);
  });

graph
  .command("draw")
  .summary("print a graph as a Mermaid flowchart")
  .argument("<file>", SOURCE)
  .option("--json", "print it as {mermaid}")
  .action(async (source, options) => {
    const mermaid = drawGraph(parseGraph(await readGraph(source)));
    show(options, { mermaid }, () => mermaid);
  });

function renderCheck({ diagnostics, worstCase }: GraphCheck): string[] {
  const errors = diagnostics.filter(({ level }) => level === "error").length;
  return [
    ...diagnostics.map(({ level, path, message, code }) =>
      oneLine(`${level} at ${path || "the top"}: ${message} [${code}]`),
    ),
    `${plural(errors, "error")}, ${plural(diagnostics.length - errors, "warning")}.`,
    ...(worstCase ? [renderWorstCase(worstCase)] : []),
  ];
}

function renderWorstCase({ bounded, steps, nodeRuns, tokens, costUsd }: WorstCase): string {
  const figures = `${plural(steps, "step")} and ${plural(nodeRuns, "node run")}`;
  if (!bounded) return `Worst case: it runs until a limit stops it, at ${figures}.`;
  const spend = [
    costUsd !== null && `$${costUsd}`,
    tokens !== null && `${tokens.toLocaleString("en")} tokens`,
  ];
  const budgets = spend.filter(Boolean).join(" and ");
  return `Worst case: ${figures}${budgets && `; the nodes' own limits add up to ${budgets}`}.`;
}

export default graph;
