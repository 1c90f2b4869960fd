import { pureChecks } from "../../../api/pure-checks.ts";
import type { runOperations } from "../../../api/runs.ts";
import { Problem } from "../../../core/problem.ts";
import type { Handlers } from "../../platform/handler.ts";
import { answerClaim, answerInterrupt, claimNode, getClaim } from "./claims.ts";
import { RunData } from "./data.ts";
import { runDocument } from "./document.ts";
import { eventStream } from "./event-stream.ts";
import { startRun, uploadedTree } from "./start.ts";
import { RunStore } from "./store/runs.ts";

export const runHandlers: Handlers<typeof runOperations> = {
  checkGraph: ({ body }) => pureChecks.checkGraph(body),

  startRun: ({ env, repo, actor, body }) => startRun(env, repo, actor, body),

  listRuns: ({ repo, actor, query: { graphs, ...query } }) =>
    repo.read(RunStore).list({ ...query, vouchedTo: graphs === "trusted" ? actor.id : undefined }),

  getRun: ({ env, repo, params }) => runDocument(new RunData(env, repo, params.id)),

  async runEvents({ repo, params, query, headers }) {
    // Asked first so that an unknown run is a 404, and not a stream that breaks.
    await repo.read(RunStore).get(params.id);
    return eventStream(repo, params.id, Number(headers.get("last-event-id")) || query.after);
  },

  async runOutput({ env, repo, params }) {
    const reply = await new RunData(env, repo, params.id).reply(params.attempt);
    if (reply !== undefined) return reply;
    throw Problem.notFound("output-not-found", "This run has no reply from such an attempt.");
  },

  claimNode: ({ env, repo, actor, params, query }) =>
    claimNode(new RunData(env, repo, params.id), actor, query),

  getClaim: ({ env, repo, params }) => getClaim(new RunData(env, repo, params.id), params.lease),

  answerClaim: ({ env, repo, actor, params, body }) =>
    answerClaim(new RunData(env, repo, params.id), actor, params.lease, body),

  answerRun: ({ env, repo, actor, params, body }) =>
    answerInterrupt(new RunData(env, repo, params.id), actor, body),

  cancelRun: ({ repo, actor, params }) => repo.write(RunStore).cancel(actor, params.id),

  async resumeRun({ repo, actor, params, body }) {
    const { tree, commit } = await repo.read(RunStore).get(params.id);
    // Its files may have been collected since it stopped.
    if (tree) await uploadedTree(repo, { commit, tree });
    return repo.write(RunStore).resume(actor, params.id, body.limits);
  },
};
