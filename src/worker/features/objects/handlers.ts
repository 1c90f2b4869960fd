import type { objectOperations } from "../../../api/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { Handlers } from "../../platform/handler.ts";
import { objectQueries } from "../../platform/object-store/queries.ts";
import { HeadStore } from "../../platform/record/heads.ts";
import { openRepo } from "../../platform/repo.ts";
import { wakeCommits } from "../ci/jobs.ts";

export const objectHandlers: Handlers<typeof objectOperations> = {
  async uploadObjects({ repo, body }) {
    const count = await repo.upload(body);
    await wakeCommits(repo);
    return count;
  },

  async getCommit({ env, repo, params }) {
    const held = openRepo(env, repo, { lacksObjects: true }).git(objectQueries);
    const start = params.id.toLowerCase();
    const id = /^[0-9a-f]{4,40}$/.test(start) && (await held.commitByPrefix(start));
    const commit = id && (await held.commit(id));
    if (commit) return { id: commit.id, tree: commit.tree };
    const detail = `No one commit here has the id ${params.id}. \`proofhouse open commits REV\` uploads one.`;
    throw Problem.notFound("commit-not-found", detail);
  },

  async push({ repo, actor, body }) {
    const files = await repo.git(objectQueries).commitFiles(body.commit);
    if (!files) {
      const detail = `Commit ${body.commit}, or one of its trees, has not been uploaded.`;
      throw Problem.invalid("commit-incomplete", detail);
    }
    const trusted_tip = await repo.write(HeadStore).report(actor, body);
    const { absent: _, ...counts } = files;
    return { commit: body.commit, ...counts, trusted_tip };
  },
};
