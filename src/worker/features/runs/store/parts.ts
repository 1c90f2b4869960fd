import type { RecordContext } from "../../../platform/record/store.ts";
import type { Journal } from "../../../platform/record/event-log.ts";
import type { Changes } from "./changes.ts";
import type { RunEvents } from "./projection.ts";
import type { RunTables } from "./tables.ts";
import type { Watchdog } from "./watchdog.ts";
import type { Workflows } from "./workflows.ts";

/** What the three stores of runs share. */
export interface RunParts {
  context: RecordContext;
  tables: RunTables;
  journal: Journal<RunEvents>;
  changes: Changes;
  workflows: Workflows;
  watchdog: Watchdog;
}
