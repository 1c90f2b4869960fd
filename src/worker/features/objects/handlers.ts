import type { objectOperations } from "../../../api/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { Handlers } from "../../platform/handler.ts";
import { objectQueries } from "../../platform/object-store/queries.ts";
import { HeadStore } from "../../platform/record/heads.ts";
import { wakeCommits } from "../ci/jobs.ts";

export const objectHandlers: Handlers<typeof objectOperations> = {
  async uploadObjects({ repo, body }) {
    const count = await repo.upload(body);
    await wakeCommits(repo);
    return count;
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
