import { SERVICE } from "../../../core/actor.ts";
import { Problem } from "../../../core/problem.ts";
import type { Env } from "../../platform/env.ts";
import { openRepo, type Repo } from "../../platform/repo.ts";
import { judge } from "./judge.ts";
import { VerdictStore } from "./store/verdicts.ts";

const MAX_JUDGED_AGAIN = 200;

/** An approval is for content, so it can settle any task or commit that waits, not just one. */
export async function judgeWaitingAgain(env: Env, repo: Repo): Promise<void> {
  const held = openRepo(env, repo, { lacksObjects: true });
  const waiting = await held.read(VerdictStore).awaitingMaintainer();
  for (const { kind, id } of waiting.slice(0, MAX_JUDGED_AGAIN)) {
    await judge(held, { [kind]: id, asker: SERVICE }).catch((error) => {
      // One that cannot be judged stays on the list, and its own page says why.
      if (!(error instanceof Problem)) throw error;
    });
  }
}
