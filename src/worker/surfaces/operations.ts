import { type AnyInput, type Calls, callsThrough } from "../../api/calls.ts";
import { isRaw, isRepoOperation, type Operation } from "../../api/operation.ts";
import type { OperationName, Operations } from "../../api/operations.ts";
import { operations } from "../../api/operations.ts";
import { validate } from "../../core/validation.ts";
import { artefactHandlers } from "../features/artefacts/handlers.ts";
import { backupHandlers } from "../features/backup/handlers.ts";
import { ciHandlers } from "../features/ci/handlers.ts";
import { gateHandlers } from "../features/gates/handlers.ts";
import { harnessHandlers } from "../features/gates/harness.ts";
import { githubAppHandlers } from "../features/github-app/handlers.ts";
import { learningHandlers } from "../features/learnings/handlers.ts";
import { objectHandlers } from "../features/objects/handlers.ts";
import { overviewHandlers } from "../features/overview/handlers.ts";
import { receiptHandlers } from "../features/receipts/handlers.ts";
import { repoHandlers } from "../features/repos/handlers.ts";
import { researchHandlers } from "../features/research/handlers.ts";
import { reviewHandlers } from "../features/reviews/handlers.ts";
import { runHandlers } from "../features/runs/handlers.ts";
import { serviceHandlers } from "../features/service/handlers.ts";
import { sessionHandlers } from "../features/sessions/handlers.ts";
import { taskHandlers } from "../features/tasks/handlers.ts";
import { authorize, repoFor } from "../platform/access/authorize.ts";
import type { Caller } from "../platform/access/caller.ts";
import type { RepoIdentity } from "../platform/durable-objects.ts";
import type { Env } from "../platform/env.ts";
import type { Exchange, Handlers } from "../platform/handler.ts";
import { openRepo, type RepoOptions } from "../platform/repo.ts";

/** Lets a caller in to an operation, and gives the repository that it acts on, if there is one. */
export async function admit(
  env: Env,
  caller: Caller,
  operation: Operation,
  slug: string,
): Promise<RepoIdentity | undefined> {
  const needsRepo = isRepoOperation(operation) && operation !== operations.registerRepo;
  const repo = needsRepo ? await repoFor(env, caller, slug) : undefined;
  authorize(caller, operation);
  return repo;
}

export const handlers: Handlers<Operations> = {
  ...serviceHandlers,
  ...sessionHandlers,
  ...repoHandlers,
  ...objectHandlers,
  ...artefactHandlers,
  ...researchHandlers,
  ...learningHandlers,
  ...taskHandlers,
  ...gateHandlers,
  ...harnessHandlers,
  ...ciHandlers,
  ...githubAppHandlers,
  ...runHandlers,
  ...reviewHandlers,
  ...overviewHandlers,
  ...receiptHandlers,
  ...backupHandlers,
};

/**
 * The client's methods from inside the Worker, for MCP and the dashboard: the same roles,
 * validation and handlers as HTTP. Neither can upload, so by default missing objects stop no call.
 */
export function localCalls(
  exchange: Exchange,
  caller: Caller,
  slug: string,
  options: RepoOptions = { lacksObjects: true },
): Calls {
  async function call(name: OperationName, input: AnyInput): Promise<unknown> {
    const operation: Operation = operations[name];
    const { params = {}, query = {}, body = {} } = input;
    const repo = await admit(exchange.env, caller, operation, slug);
    const shape = operation.body;
    const request = {
      ...exchange,
      caller,
      slug,
      repo,
      params,
      query: operation.query && validate(operation.query, query, "The query"),
      body: shape && !isRaw(shape) ? validate(shape, body, "The input") : body,
    };
    const output = await perform(name, request, options);
    return isRaw(operation.output) ? new Response(output as BodyInit).body : output;
  }

  return callsThrough(call);
}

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
