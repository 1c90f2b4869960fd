import { pureChecks } from "../../../api/pure-checks.ts";
import type { researchOperations } from "../../../api/research.ts";
import type { Actor } from "../../../core/actor.ts";
import {
  JUDGE_INSTRUCTIONS,
  type Ruled,
  type Ruling,
} from "../../../core/research/support/ruling.ts";
import { originOf, sourcesOf } from "../../../core/research/task-sources.ts";
import type { Handlers } from "../../platform/handler.ts";
import { TaskStore } from "../tasks/store/tasks.ts";
import { checkQuotes, judgeAnswers, listCases } from "./judge.ts";
import { readIssue } from "./read-issue.ts";
import { ResearchStore } from "./store/research.ts";

export const researchHandlers: Handlers<typeof researchOperations> = {
  checkResearch: ({ body }) => pureChecks.checkResearch(body),

  checkResearchAtCommit({ env, repo, actor, body }) {
    const sources = sourcesOf(body, originOf(actor));
    return judgeAnswers(env, repo, { ...body, sources }, rulingsOf(actor, body.rulings));
  },

  listCasesAtCommit: ({ repo, actor, body }) =>
    listCases(repo, { ...body, sources: sourcesOf(body, originOf(actor)) }),

  async registerSources({ env, repo, actor, params, body }) {
    // An unknown task is refused before the forge is troubled.
    await repo.read(TaskStore).get(params.id);
    const issue = body.issue === undefined ? undefined : await readIssue(env, repo, body.issue);
    return repo
      .write(ResearchStore)
      .register(actor, params.id, sourcesOf(body, originOf(actor), issue));
  },

  async submitResearch({ env, repo, actor, params, body: { research, rulings } }) {
    const frozen = await repo.read(ResearchStore).frozen(params.id);
    // A verdict that will be thrown away is not worth a model's time.
    const verdict = frozen.isSpent
      ? await checkQuotes(repo, { ...frozen, research })
      : await judgeAnswers(env, repo, { ...frozen, research }, rulingsOf(actor, rulings));
    return repo
      .write(ResearchStore)
      .record(actor, params.id, frozen.registration, { research, verdict });
  },

  async listCasesForTask({ repo, params, body: { research } }) {
    const frozen = await repo.read(ResearchStore).frozen(params.id);
    if (frozen.isSpent) return { instructions: JUDGE_INSTRUCTIONS, cases: [] };
    return listCases(repo, { ...frozen, research });
  },

  getResearch: ({ repo, params }) => repo.read(ResearchStore).get(params.id),

  listResearchQuestions: ({ repo, query }) => repo.read(ResearchStore).asking(query),

  answerGap: ({ repo, actor, params, body }) =>
    repo.write(ResearchStore).answer(actor, params.id, body),
};

function rulingsOf(actor: Actor, rulings: readonly Ruling[] = []): Ruled[] {
  return rulings.map((ruling) => ({ ...ruling, origin: originOf(actor) }));
}
