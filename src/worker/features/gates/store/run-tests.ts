import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import type { Actor } from "../../../../core/actor.ts";
import type { GateRun } from "../../../../core/gates/run.ts";
import {
  countsOf,
  type FlakyTest,
  firstFailures,
  flakedIn,
  MAX_NAMED_TESTS,
  type RunTests,
  type TestReport,
  type TestResult,
} from "../../../../core/tests/results.ts";
import { AttachmentStore } from "../../../platform/record/attachments.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Database } from "../../../platform/storage/database.ts";
import { type KeptTests, RUNS_PER_EVENT } from "./run-projection.ts";

/**
 * The tests of gate runs. A run's list is one compressed attachment, however long it is. Its first
 * failures are another, so that a verdict can show them without opening the list.
 */
export class RunTestStore {
  static readonly calls = { name: "runTests", reads: ["of", "flaky"] } as const;

  readonly #context: RecordContext;
  readonly #db: Database;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#db = context.db;
  }

  /** Call it in the transaction that logs the run, whose event is to carry what this gives. */
  keep(
    actor: Actor,
    { gate, inputs_hash }: Pick<GateRun, "gate" | "inputs_hash">,
    report: TestReport,
  ): { tests: RunTests; kept?: KeptTests } {
    if (report.tests.length === 0) return { tests: countsOf(report) };

    const last = this.#lastAt(gate, inputs_hash);
    const mayHaveTurned = last && (report.failed > 0 || last.tests.failed > 0);
    const flaked = flakedIn(report.tests, (mayHaveTurned && this.of(last.id)) || []);
    const flaky = [...new Set([...flaked, ...(last?.tests.flaky ?? [])])].slice(0, MAX_NAMED_TESTS);
    return {
      tests: { ...countsOf(report), flaky: flaky.length > 0 ? flaky : undefined },
      kept: {
        list: this.#pack(actor, report.tests),
        failures: this.#pack(actor, firstFailures(report.tests)),
        flaked,
      },
    };
  }

  /** Every test of a run. Nothing if it gave only counts, or is older than the retention time. */
  of(run: string): TestResult[] | undefined {
    return this.#unpack(run, "list");
  }

  withFailures(run: GateRun): GateRun {
    if (!run.tests?.failed) return run;
    return { ...run, tests: { ...run.tests, failures: this.#unpack(run.id, "failures") } };
  }

  flaky({ gate, limit }: { gate?: string; limit: number }): FlakyTest[] {
    return this.#db.all(
      `SELECT * FROM flaky_tests WHERE gate = coalesce(?, gate)
       ORDER BY flakes DESC, last_at DESC, id LIMIT ?`,
      gate ?? null,
      limit,
    );
  }

  /** Erases the tests of the run that this event logged, if it logged one. Its counts stay. */
  erase(event: number): void {
    for (const column of ["list", "failures"] as const) {
      const parts = this.#partsOf(String(event * RUNS_PER_EVENT), column);
      this.#context.store(AttachmentStore).erase(parts);
    }
  }

  #lastAt(gate: string, hash: string): (GateRun & { tests: RunTests }) | undefined {
    const row = this.#db.first<{ document: string }>(
      `SELECT document FROM gate_runs
       WHERE seq = (SELECT max(seq) FROM run_tests WHERE gate = ? AND inputs_hash = ?)`,
      gate,
      hash,
    );
    return row && JSON.parse(row.document);
  }

  #pack(actor: Actor, tests: readonly TestResult[]): number[] {
    if (tests.length === 0) return [];
    const packed = deflateSync(strToU8(JSON.stringify(tests)), { level: 3 });
    return this.#context.store(AttachmentStore).addText(actor, packed.toBase64());
  }

  #unpack(run: string, column: "list" | "failures"): TestResult[] | undefined {
    const text = this.#context.store(AttachmentStore).text(this.#partsOf(run, column));
    return text ? JSON.parse(strFromU8(inflateSync(Uint8Array.fromBase64(text)))) : undefined;
  }

  #partsOf(run: string, column: "list" | "failures"): number[] {
    const query = `SELECT ${column} AS parts FROM run_tests WHERE seq = ?`;
    return JSON.parse(this.#db.first<{ parts: string }>(query, run)?.parts ?? "[]");
  }
}
