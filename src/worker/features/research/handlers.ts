import { pureChecks } from "../../../api/pure-checks.ts";
import type { researchOperations } from "../../../api/research.ts";
import { originOf, sourcesOf } from "../../../core/research/task-sources.ts";
import { readIssue } from "./read-issue.ts";
import { judgeAt } from "./judge.ts";
import type { Handlers } from "../../platform/handler.ts";

export const researchHandlers: Handlers<typeof researchOperations> = {
  checkResearch: ({ body }) => pureChecks.checkResearch(body),

  checkResearchAtCommit: ({ repo, actor, body }) =>
    judgeAt(repo, body.commit, body.research, sourcesOf(body, originOf(actor))),

  async registerSources({ env, repo, actor, params, body }) {
    // An unknown task is refused before the forge is troubled.
    await repo.record.tasks.get(params.id);
    const issue = body.issue === undefined ? undefined : await readIssue(env, repo, body.issue);
    return repo.write.research.register(actor, params.id, sourcesOf(body, originOf(actor), issue));
  },

  async submitResearch({ repo, actor, params, body: { research } }) {
    const { sources, commit, registration } = await repo.record.research.frozen(params.id);
    const verdict = await judgeAt(repo, commit, research, sources);
    return repo.write.research.record(actor, params.id, registration, { research, verdict });
  },

  getResearch: ({ repo, params }) => repo.record.research.get(params.id),

  listResearchQuestions: ({ repo, query }) => repo.record.research.asking(query),

  answerGap: ({ repo, actor, params, body }) => repo.write.research.answer(actor, params.id, body),
};
