import type { Claim } from "../../api/runs.ts";
import { newId } from "../../core/digest.ts";
import { Problem } from "../../core/problem.ts";
import { EXIT, usageError } from "../exit.ts";
import { warn } from "../output.ts";
import type { Session } from "../session.ts";
import { answerWithCommand } from "./exec.ts";
import { readRun } from "./follow.ts";
import { withRetry } from "./retry.ts";

export const DEFAULT_JOBS = 2;
/** Short, because a claim made for a worker that has just gone is lost until its lease expires. */
const WAIT_SECONDS = 1;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface WorkerOptions {
  exec: string;
  jobs: number;
  allowMutations?: boolean;
}

/** Claims nodes of pull runs and gives each to a command. */
export class Worker {
  readonly #session: Session;
  readonly #options: WorkerOptions;
  readonly #stop = new AbortController();
  /** Told of each node as it is taken. */
  onClaim: (id: string, claim: Claim) => void = () => {};

  constructor(session: Session, options: WorkerOptions) {
    this.#session = session;
    this.#options = options;
  }

  /** Ends the commands that are running, and takes no more. */
  stop(): void {
    this.#stop.abort();
  }

  /** Calls `round` over and over in each of the worker's lanes, until it gives false. */
  async inLanes(round: () => Promise<boolean>): Promise<void> {
    let signalled = false;
    const onSignal = (): void => {
      signalled = true;
      this.stop();
    };
    const lane = async (): Promise<void> => {
      try {
        while (!this.#stop.signal.aborted && (await round()));
      } catch (error) {
        this.stop();
        throw error;
      }
    };
    for (const signal of SIGNALS) process.once(signal, onSignal);
    const lanes = await Promise.allSettled(Array.from({ length: this.#options.jobs }, lane));
    for (const signal of SIGNALS) process.off(signal, onSignal);
    if (signalled) process.exit(EXIT.unjudged);
    for (const ended of lanes) if (ended.status === "rejected") throw ended.reason;
  }

  /** Works one run until it ends or asks a question. */
  work(id: string): Promise<void> {
    return this.inLanes(async () => {
      if (await this.workOne(id, WAIT_SECONDS)) return true;
      const state = await this.stateOf(id);
      if (state !== "needs-mutations") return state === "running";
      throw usageError(
        `The next node can change files. To allow that: proofhouse work --run ${id} --exec CMD --allow-mutations`,
      );
    });
  }

  /** Works a node if one is ready, and says whether one was. */
  async workOne(id: string, wait: number): Promise<boolean> {
    const { client, checkout } = this.#session;
    const query = { wait, read_only: !this.#options.allowMutations };
    // One key for every try, so that a claim whose answer was lost is given again.
    const idempotencyKey = newId("claim");
    const claim = await withRetry(() =>
      client.claimNode({ params: { id }, query, idempotencyKey }),
    );
    if (!claim) return false;

    this.onClaim(id, claim);
    const job = { command: this.#options.exec, root: checkout?.root ?? process.cwd(), runId: id };
    const body = await answerWithCommand({ ...job, claim, signal: this.#stop.signal });
    if (!body) return true;
    try {
      await withRetry(() => client.answerClaim({ params: { id, lease: claim.lease }, body }));
    } catch (error) {
      if (!(error instanceof Problem) || error.document.status !== 409) throw error;
      warn(`${claim.nodeId}: ${error.message}`);
    }
    return true;
  }

  /** `needs-mutations`: all that is left to claim is what this worker may not take. */
  async stateOf(id: string): Promise<"running" | "needs-mutations" | "idle"> {
    const { status, open } = await readRun(this.#session.client, id);
    if (status !== "running") return "idle";
    const isBarred = open.length > 0 && open.every(({ mutating, claimed }) => mutating && !claimed);
    return isBarred && !this.#options.allowMutations ? "needs-mutations" : "running";
  }
}
