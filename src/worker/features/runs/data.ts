import { randomHex } from "../../../core/digest.ts";
import type { Outcome, Run } from "../../../core/graphs/engine/run.ts";
import { KIB } from "../../../core/limits.ts";
import { Problem } from "../../../core/problem.ts";
import { byteLength } from "../../../core/text.ts";
import type { RepoIdentity } from "../../platform/durable-objects.ts";
import type { Env } from "../../platform/env.ts";
import { openRepo, type Repo } from "../../platform/repo.ts";
import type { RunAtCheckpoint, RunRow, Stored } from "./store/row.ts";
import { RunStore } from "./store/runs.ts";

const RUN_ID = /^run_[0-9a-f]{1,64}$/;

/**
 * The most that the record takes along with an event, which spares a write to R2 and a read. It has
 * 10 GB for all time, so it takes less of what stays than of what the next turn replaces.
 */
export const RECORD_TAKES_BYTES = { lasting: 8 * KIB, passing: 64 * KIB };

/**
 * A run's values. Large ones are in R2 under `<repository id>/<run id>/`, each written once under a
 * new name that counts only when the record has taken it, so no retry or race can change one.
 */
export class RunData {
  readonly env: Env;
  readonly repo: Repo;
  readonly id: string;

  constructor(env: Env, repo: Repo, id: string) {
    if (!RUN_ID.test(id)) throw Problem.notFound("run-not-found", "That is not a run's id.");
    this.env = env;
    this.repo = repo;
    this.id = id;
  }

  /** For the engine's turns, which have nobody to ask for a missing git object. */
  static unattended(env: Env, repo: RepoIdentity, id: string): RunData {
    return new RunData(env, openRepo(env, repo, { lacksObjects: true }), id);
  }

  storeCheckpoint(run: Run): Promise<Stored> {
    const { passing, lasting } = RECORD_TAKES_BYTES;
    return this.#store("checkpoints", run, run.status === "running" ? passing : lasting);
  }

  storeOutcome(outcome: Outcome): Promise<Stored> {
    return this.#store("outputs", outcome, RECORD_TAKES_BYTES.lasting);
  }

  outcome(stored: Stored): Promise<Outcome> {
    return this.#load(stored);
  }

  /** An attempt's whole reply, if it gave one. */
  async reply(attemptId: string): Promise<string | undefined> {
    const stored = await this.repo.read(RunStore).storedOutcome(this.id, attemptId);
    const outcome = stored && (await this.outcome(stored));
    return outcome && "reply" in outcome ? outcome.reply : undefined;
  }

  /** The record's row and the checkpoint that it names. */
  async current(known?: RunAtCheckpoint): Promise<{ row: RunRow; run: Run }> {
    const { row, checkpoint } = known ?? (await this.repo.read(RunStore).standing(this.id));
    return { row, run: await this.#load<Run>(checkpoint) };
  }

  async get<T>(name: string): Promise<T | undefined> {
    return (await this.env.RUN_DATA.get(this.#key(name)))?.json<T>();
  }

  async put(name: string, value: unknown): Promise<void> {
    await this.env.RUN_DATA.put(this.#key(name), JSON.stringify(value));
  }

  /** For a value that the record did not take. */
  async discard({ name, text }: Stored): Promise<void> {
    if (text === undefined) await this.env.RUN_DATA.delete(this.#key(name));
  }

  async #store(folder: string, value: unknown, recordTakes: number): Promise<Stored> {
    const name = `${folder}/${randomHex(8)}`;
    const text = JSON.stringify(value);
    if (byteLength(text) <= recordTakes) return { name, text };
    await this.env.RUN_DATA.put(this.#key(name), text);
    return { name };
  }

  async #load<T>({ name, text }: Stored): Promise<T> {
    const value = text === undefined ? await this.get<T>(name) : JSON.parse(text);
    if (value === undefined) throw new Error(`The run's ${name} is missing from R2.`);
    return value;
  }

  #key(name: string): string {
    return `${this.repo.id}/${this.id}/${name}`;
  }
}
