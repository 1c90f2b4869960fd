import { pureChecks } from "../../../api/pure-checks.ts";
import type { researchOperations } from "../../../api/research.ts";
import { originOf, sourcesOf } from "../../../core/research/task-sources.ts";
import type { Handlers } from "../../platform/handler.ts";
import { TaskStore } from "../tasks/store/tasks.ts";
import { judgeAt } from "./judge.ts";
import { readIssue } from "./read-issue.ts";
import { ResearchStore } from "./store/research.ts";

export const researchHandlers: Handlers<typeof researchOperations> = {
  checkResearch: ({ body }) => pureChecks.checkResearch(body),

  checkResearchAtCommit: ({ repo, actor, body }) =>
    judgeAt(repo, body.commit, body.research, sourcesOf(body, originOf(actor))),

  async registerSources({ env, repo, actor, params, body }) {
    // An unknown task is refused before the forge is troubled.
    await repo.read(TaskStore).get(params.id);
    const issue = body.issue === undefined ? undefined : await readIssue(env, repo, body.issue);
    return repo
      .write(ResearchStore)
      .register(actor, params.id, sourcesOf(body, originOf(actor), issue));
  },

  async submitResearch({ repo, actor, params, body: { research } }) {
    const { sources, commit, registration } = await repo.read(ResearchStore).frozen(params.id);
    const verdict = await judgeAt(repo, commit, research, sources);
    return repo.write(ResearchStore).record(actor, params.id, registration, { research, verdict });
  },

  getResearch: ({ repo, params }) => repo.read(ResearchStore).get(params.id),

  listResearchQuestions: ({ repo, query }) => repo.read(ResearchStore).asking(query),

  answerGap: ({ repo, actor, params, body }) =>
    repo.write(ResearchStore).answer(actor, params.id, body),
};
