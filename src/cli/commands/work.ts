import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "@commander-js/extra-typings";
import { hasEnded, hasSucceeded } from "../../core/runs/document.ts";
import { plural } from "../../core/text.ts";
import { exitUnless } from "../exit.ts";
import { oneLine, show, warn } from "../output.ts";
import { allPages } from "../paging.ts";
import { readRun } from "../runs/follow.ts";
import { EXEC_HELP, jobsOption, MUTATIONS_HELP } from "../runs/options.ts";
import { withRetry } from "../runs/retry.ts";
import { Worker } from "../runs/worker.ts";
import { Session } from "../session.ts";

const IDLE_MS = 500;

const HELP = `
The command runs in this checkout, with the node's id in PROOFHOUSE_NODE. Its prompts are written
by whoever started the run, so give it no more rights than you would give them. Without --run it
takes only built-in graphs, those of the trusted tip, and runs that its own token started.

Examples:
  $ proofhouse work --run run_5f3a9c01d2e4b876 --exec "claude -p"
  $ proofhouse work --exec "codex exec --sandbox read-only -" --watch`;

export default new Command("work")
  .summary("work the nodes of pull runs with an agent's CLI")
  .requiredOption("--exec <command>", EXEC_HELP)
  .option("--run <id>", "only this run, until it ends or asks a question")
  .option("--watch", "wait for new runs when none is left")
  .option("--any-graph", "also take graphs that other tokens wrote")
  .addOption(jobsOption)
  .option("--allow-mutations", MUTATIONS_HELP)
  .option("--json", "print the nodes that were worked")
  .addHelpText("after", HELP)
  .action(async (options) => {
    const session = await Session.open();
    const worker = new Worker(session, options);
    const worked: { run: string; nodeId: string; attempt: number }[] = [];
    worker.onClaim = (run, { nodeId, attempt }) => {
      worked.push({ run, nodeId, attempt });
      warn(`${run}  ${oneLine(nodeId)}`);
    };
    if (options.run) await worker.work(options.run);
    else await worker.inLanes(() => workAny(session, worker, options));
    show(options, { worked }, () => `Worked ${plural(worked.length, "node")}.`);
    if (!options.run) return;
    const run = await readRun(session.client, options.run);
    if (!hasEnded(run.status) || hasSucceeded(run)) return;
    warn(`The run ended ${oneLine(run.verdict ?? run.status)}. See: proofhouse run show ${run.id}`);
    exitUnless(false);
  });

/** Works a node of the oldest run that has one, and says whether there may be more. */
async function workAny(
  { client }: Session,
  worker: Worker,
  { watch, anyGraph }: { watch?: boolean; anyGraph?: boolean },
): Promise<boolean> {
  const graphs = anyGraph ? "any" : "trusted";
  const { items } = await withRetry(() =>
    allPages((cursor) => client.listRuns({ query: { status: "running", graphs, cursor } })),
  );
  const ids = items.flatMap(({ id, executor }) => (executor === "pull" ? id : [])).reverse();
  for (const id of ids) {
    if (await worker.workOne(id, 0)) return true;
  }
  const states = watch ? [] : await Promise.all(ids.map((id) => worker.stateOf(id)));
  if (!watch && !states.includes("running")) return false;
  await sleep(IDLE_MS);
  return true;
}
