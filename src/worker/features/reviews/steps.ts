/** The work of a graph's `review` nodes. */

import { Problem } from "../../../core/problem.ts";
import { type PartMaterial, partMaterial } from "../../../core/reviews/material.ts";
import { challengeReplySchema, findReplySchema } from "../../../core/reviews/replies.ts";
import {
  beginRound,
  type Round,
  type RoundInput,
  roundIn,
  settlePart,
  takeReply,
} from "../../../core/reviews/round.ts";
import type { Run } from "../../../core/runs/engine/run.ts";
import type { ReviewNode } from "../../../core/runs/format/node.ts";
import { valueAt } from "../../../core/runs/paths.ts";
import type { Env } from "../../platform/env.ts";
import { askingForge } from "../../platform/forge/fetch-missing.ts";
import type { Repo } from "../../platform/repo.ts";
import { RecallStore } from "../learnings/store/recall.ts";
import { reviewQueries } from "./git-queries.ts";

export async function reviewStep(
  { env, repo }: { env: Env; repo: Repo },
  run: Run,
  node: ReviewNode,
): Promise<PartMaterial | Round> {
  const input = valueAt(run.state, "input.round") as RoundInput;
  const round = roundIn(run.state) ?? beginRound(input);
  const reply = node.from === undefined ? undefined : valueAt(run.state, node.from);
  switch (node.step) {
    case "part":
      return partMaterial(input, round, await diffOf(repo, input, round));
    case "check":
      return check(env, repo, input, round, reply);
    case "settle": {
      const refuted = challengeReplySchema.safeParse(reply).data?.refuted ?? [];
      const failure = run.history.findLast(({ error }) => error)?.error?.message;
      return settlePart(input, round, refuted, failure);
    }
  }
}

async function diffOf(repo: Repo, { parts }: RoundInput, { settled }: Round): Promise<string[]> {
  const texts = await repo.git(reviewQueries).pieceTexts(parts[settled] ?? []);
  if (texts.every((text) => text !== undefined)) return texts;
  const detail = "The change's files are no longer held. Run `proofhouse review` again.";
  throw Problem.unavailable("commit-incomplete", detail);
}

/** What is no reply of `find` is taken as none, which leaves the part unreviewed. */
async function check(
  env: Env,
  repo: Repo,
  input: RoundInput,
  round: Round,
  given: unknown,
): Promise<Round> {
  const reply = findReplySchema.safeParse(given).data;
  if (!reply) return round;
  const { findings } = reply;
  if (findings.length === 0) return takeReply(input, round, reply, []);

  const { tree, baseTree, isFirstRound } = input;
  const sources = { tree, baseTree, isFirstRound, pieces: input.parts.flat(), findings };
  const places = await askingForge(env, repo, (asked) =>
    asked.git(reviewQueries).locateQuotes(sources),
  );
  const screened = await repo
    .read(RecallStore)
    .screen(findings.map(({ text, severity }, at) => ({ text, severity, file: places[at]?.file })));
  const checked = findings.map((raised, at) => ({
    raised,
    place: places[at],
    rejectedBy: screened.findings[at]?.rejected_by ?? undefined,
  }));
  return takeReply(input, round, reply, checked);
}
