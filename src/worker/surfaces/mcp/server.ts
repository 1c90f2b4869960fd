import { type CallToolResult, createMcpHandler } from "@modelcontextprotocol/server";
import { resultOf, type ToolHost, toolServer } from "../../../api/mcp/server.ts";
import type { Tool } from "../../../api/mcp/tool.ts";
import { Problem } from "../../../core/problem.ts";
import { validate } from "../../../core/validation.ts";
import { authorize } from "../../platform/access/authorize.ts";
import type { Caller } from "../../platform/access/caller.ts";
import type { RepoIdentity } from "../../platform/durable-objects.ts";
import { orMissing, throughForge } from "../../platform/forge/fetch-missing.ts";
import type { Exchange } from "../../platform/handler.ts";
import { logError } from "../../platform/log.ts";
import { lackOfRoom } from "../../platform/storage/disk.ts";
import { localCalls } from "../operations.ts";

const SIGHT = `These tools cannot see your working copy, so they take the full id of a commit that was uploaded with \`proofhouse push\`; where you have a shell, \`proofhouse gates run\` and \`proofhouse gates check\` work on uncommitted files too.`;

const UNAVAILABLE = {
  status: "unavailable",
  detail: "The service lacks git objects that this needs, so nothing that rests on them can pass.",
  remedy: "Run `proofhouse push COMMIT` in a checkout that has the commit, then ask again.",
};

/** One authenticated request. */
export interface Visit {
  exchange: Exchange;
  caller: Caller;
  repo: RepoIdentity;
  requestId: string;
}

/** Stateless: each request gets a server of its own, which offers what its token may call. */
export function serveMcp(request: Request, message: unknown, visit: Visit): Promise<Response> {
  const host: ToolHost = {
    sight: SIGHT,
    role: () => visit.caller.actor.role,
    call: (tool, input) => call(visit, tool, input).catch((error) => failure(visit, error)),
  };
  return createMcpHandler(() => toolServer(host)).fetch(request, { parsedBody: message });
}

async function call(visit: Visit, tool: Tool, input: object): Promise<CallToolResult> {
  const { exchange, caller, repo } = visit;
  authorize(caller, tool.operation);
  validate(tool.input, input, "The input");
  const run = (lacksObjects: boolean): Promise<object> =>
    tool.run(localCalls(exchange, caller, repo.slug, { lacksObjects }), input);
  const asked = await orMissing(run(false));
  const answer =
    "answer" in asked ? asked.answer : await throughForge(exchange.env, repo, () => run(false));
  if (answer) return resultOf(answer);
  // As the client does when it has nothing more to upload, but saying first what would help.
  return run(true).then(
    (lesser) => resultOf({ unavailable: UNAVAILABLE, ...lesser }),
    (error) => failure(visit, error, { unavailable: UNAVAILABLE }),
  );
}

async function failure(
  { exchange, repo, requestId }: Visit,
  error: unknown,
  lead = {},
): Promise<CallToolResult> {
  if (error instanceof Problem) return resultOf({ ...lead, ...error.document }, true);
  logError(exchange.env, { request_id: requestId, route: "POST /mcp", repo: repo.slug }, error);
  const detail = `The service failed. Its log has the cause, under ${requestId}.`;
  const cause = (await lackOfRoom(exchange.env, error))?.document ?? { code: "internal", detail };
  return resultOf({ ...lead, ...cause }, true);
}
