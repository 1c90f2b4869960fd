import { KIB } from "../../../core/limits.ts";
import { Problem } from "../../../core/problem.ts";
import { fromCheckpoint, toCheckpoint } from "../../../core/runs/engine/checkpoint.ts";
import type { AttemptOutcome, Run } from "../../../core/runs/engine/run.ts";
import { discardContent, loadContent, stageContent } from "../../platform/attachments.ts";
import type { RepoIdentity } from "../../platform/durable-objects.ts";
import type { Env } from "../../platform/env.ts";
import type { Content } from "../../platform/record/attachments.ts";
import { openRepo, type Repo } from "../../platform/repo.ts";
import type { RunAtCheckpoint, RunRow } from "./store/row.ts";
import { RunStore } from "./store/runs.ts";

const RUN_ID = /^run_[0-9a-f]{1,64}$/;

/** The record has 10 GB for all time, so it takes less of what stays than of what a turn replaces. */
const RECORD_TAKES_BYTES = { lasting: 8 * KIB, passing: 64 * KIB };

/** A run's checkpoints, outcomes and transcripts. Those in R2 are in a folder named by its id. */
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

  stageCheckpoint(run: Run): Promise<Content> {
    const { passing, lasting } = RECORD_TAKES_BYTES;
    const maxRecordBytes = run.status === "running" ? passing : lasting;
    return this.#stage("checkpoints", toCheckpoint(run), maxRecordBytes);
  }

  stageOutcome(outcome: AttemptOutcome): Promise<Content> {
    return this.#stage("outputs", JSON.stringify(outcome), RECORD_TAKES_BYTES.lasting);
  }

  /** For a staged value that the record did not take. */
  discard(content: Content): Promise<void> {
    return discardContent(this.env, this.repo, content);
  }

  async outcome(content: Content): Promise<AttemptOutcome> {
    return JSON.parse(await this.#load(content));
  }

  /** An attempt's whole reply, if it gave one. */
  async reply(attemptId: string): Promise<string | undefined> {
    const content = await this.repo.read(RunStore).outcomeOf(this.id, attemptId);
    const outcome = content && (await this.outcome(content));
    return outcome && "reply" in outcome ? outcome.reply : undefined;
  }

  /** The record's row and the checkpoint that it names. */
  async current(known?: RunAtCheckpoint): Promise<{ row: RunRow; run: Run }> {
    const { row, checkpoint } = known ?? (await this.repo.read(RunStore).atCheckpoint(this.id));
    return { row, run: fromCheckpoint(await this.#load(checkpoint)) };
  }

  /** Working state that no event names, such as a transcript. A repeated step finds it by name. */
  async get<T>(name: string): Promise<T | undefined> {
    return (await this.env.RUN_DATA.get(this.#key(name)))?.json<T>();
  }

  async put(name: string, value: unknown): Promise<void> {
    await this.env.RUN_DATA.put(this.#key(name), JSON.stringify(value));
  }

  #stage(folder: string, text: string, maxRecordBytes: number): Promise<Content> {
    const placement = { folder: `${this.id}/${folder}`, maxRecordBytes };
    return stageContent(this.env, this.repo, text, placement);
  }

  async #load(content: Content): Promise<string> {
    const text = await loadContent(this.env, this.repo, content);
    if (text === undefined) throw new Error(`R2 lacks ${JSON.stringify(content)}.`);
    return text;
  }

  #key(name: string): string {
    return `${this.repo.id}/${this.id}/${name}`;
  }
}
