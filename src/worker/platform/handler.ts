import type * as z from "zod";
import type { Bytes, Operation, Params, REPO } from "../../api/operation.ts";
import type { Caller } from "./access/caller.ts";
import type { Env } from "./env.ts";
import type { Repo } from "./repo.ts";

/** What came with a request, whichever surface it arrived by. */
export interface Exchange {
  env: Env;
  /** This service's own URL, for links. */
  origin: string;
  headers: Headers;
}

/** A request that has been authenticated, authorized and validated. */
export type Handled<O extends Operation> = Exchange & {
  params: Params<O>;
  query: O extends { query: infer Query } ? z.output<Query> : undefined;
  body: O extends { body: infer Body }
    ? Body extends Bytes
      ? Uint8Array
      : z.output<Body>
    : undefined;
} & (O["roles"] extends "public" ? unknown : { actor: Caller["actor"]; caller: Caller }) &
  Scope<O>;

/** Registration is the one operation on a repository that need not exist yet. */
type Scope<O extends Operation> = O extends { method: "PUT"; path: typeof REPO }
  ? { slug: string }
  : O["path"] extends `${typeof REPO}${string}`
    ? { repo: Repo }
    : unknown;

type Answer<O extends Operation> = O["output"] extends z.ZodType
  ? z.output<O["output"]>
  : string | ReadableStream<Uint8Array>;

export type Handlers<Operations extends Record<string, Operation>> = {
  [Name in keyof Operations]: (
    request: Handled<Operations[Name]>,
  ) => Answer<Operations[Name]> | Promise<Answer<Operations[Name]>>;
};
