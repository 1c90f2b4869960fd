import type { Caller } from "../../platform/access/caller.ts";
import type { Env } from "../../platform/env.ts";
import type { RepoIdentity } from "../../platform/registry/repos.ts";

export interface HonoEnv {
  Bindings: Env;
  Variables: { requestId: string; caller?: Caller; repo?: RepoIdentity };
}
