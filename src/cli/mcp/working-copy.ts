import type { Calls } from "../../api/calls.ts";
import { currentTask } from "../current-task.ts";
import { judgeWorkingCopy } from "../gates/judge.ts";
import { forgetScopes } from "../hooks/scoped-files.ts";
import type { Session } from "../session.ts";

/** The service's calls, with what the commands would take from the checkout filled in. */
export function onWorkingCopy(session: Session): Calls {
  const { client, git } = session;
  async function at(commit: string | undefined): Promise<{ tree?: string }> {
    return commit ? {} : { tree: (await session.snapshot()).tree };
  }

  return {
    ...client,

    async briefLearnings({ body = {} } = {}) {
      return client.briefLearnings({ body: { ...body, ...(await at(body.commit)) } });
    },

    async addLearning({ body, query }) {
      const source_task = body.source_task ?? (await currentTask(session));
      const cited = body.citations?.length ? await at(body.commit) : {};
      const added = await client.addLearning({ query, body: { ...body, ...cited, source_task } });
      forgetScopes(git);
      return added;
    },

    async judgeCompletion({ query = {}, body = {} } = {}) {
      const isOthers = query.task !== undefined && query.task !== (await currentTask(session));
      if (query.commit || isOthers) return client.judgeCompletion({ query, body });
      return judgeWorkingCopy(session, { onDemand: body.on_demand ?? undefined, peek: true });
    },

    async startRun({ body }) {
      const revision = body.commit ?? (await git.findCommit("HEAD"));
      const commit = revision && (await session.commit(revision));
      const task_id = body.task_id ?? (await currentTask(session));
      return client.startRun({ body: { ...body, commit, task_id } });
    },
  };
}
