import type { RecordContext } from "../../../platform/record/store.ts";
import type { Logged } from "../../../platform/record/event-log.ts";
import { Changes } from "./changes.ts";
import { ClaimStore } from "./claims.ts";
import { type RunEvents, runProjection } from "./projection.ts";
import type { RunRow } from "./row.ts";
import { RunStore } from "./runs.ts";
import { RunTables } from "./tables.ts";
import { TurnStore } from "./turns.ts";
import { Watchdog } from "./watchdog.ts";
import { Workflows } from "./workflows.ts";

export interface RunStores {
  runs: RunStore;
  claims: ClaimStore;
  turns: TurnStore;
}

export function createRunStores(context: RecordContext): RunStores {
  const tables = new RunTables(context.db, context.log);
  const journal = context.log.journal<RunEvents>(runProjection(tables));
  const changes = new Changes();
  const workflows = new Workflows(context);
  const watchdog = new Watchdog(context.timers, tables, journal, workflows);

  function changed({ data }: Logged<{ id: string }>): RunRow {
    const run = tables.get(data.id);
    watchdog.arm(run);
    changes.announce(run.id);
    return run;
  }
  context.log.listen<RunEvents>({
    "run.started": (event) => workflows.soon("start", changed(event)),
    "run.resumed": (event) => workflows.soon("start", changed(event)),
    "run.advanced": changed,
    "run.claimed": changed,
    "run.reported": changed,
    "run.stopped": (event) => workflows.soon("wake", changed(event)),
  });

  const parts = { context, tables, journal, changes, workflows, watchdog };
  return { runs: new RunStore(parts), claims: new ClaimStore(parts), turns: new TurnStore(parts) };
}
