import type { OperationName } from "../../api/operations.ts";
import type { Caller } from "../access/caller.ts";
import { openRepo, type RepoOptions } from "../open-repo.ts";
import type { RepoIdentity } from "../registry/repos.ts";
import type { Exchange } from "./handler.ts";
import { handlers } from "./handlers.ts";

/** A request that has been admitted and validated, whichever surface it arrived by. */
export interface Admitted extends Exchange {
  caller: Caller | undefined;
  slug: string;
  repo: RepoIdentity | undefined;
  params: object;
  query: unknown;
  body: unknown;
}

export async function perform(
  name: OperationName,
  request: Admitted,
  options: RepoOptions,
): Promise<unknown> {
  const { env, caller, repo } = request;
  const handler = handlers[name] as (request: object) => unknown;
  return handler({ ...request, actor: caller?.actor, repo: repo && openRepo(env, repo, options) });
}
