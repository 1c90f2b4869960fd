import { AttachmentStore } from "../../../platform/record/attachments.ts";
import type { Journal, Logged } from "../../../platform/record/event-log.ts";
import { Outbox } from "../../../platform/record/outbox.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { Changes } from "./changes.ts";
import type { RunEvents } from "./projection.ts";
import { graphRunProjection } from "./projection.ts";
import type { RunRow } from "./row.ts";
import { RunTables } from "./tables.ts";
import { Watchdog } from "./watchdog.ts";
import { Workflows } from "./workflows.ts";

/** What the stores of runs share, and what follows each new event of a run. */
export class RunContext {
  readonly context: RecordContext;
  readonly attachments: AttachmentStore;
  readonly tables: RunTables;
  readonly journal: Journal<RunEvents>;
  readonly changes = new Changes();
  readonly workflows: Workflows;
  readonly watchdog: Watchdog;

  constructor(context: RecordContext) {
    this.context = context;
    this.attachments = context.store(AttachmentStore);
    this.tables = new RunTables(context.db, this.attachments);
    this.journal = context.log.journal<RunEvents>(graphRunProjection(this.tables));
    this.workflows = new Workflows(context);
    this.watchdog = new Watchdog(context.timers, this.tables, this.journal, this.workflows);

    const changed = ({ data }: Logged<{ id: string }>): RunRow => {
      const run = this.tables.get(data.id);
      this.watchdog.arm(run);
      this.changes.announce(run.id);
      return run;
    };
    context.log.listen<RunEvents>({
      "run.started": (event) => this.workflows.soon("start", changed(event)),
      "run.resumed": (event) => this.workflows.soon("start", changed(event)),
      "run.restarted": (event) => this.workflows.soon("start", changed(event)),
      "run.advanced": (event) => {
        const { id, status, verdict, hasReviewer } = changed(event);
        if (status === "completed" && verdict === "approved" && hasReviewer) {
          context.store(Outbox).add({ kind: "run-learnings", key: id });
        }
      },
      "run.claimed": changed,
      "run.reported": (event) => this.workflows.wakeIfDue(changed(event)),
      "run.stopped": (event) => this.workflows.soon("wake", changed(event)),
    });
  }
}
