import type * as z from "zod";
import type { TokenRole } from "../core/actor.ts";

export const REPO = "/v1/repos/{owner}/{name}";

/** Sent after `objects-missing` by a caller that has uploaded all that it can. */
export const LACKS_OBJECTS_HEADER = "proofhouse-lacks-objects";
export const IDEMPOTENCY_HEADER = "idempotency-key";

/** Who may call an operation, besides root, which always may. */
export const ROOT = [] as const;
export const MAINTAINERS = ["maintainer"] as const;
export const AGENTS = ["maintainer", "agent"] as const;
export const WRITERS = ["maintainer", "agent", "ci"] as const;
export const READERS = ["maintainer", "agent", "ci", "reader"] as const;

/** A request body that is not JSON. The handler gets its bytes. */
export interface Bytes {
  mediaType: string;
  maxBytes: number;
}

/** An answer that is not JSON. The handler gives text or a stream. */
export interface Stream {
  mediaType: string;
}

/** One route. Validation, OpenAPI, the typed client and MCP all derive from this. */
export interface Operation {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  summary: string;
  roles: "public" | readonly TokenRole[];
  /** Opens a write to CI jobs that hold an OIDC token, as any branch's workflow may. */
  jobs?: true;
  query?: z.ZodObject;
  /** An empty request body reads as `{}`. */
  body?: z.ZodType | Bytes;
  /** For a JSON body that may be larger than MAX_JSON_BYTES. */
  maxBodyBytes?: number;
  output: z.ZodType | Stream;
  /** 200 unless given. An output of `null` is a 204. */
  status?: number | { oneOf: readonly number[]; of(output: never): number };
}

export function defineOperation<const O extends Operation>(operation: O): O {
  return operation;
}

export function isRaw<T extends Stream>(shape: z.ZodType | T | undefined): shape is T {
  return shape !== undefined && "mediaType" in shape;
}

export function isRepoOperation(operation: Operation): boolean {
  return operation.path.startsWith(REPO);
}

export const PATH_PARAMETER = /\{(\w+)\}/g;

type ParamNames<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParamNames<Rest>
  : never;

/** An operation's path parameters, less the repository's, which the caller's context supplies. */
export type Params<O extends Operation> = Record<
  ParamNames<O["path"] extends `${typeof REPO}${infer Rest}` ? Rest : O["path"]>,
  string
>;
