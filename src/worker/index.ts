import type { Env } from "./platform/env.ts";
import { consume } from "./queue.ts";
import { app } from "./surfaces/http/app.ts";
import { atPublicUrl } from "./surfaces/http/public-url.ts";

export { GithubAppKeeper } from "./features/github-app/keeper.ts";
export { GraphRun } from "./features/runs/graph-run.ts";
export { ObjectStore } from "./object-store.ts";
export { RepoRecord } from "./repo-record.ts";

export default {
  fetch: (request, env, context) => app.fetch(atPublicUrl(request, env), env, context),
  queue: consume,
} satisfies ExportedHandler<Env>;
