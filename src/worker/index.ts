import type { Env } from "./platform/env.ts";
import { consume } from "./queue.ts";
import { app } from "./surfaces/http/app.ts";

export { GraphRun } from "./features/runs/graph-run.ts";
export { ObjectStore } from "./object-store.ts";
export { RepoRecord } from "./repo-record.ts";

export default { fetch: app.fetch, queue: consume } satisfies ExportedHandler<Env>;
