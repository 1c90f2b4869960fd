import pRetry from "p-retry";
import { randomHex } from "../../core/digest.ts";
import type { Config } from "../config.ts";
import { usageError } from "../exit.ts";
import { progress } from "../output.ts";
import { clientFor, holderOf } from "../service-client.ts";
import { STEPS, type Trial } from "./steps.ts";

interface StepResult {
  name: string;
  status: "pass" | "fail" | "skipped";
  detail: string;
}

/** Takes a scratch repository through every step that can be reached, and then deletes it. */
export async function selftest(
  config: Config,
  waitMs: number,
): Promise<{ ok: boolean; repo: string; steps: StepResult[] }> {
  await pRetry(() => clientFor(config).health(), {
    retries: waitMs > 0 ? Number.POSITIVE_INFINITY : 0,
    maxRetryTime: waitMs || undefined,
    maxTimeout: 5000,
  });
  if ((await holderOf(config)).role !== "root") {
    throw usageError(
      "The selftest registers a repository. Set PROOFHOUSE_TOKEN to the root token.",
    );
  }

  const repo = `selftest/${randomHex(8)}`;
  const client = clientFor({ ...config, repo });
  const trial: Trial = { url: config.url, repo, client };
  await client.registerRepo();

  const steps: StepResult[] = [];
  const hasPassed = (name: string): boolean =>
    steps.some((step) => step.name === name && step.status === "pass");
  for (const { name, after, shows, run } of STEPS) {
    progress(`Trying: ${name}`);
    if (after && !hasPassed(after)) {
      steps.push({ name, status: "skipped", detail: `It needs the step "${after}".` });
      continue;
    }
    steps.push(
      await run(trial).then(
        () => ({ name, status: "pass", detail: shows }),
        (error: Error) => ({ name, status: "fail", detail: error.message }),
      ),
    );
  }
  progress("");
  return { ok: steps.every(({ status }) => status === "pass"), repo, steps };
}
