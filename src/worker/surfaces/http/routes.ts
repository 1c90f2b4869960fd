import { zValidator } from "@hono/zod-validator";
import type { Context, Handler, Hono, MiddlewareHandler } from "hono";
import * as z from "zod";
import {
  IDEMPOTENCY_HEADER,
  isRaw,
  isRepoOperation,
  LACKS_OBJECTS_HEADER,
  type Operation,
  PATH_PARAMETER,
} from "../../../api/operation.ts";
import { type OperationName, operations } from "../../../api/operations.ts";
import { sha256Hex } from "../../../core/digest.ts";
import { Problem } from "../../../core/problem.ts";
import { invalidInput, validate } from "../../../core/validation.ts";
import { authenticate, bearerToken } from "../../platform/access/authenticate.ts";
import type { Idempotency } from "../../platform/durable-objects.ts";
import { throughForge } from "../../platform/forge/fetch-missing.ts";
import { jsonBody } from "../../platform/json-body.ts";
import { type Admitted, admit, perform } from "../operations.ts";
import { readBody } from "./body.ts";
import type { HonoEnv } from "./hono-env.ts";

const MAX_IDEMPOTENCY_KEY_LENGTH = 255;

/** Gives every operation its route. A stranger is turned away before any input is read. */
export function mountOperations(app: Hono<HonoEnv>): void {
  for (const [name, operation] of Object.entries<Operation>(operations)) {
    const query = zValidator("query", operation.query ?? z.object({}), (result) => {
      if (!result.success) throw invalidInput("The query", result.error.issues);
    });
    const path = operation.path.replace(PATH_PARAMETER, ":$1");
    app.on(operation.method, path, guard(operation), query, handle(name as OperationName));
  }
}

function guard(operation: Operation): MiddlewareHandler<HonoEnv> {
  return async (c, next) => {
    if (operation.roles !== "public") {
      const slug = isRepoOperation(operation) ? slugOf(c) : undefined;
      const addressed = { origin: new URL(c.req.url).origin, slug };
      const caller = await authenticate(c.env, bearerToken(c.req.raw.headers), addressed);
      c.set("caller", caller);
      c.set("repo", await admit(c.env, caller, operation, slugOf(c)));
    }
    await next();
  };
}

function handle(name: OperationName): Handler<HonoEnv, string, { out: { query: unknown } }> {
  const operation: Operation = operations[name];
  const shape = operation.body;

  return async (c) => {
    const maxBytes = isRaw(shape) ? shape.maxBytes : operation.maxBodyBytes;
    const bytes = shape && (await readBody(c.req.raw, maxBytes));
    const body = bytes && !isRaw(shape) ? validate(shape, jsonBody(bytes), "The body") : bytes;
    const request: Admitted = {
      env: c.env,
      origin: new URL(c.req.url).origin,
      headers: c.req.raw.headers,
      params: c.req.param(),
      query: c.req.valid("query"),
      body,
      caller: c.get("caller"),
      slug: slugOf(c),
      repo: c.get("repo"),
    };
    const idempotency = request.repo && idempotencyOf(c, bytes);
    const ask = (lacksObjects: boolean): Promise<Response> =>
      perform(name, request, { idempotency, lacksObjects }).then((output) =>
        respond(operation, output),
      );

    if (!request.repo || c.req.header(LACKS_OBJECTS_HEADER) !== "true") return ask(false);
    return (await throughForge(c.env, request.repo, () => ask(false))) ?? ask(true);
  };
}

function slugOf(c: Context<HonoEnv>): string {
  return `${c.req.param("owner")}/${c.req.param("name")}`;
}

function idempotencyOf(c: Context<HonoEnv>, body: Uint8Array | undefined): Idempotency | undefined {
  const key = c.req.header(IDEMPOTENCY_HEADER);
  if (!key) return undefined;
  if (key.length > MAX_IDEMPOTENCY_KEY_LENGTH) {
    const detail = `An Idempotency-Key has at most ${MAX_IDEMPOTENCY_KEY_LENGTH} characters.`;
    throw Problem.invalid("idempotency-key-too-long", detail);
  }
  const { pathname, search } = new URL(c.req.url);
  const request = [c.req.method, pathname.toLowerCase(), search, sha256Hex(body ?? "")];
  return { key: `${c.get("caller")?.actor.id} ${key}`, fingerprint: sha256Hex(request.join("\n")) };
}

function respond({ output: shape, status = 200 }: Operation, output: unknown): Response {
  if (output === null) return new Response(null, { status: 204 });
  const code = typeof status === "number" ? status : status.of(output as never);
  if (!isRaw(shape)) return Response.json(output, { status: code });
  const headers = {
    "content-type": shape.mediaType,
    "x-content-type-options": "nosniff",
    // nginx would otherwise hold a stream's events back until it had a buffer of them.
    "x-accel-buffering": "no",
  };
  return new Response(output as string | ReadableStream, { status: code, headers });
}
