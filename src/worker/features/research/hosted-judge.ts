import pLimit from "p-limit";
import { randomHex } from "../../../core/digest.ts";
import { costOf, estimateTokens, NO_USAGE } from "../../../core/models/usage.ts";
import { Problem } from "../../../core/problem.ts";
import { MAX_CASE_CHARACTERS, MAX_JUDGE_CALLS } from "../../../core/research/limits.ts";
import {
  JUDGE_INSTRUCTIONS,
  type JudgeCase,
  noRuling,
  type Ruling,
  readRuling,
} from "../../../core/research/support/ruling.ts";
import type { Env } from "../../platform/env.ts";
import { callModel } from "../../platform/models/call.ts";
import { type Model, openModel } from "../../platform/models/model.ts";
import { SettingStore } from "../../platform/record/settings.ts";
import type { Repo } from "../../platform/repo.ts";
import { JudgeCallStore } from "./store/judge-calls.ts";

/** A Worker may have six requests open. */
const AT_ONCE = 5;
/** A ruling is a sentence. The rest is room for a model that reasons first. */
const MAX_OUTPUT_TOKENS = 2048;
/** No call starts later than this into a check, so that the last ends before the CLI gives up. */
const START_WITHIN_MS = 30_000;
const CALL_TIMEOUT_MS = 45_000;

/** Gives a ruling for every case, though it may only say why there is none. */
type Judge = (cases: readonly JudgeCase[]) => Promise<Ruling[]>;

/** The repository's judge for one check. Nothing if it has no model, or has turned the judge off. */
export async function hostedJudge(env: Env, repo: Repo): Promise<Judge | undefined> {
  const { research, ceilings } = await repo.read(SettingStore).get();
  if (!research.judge) return undefined;
  try {
    const model = await openModel(env, repo, research.judge_model);
    return (cases) => ruleOn(repo, model, cases, ceilings.maxCostUsd ?? Infinity);
  } catch (error) {
    if (!(error instanceof Problem) || error.document.status >= 500) throw error;
    const isUnwanted = error.document.code === "model-not-configured" && !research.judge_model;
    if (isUnwanted) return undefined;
    return async (cases) => cases.map(({ id }) => noRuling(id, error.message));
  }
}

async function ruleOn(
  repo: Repo,
  model: Model,
  cases: readonly JudgeCase[],
  maxCostUsd: number,
): Promise<Ruling[]> {
  if (cases.length === 0) return [];
  const ids = cases.map(({ id }) => id);
  const remembered = await repo.read(JudgeCallStore).rulings(model.name, ids);
  const known = new Set(remembered.map(({ id }) => id));
  const unknown = cases.filter(({ id }) => !known.has(id));

  const calls = repo.update(JudgeCallStore);
  const lastStart = Date.now() + START_WITHIN_MS;
  let callsLeft = MAX_JUDGE_CALLS;
  let usdLeft = maxCostUsd;
  /** Once the provider has failed, the other cases would only wait to be told the same. */
  let outage: string | undefined;

  async function ask({ id, prompt }: JudgeCase): Promise<Ruling> {
    if (prompt.length > MAX_CASE_CHARACTERS) {
      return noRuling(
        id,
        `With its passages it is over ${MAX_CASE_CHARACTERS} characters: quote less.`,
      );
    }
    if (outage) return noRuling(id, outage);
    if (callsLeft-- <= 0 || Date.now() > lastStart) {
      return noRuling(id, "One check judges only so many. The next goes on from here.");
    }
    const inputTokens = estimateTokens(JUDGE_INSTRUCTIONS.length + prompt.length);
    const mostUsd = costOf(
      { ...NO_USAGE, inputTokens, outputTokens: MAX_OUTPUT_TOKENS },
      model.price,
    );
    if (mostUsd > usdLeft)
      return noRuling(id, "The check could cost more than ceilings.maxCostUsd.");
    usdLeft -= mostUsd;
    const call = randomHex(16);
    if (!(await calls.reserve(call, model.name, id, mostUsd))) {
      return noRuling(id, "The judge could cost more today than research.judge_daily_usd.");
    }

    const answer = await callModel(model, {
      system: JUDGE_INSTRUCTIONS,
      messages: [{ role: "user", content: prompt }],
      maxOutputTokens: MAX_OUTPUT_TOKENS,
      timeoutMs: CALL_TIMEOUT_MS,
    });
    const failure = "failure" in answer ? answer.failure : undefined;
    if (failure?.code === "PROVIDER_ERROR") outage = failure.message;
    const ruling = failure
      ? noRuling(id, failure.message)
      : readRuling(id, "reply" in answer ? answer.reply : "");
    usdLeft += mostUsd - answer.usage.costUsd;
    return calls.settle(call, model.name, answer.usage.costUsd, ruling);
  }

  return [...remembered, ...(await pLimit(AT_ONCE).map(unknown, ask))];
}
