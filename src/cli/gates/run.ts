import pLimit from "p-limit";
import { randomHex } from "../../core/digest.ts";
import type { Question } from "../../core/gates/completion.ts";
import { aboutTests } from "../../core/gates/gate-status.ts";
import { type GateRun, isPass } from "../../core/gates/run.ts";
import type { Schedule, Step } from "../../core/gates/schedule.ts";
import type { Snapshot } from "../../core/git/schemas.ts";
import { Problem } from "../../core/problem.ts";
import { faultOf } from "../../core/tests/fault.ts";
import { countsOf, firstFailures, type RunTests } from "../../core/tests/results.ts";
import { identifyJob } from "../ci-job.ts";
import { currentTaskOn } from "../current-task.ts";
import { FileWatch, type WatchMark } from "../git/file-watch.ts";
import { takeSnapshot } from "../git/snapshot.ts";
import { type CrossChecked, crossCheck, type RunnerContext } from "../harness/cross-check.ts";
import { warn } from "../output.ts";
import type { Session } from "../session.ts";
import { noteBuilt, readBuilt } from "./built.ts";
import { runStep, type StepExecution } from "./run-step.ts";
import { commitNamed, jobEventAt, onJobBranch } from "./subject.ts";
import { isOutage, keepUnsentRun, type RunReport } from "./unsent.ts";

const PLATFORM = `${process.platform}-${process.arch}`;

export interface RunOptions {
  base?: string;
  onDemand?: boolean;
  prove?: boolean;
  jobs?: number;
  json?: boolean;
}

/** What became of one gate. `run` is there if it was recorded, and `log` if it ran. */
export interface RunResult {
  id: string;
  status: "pass" | "fail" | "unrecorded" | "blocked" | "skipped";
  reason: string;
  run?: GateRun;
  log?: string;
  harness?: CrossChecked["harnesses"][string];
  tests?: RunTests | null;
}

/** `passed` lets the gates that require it go ahead, and holds for a pass that is sent later too. */
type StepResult = RunResult & { passed: boolean };

/** Runs the gates that the service asks for, or those named, and records each. */
export async function runGates(
  session: Session,
  named: string[],
  options: RunOptions,
): Promise<{ results: RunResult[]; regression?: Question; offline: boolean }> {
  const watch = new FileWatch(session.git);
  const runner = new GateRunner(session, watch, await look(session, watch), options);
  const { run, skip, jobs } = await runner.schedule(named);
  const skipped = skip.map((gate): RunResult => ({ ...gate, status: "skipped" }));
  const ran = await runner.runAll(run, options.jobs ?? jobs).finally(() => watch.close());
  const { harnesses, regression } = await runner.crossCheck(named);
  const results = [...skipped, ...ran].map((result) => ({
    ...result,
    harness: harnesses[result.id],
  }));
  return { results, regression, offline: runner.offline };
}

/** The working copy, and the moment from which a later write to it counts. */
interface Seen {
  snapshot: Snapshot;
  mark: WatchMark;
}

async function look({ git }: Session, watch: FileWatch): Promise<Seen> {
  const mark = watch.mark();
  return { snapshot: await takeSnapshot(git, watch.onFiles), mark };
}

class GateRunner {
  /** Once the service has failed to answer, results are kept for the next command to send. */
  offline = false;
  readonly #session: Session;
  readonly #options: RunOptions;
  readonly #task: string | undefined;
  readonly #watch: FileWatch;
  readonly #first: Seen;
  /** The working copy as it was last seen. */
  #latest: Seen;
  readonly #inTurn = pLimit(1);

  constructor(session: Session, watch: FileWatch, { snapshot, mark }: Seen, options: RunOptions) {
    this.#session = session;
    this.#watch = watch;
    this.#options = options;
    this.#task = currentTaskOn(session, snapshot.branch);
    this.#first = { snapshot: onJobBranch(snapshot), mark };
    this.#latest = this.#first;
  }

  async schedule(named: string[]): Promise<Schedule> {
    const session = this.#session;
    const { snapshot } = this.#first;
    const { base, onDemand } = this.#options;
    const asked = await this.#unlessOffline(async () => {
      await session.sendSnapshot(snapshot);
      return session.client.scheduleGates({
        body: {
          ...(await this.#context(snapshot)),
          gates: named,
          platform: PLATFORM,
          on_demand: onDemand,
          built: readBuilt(session.git),
        },
      });
    });
    if (asked) return asked;
    // Loaded late: the YAML and glob libraries would slow every start.
    const { scheduleOffline } = await import("./offline.ts");
    return scheduleOffline(session.git, named, { base, onDemand });
  }

  async crossCheck(named: string[]): Promise<CrossChecked> {
    const request = { named, prove: this.#options.prove ?? false, platform: PLATFORM };
    const checked = await this.#unlessOffline(async () =>
      crossCheck(this.#session, await this.#context(this.#latest.snapshot), request),
    );
    return checked ?? { harnesses: {} };
  }

  async #context(snapshot: Snapshot): Promise<RunnerContext> {
    const { base } = this.#options;
    const job = jobEventAt(snapshot.head);
    const { run, name } = identifyJob(process.env);
    return {
      snapshot,
      task_id: this.#task,
      job: { base: job.base, head: job.head, run, name },
      base: base === undefined ? undefined : await commitNamed(this.#session, base),
    };
  }

  /** Each step starts once those that it requires have passed and one of the jobs is free. */
  async runAll(steps: readonly Step[], jobs: number): Promise<RunResult[]> {
    const whenFree = pLimit(jobs);
    const show = jobs > 1 && steps.length > 1 ? "whole" : "live";
    const results = new Map<string, Promise<StepResult>>();
    const start = async (step: Step): Promise<StepResult> => {
      const required = await Promise.all(step.requires.flatMap((id) => results.get(id) ?? []));
      const lacking = required.filter(({ passed }) => !passed).map(({ id }) => id);
      if (lacking.length === 0) return whenFree(() => this.#run(step, show));
      const reason = `it requires ${lacking.join(", ")}, which did not pass`;
      return { id: step.id, status: "blocked", reason, passed: false };
    };
    for (const step of steps) results.set(step.id, start(step));
    return (await Promise.all(results.values())).map(({ passed: _, ...result }) => result);
  }

  async #run(step: Step, show: "whole" | "live"): Promise<StepResult> {
    const { git } = this.#session;
    const { id, runs: command } = step;
    // Its prerequisites' output is for the files as they first were, so it answers for those.
    const { snapshot: before, mark } = step.requires.length > 0 ? this.#first : this.#latest;
    noteBuilt(git, id);
    const execution = await runStep(git, step, { show, json: this.#options.json });
    const after = await this.#look();
    const span = { before, after, disturbed: this.#watch.disturbedSince(mark) };

    const { exit, output, duration_ms, log, report_error } = execution;
    const fault = faultOf({ reports: step.reports, allowEmpty: step.allow_empty }, execution);
    const report = execution.tests;
    const failures = report?.failed ? firstFailures(report.tests) : undefined;
    const tests: RunTests | null = report && { ...countsOf(report), failures };
    const outcome = (): string => outcomeOf(step, execution, fault) + aboutTests({ fault, tests });
    const body = { gate: id, command, exit, output, duration_ms, ...span, report_error };
    const { url } = identifyJob(process.env);
    try {
      const run = await this.#report({
        body: { ...body, tests: report, url, task_id: this.#task, platform: PLATFORM },
        idempotencyKey: randomHex(16),
      });
      if (!run) {
        const reason = `${outcome()}; the next command will send that`;
        return { id, status: "unrecorded", reason, log, tests, passed: isPass({ exit, fault }) };
      }
      const passed = isPass(run);
      if (passed) noteBuilt(git, id, run.inputs_hash);
      const status = passed ? "pass" : "fail";
      // Only the service can know a test to be flaky.
      if (tests) tests.flaky = run.tests?.flaky;
      return { id, status, reason: outcome(), run: { ...run, output, tests }, log, tests, passed };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const reason = `${outcome()}, but nothing was recorded. ${error.message}`;
      return { id, status: "unrecorded", reason, log, tests, passed: false };
    }
  }

  #look(): Promise<Snapshot> {
    return this.#inTurn(async () => {
      const { snapshot, mark } = await look(this.#session, this.#watch);
      this.#latest = { snapshot: onJobBranch(snapshot), mark };
      return this.#latest.snapshot;
    });
  }

  /** Gives the recorded run, or nothing if it has to wait. */
  async #report(report: RunReport): Promise<GateRun | undefined> {
    const session = this.#session;
    const run = await this.#unlessOffline(async () => {
      await session.sendSnapshot(this.#latest.snapshot);
      return session.client.recordGateRun(report);
    });
    if (!run) await keepUnsentRun(session, report);
    return run;
  }

  async #unlessOffline<T>(call: () => Promise<T>): Promise<T | undefined> {
    if (this.offline) return undefined;
    try {
      return await call();
    } catch (error) {
      if (!isOutage(error)) throw error;
      if (!this.offline) warn(`proofhouse: ${error.message} The gates run all the same.`);
      this.offline = true;
      return undefined;
    }
  }
}

function outcomeOf(step: Step, execution: StepExecution, fault: string | undefined): string {
  const { exit, duration_ms, timedOut } = execution;
  if (timedOut) return `it ran past its timeout of ${step.timeout_seconds} s`;
  const result = fault ? "exited with 0" : exit === 0 ? "passed" : `failed with exit ${exit}`;
  return `it ${result} in ${(duration_ms / 1000).toFixed(1)} s`;
}
