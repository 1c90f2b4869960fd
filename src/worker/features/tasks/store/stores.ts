import type { RecordContext } from "../../../platform/record/store.ts";
import { ObligationRunStore } from "./obligation-runs.ts";
import { TaskStore } from "./tasks.ts";

export interface TaskStores {
  tasks: TaskStore;
  obligationRuns: ObligationRunStore;
}

export function createTaskStores(context: RecordContext): TaskStores {
  return { tasks: new TaskStore(context), obligationRuns: new ObligationRunStore(context) };
}
