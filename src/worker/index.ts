import type { Env } from "./platform/env.ts";
import { app } from "./surfaces/http/app.ts";
import { consume } from "./queue.ts";

export { ObjectStore } from "./object-store.ts";
export { RepoRecord } from "./repo-record.ts";
export { GraphRun } from "./features/runs/graph-run.ts";

export default { fetch: app.fetch, queue: consume } satisfies ExportedHandler<Env>;
