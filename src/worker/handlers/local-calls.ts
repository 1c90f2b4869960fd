import { type AnyInput, type Calls, callsThrough } from "../../api/calls.ts";
import { isRaw, type Operation } from "../../api/operation.ts";
import { type OperationName, operations } from "../../api/operations.ts";
import { validate } from "../../core/validation.ts";
import type { Caller } from "../access/caller.ts";
import type { RepoOptions } from "../open-repo.ts";
import { admit } from "./admit.ts";
import type { Exchange } from "./handler.ts";
import { perform } from "./perform.ts";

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
