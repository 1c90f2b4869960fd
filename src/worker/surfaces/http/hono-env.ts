import type { Caller } from "../../platform/access/caller.ts";
import type { RepoIdentity } from "../../platform/durable-objects.ts";
import type { Env } from "../../platform/env.ts";

export interface HonoEnv {
  Bindings: Env;
  Variables: { requestId: string; caller?: Caller; repo?: RepoIdentity };
}
