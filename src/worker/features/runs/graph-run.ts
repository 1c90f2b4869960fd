import {
  WorkflowEntrypoint,
  type WorkflowEvent,
  type WorkflowStep,
  type WorkflowStepConfig,
} from "cloudflare:workers";
import type { Offer } from "../../../core/runs/offer.ts";
import type { Env } from "../../platform/env.ts";
import { logError } from "../../platform/log.ts";
import { RunData } from "./data.ts";
import { makeCall } from "./hosted/call.ts";
import type { Driver } from "./store/turns.ts";
import { TurnStore } from "./store/turns.ts";
import type { RunParams } from "./store/workflows.ts";
import { takeTurn } from "./turns.ts";

/** For faults of the platform. What a model or a worker gets wrong is the engine's to retry. */
const STEP: WorkflowStepConfig = {
  retries: { limit: 5, delay: 500, backoff: "exponential" },
  timeout: "30 minutes",
};

const INTERNAL = {
  code: "INTERNAL",
  message: "The service could not go on with this run. Its log says why; the run can be resumed.",
};

/**
 * Gives a run's steps their order. All that it knows is in the record and in R2, so its step
 * results stay tiny and any step can be repeated.
 */
export class GraphRun extends WorkflowEntrypoint<Env, RunParams> {
  override async run({ payload }: WorkflowEvent<RunParams>, step: WorkflowStep): Promise<void> {
    const { repo: identity, ...driver } = payload;
    const data = RunData.unattended(this.env, identity, driver.id);
    const { repo } = data;
    const giveUp = async (error: unknown): Promise<void> => {
      await step.do("give up", STEP, async () => {
        logError(this.env, { repo: repo.slug, run: driver.id }, error);
        await repo.update(TurnStore).fail(driver, INTERNAL);
      });
    };

    const attempts = new Map<string, Promise<void>>();
    try {
      for (let turn = 1; ; turn++) {
        // A restart delivers a used event again, so no two waits share a type.
        const type = `wake-${turn}`;
        const next = await step.do(`turn ${turn}`, STEP, () => takeTurn(data, driver, type));
        for (const offer of next.hosted.filter(({ id }) => !attempts.has(id))) {
          attempts.set(offer.id, work(step, data, driver, offer).catch(giveUp));
        }
        if (next.action === "end") break;
        if (next.action === "wait") await step.waitForEvent(type, { type, timeout: "365 days" });
      }
    } catch (error) {
      await giveUp(error);
    }
    await Promise.all(attempts.values());
  }
}

/** Works one hosted attempt beside the engine, as a pull worker would: a step for each call. */
async function work(
  step: WorkflowStep,
  data: RunData,
  driver: Driver,
  offer: Offer,
): Promise<void> {
  if (offer.backoffMs > 0) await step.sleep(`backoff ${offer.id}`, offer.backoffMs);
  let goesOn = true;
  for (let call = 1; goesOn; call++) {
    goesOn = await step.do(`call ${offer.id} ${call}`, STEP, () =>
      makeCall(data, driver, offer, call),
    );
  }
}
