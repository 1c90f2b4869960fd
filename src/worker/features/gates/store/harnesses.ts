import type { Actor } from "../../../../core/actor.ts";
import { Cache } from "../../../../core/cache.ts";
import type { GateRun } from "../../../../core/gates/run.ts";
import type { Harnesses } from "../../../../core/gates/survey-harnesses.ts";
import { readProof } from "../../../../core/harness/proof.ts";
import { type Reading, type RunHistory, readRuns } from "../../../../core/harness/readings.ts";
import type { Cover, Explanation } from "../../../../core/harness/schemas.ts";
import type { HarnessFacts } from "../../../../core/harness/status.ts";
import type { Given, HarnessSurvey } from "../../../../core/harness/survey.ts";
import { MIB } from "../../../../core/limits.ts";
import type { Journal, Logged } from "../../../platform/record/event-log.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { ApprovalStore } from "./approvals.ts";
import { GateRunStore } from "./gate-runs.ts";
import { RunTestStore } from "./run-tests.ts";

/** The first ones count, so handing a task round cannot shed the tests that it was given. */
const MAX_GIVEN = 5;
const MAX_EXPLANATIONS_TRIED = 200;

export interface HarnessEvents {
  "harness.explained": Cover & { why: string };
  "harness.given": Given & { task_id: string };
}

type FromRuns = Pick<HarnessFacts, "readings" | "proof">;

/** What the record knows of changed harnesses: their runs, their explanations and their tasks. */
export class HarnessStore {
  static readonly calls = { name: "harnesses", writes: ["explain"], updates: ["give"] } as const;

  readonly #context: RecordContext;
  readonly #journal: Journal<HarnessEvents>;
  /** Comparing two runs can mean opening two lists of 100,000 tests. */
  readonly #compared = new Cache<FromRuns>(MIB);

  constructor(context: RecordContext) {
    const { db, log } = context;
    this.#context = context;
    this.#journal = log.journal<HarnessEvents>({
      "harness.explained": (event) => {
        const insert = "INSERT INTO explanations (seq, subject, document) VALUES (?, ?, ?)";
        db.run(insert, event.seq, event.data.harness, JSON.stringify(signed(event)));
      },
      "harness.given": ({ data: { task_id, tree, baseTree } }) => {
        const insert = "INSERT INTO given_harnesses (task_id, tree, base_tree) VALUES (?, ?, ?)";
        db.run(insert, task_id, tree, baseTree);
      },
    });
  }

  explain(actor: Actor, covers: Cover[], why: string): Explanation[] {
    return covers.map((cover) =>
      signed(this.#journal.append("harness.explained", actor, { ...cover, why })),
    );
  }

  give(actor: Actor, task_id: string, given: Given): void {
    const earlier = this.givenTo(task_id);
    if (earlier.length >= MAX_GIVEN || earlier.some(({ tree }) => tree === given.tree)) return;
    this.#journal.append("harness.given", actor, { task_id, ...given });
  }

  givenTo(task: string): Given[] {
    const query = "SELECT tree, base_tree AS baseTree FROM given_harnesses WHERE task_id = ?";
    return this.#context.db.all(query, task);
  }

  /** The trees that unfinished tasks were given, which nothing else may hold. */
  activeTrees(): string[] {
    const rows = this.#context.db.all<Record<string, string>>(
      `SELECT tree, base_tree FROM tasks CROSS JOIN given_harnesses ON task_id = tasks.id
       WHERE finish_seq IS NULL`,
    );
    return rows.flatMap((row) => Object.values(row));
  }

  facts(gates: Harnesses["gates"]): Map<string, HarnessFacts> {
    return new Map([...gates].map(([gate, surveys]) => [gate, this.#factsOf(gate, surveys)]));
  }

  #factsOf(gate: string, surveys: [HarnessSurvey, ...HarnessSurvey[]]): HarnessFacts {
    const [{ id, files, unknown }] = surveys;
    const fromRuns = this.#fromRuns(gate, surveys);
    const isAltered = fromRuns.readings.some(({ all, ci }) =>
      [all, ci].some(({ state }) => state === "altered"),
    );
    if (files.length === 0 && !unknown && !isAltered) {
      return { ...fromRuns, explanations: [], acceptances: [] };
    }
    const rows = this.#context.db.all<{ document: string }>(
      `SELECT document FROM explanations WHERE subject = ? AND document ->> 'gate' = ?
       ORDER BY seq DESC LIMIT ${MAX_EXPLANATIONS_TRIED}`,
      id,
      gate,
    );
    const shown = (reading: Reading): Reading => ({
      ...reading,
      run: reading.run && this.#context.store(GateRunStore).withFailures(reading.run),
    });
    return {
      proof: fromRuns.proof,
      readings: fromRuns.readings.map(({ all, ci }) => ({ all: shown(all), ci: shown(ci) })),
      explanations: rows.map(({ document }) => JSON.parse(document)),
      acceptances: this.#context.store(ApprovalStore).acceptances(gate, id),
    };
  }

  #fromRuns(gate: string, surveys: [HarnessSurvey, ...HarnessSurvey[]]): FromRuns {
    const { db, store } = this.#context;
    const last = db.first<{ seq: number }>(
      "SELECT max(seq) AS seq FROM gate_runs WHERE gate = ?",
      gate,
    );
    const hashes = surveys.map(({ hash, baseHash, crossChecks, proof }) => [
      [hash, baseHash, proof?.hash],
      crossChecks.map((trial) => trial.kind + trial.hash),
    ]);
    const key = JSON.stringify([gate, last?.seq, hashes]);
    const known = this.#compared.get(key);
    if (known) return known;

    const runs = store(GateRunStore);
    const testsOf = ({ id }: GateRun) => store(RunTestStore).of(id);
    const all: RunHistory = { at: (hash) => runs.commandRunsAt(gate, hash), testsOf };
    const ci: RunHistory = {
      at: (hash) => all.at(hash).filter(({ trust }) => trust === "ci"),
      testsOf,
    };
    const found = {
      readings: surveys.map((survey) => ({ all: readRuns(survey, all), ci: readRuns(survey, ci) })),
      proof: readProof(surveys[0], all),
    };
    return this.#compared.set(key, found, JSON.stringify(found).length);
  }
}

function signed({ data, actor, at }: Logged<HarnessEvents["harness.explained"]>): Explanation {
  return { ...data, by: actor.name, at };
}
