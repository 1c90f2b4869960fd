import { type Actor, SERVICE } from "../../../../core/actor.ts";
import { MAX_WAKEABLE_COMMITS } from "../../../../core/ci/limits.ts";
import { ciOutcomes, type HashedGate } from "../../../../core/ci/outcomes.ts";
import type { Circumstances, GateRunner } from "../../../../core/ci/runs.ts";
import type { Journal } from "../../../platform/record/event-log.ts";
import { Outbox } from "../../../platform/record/outbox.ts";
import { SettingStore } from "../../../platform/record/settings.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { GateRunStore } from "../../gates/store/gate-runs.ts";
import type { Comparison } from "../git-queries.ts";
import { DeliveryStore } from "./deliveries.ts";
import { StatusStore } from "./statuses.ts";

interface CreditEvents {
  /** Every delivery about the commit up to here has been taken into its evidence. */
  "ci.credited": { commit: string };
  "ci.ran_gates": { commit: string; runner: GateRunner };
}

/** Turns a commit's deliveries into evidence, and keeps the commits for which that must wait. */
export class CreditStore {
  static readonly calls = {
    name: "credits",
    reads: ["waiting"],
    writes: ["replay"],
    updates: ["apply", "postpone", "retry", "noteRunner"],
  } as const;

  readonly #context: RecordContext;
  readonly #journal: Journal<CreditEvents>;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#journal = context.log.journal<CreditEvents>({
      "ci.credited": ({ data }) => {
        context.db.run("DELETE FROM uncredited_commits WHERE commit_id = ?", data.commit);
      },
      "ci.ran_gates": ({ data: { commit, runner } }) => {
        const insert = "INSERT OR IGNORE INTO ci_runners (commit_id, document) VALUES (?, ?)";
        context.db.run(insert, commit, JSON.stringify(runner));
      },
    });
  }

  /** It reads the facts in the transaction that writes the outcomes, so no order of jobs matters. */
  apply(
    commit: string,
    { tree, gates }: { tree?: string; gates: HashedGate[] },
    comparison?: Comparison,
  ): void {
    const { store } = this.#context;
    const jobs = new Set(gates.flatMap(({ gate }) => gate.job ?? []));
    const facts = store(DeliveryStore).ofJobs(commit, [...jobs]);
    const outcomes = ciOutcomes(facts, gates, this.circumstances(commit, comparison));
    if (tree) store(GateRunStore).report({ commit, tree, outcomes });
    if (!this.isCredited(commit) && !comparison?.lacks) {
      this.#journal.append("ci.credited", SERVICE, { commit });
    }
    store(StatusStore).refresh(commit);
  }

  circumstances(commit: string, comparison?: Comparison): Circumstances {
    const { db, store } = this.#context;
    const query = "SELECT document FROM ci_runners WHERE commit_id = ?";
    return {
      defaultBranch: store(SettingStore).get().default_branch,
      hasSameCi: comparison?.hasSameCi ?? new Map(),
      runners: db.all<{ document: string }>(query, commit).map((row) => JSON.parse(row.document)),
    };
  }

  /** Notes a job whose end will say nothing of the gates that it leaves out. */
  noteRunner(actor: Actor, commit: string, runner: GateRunner): void {
    const { db, store } = this.#context;
    const known = "SELECT 1 FROM ci_runners WHERE commit_id = ? AND document = ?";
    if (db.first(known, commit, JSON.stringify(runner))) return;
    this.#journal.append("ci.ran_gates", actor, { commit, runner });
    if (db.first("SELECT 1 FROM deliveries WHERE commit_id = ?", commit)) {
      store(Outbox).add({ kind: "credit", key: commit });
    }
  }

  /** Puts a commit aside until the object `lacks` arrives, and asks the forge for it. */
  postpone(commit: string, lacks: string): void {
    const { db, store } = this.#context;
    db.run("UPDATE uncredited_commits SET lacks = ? WHERE commit_id = ?", lacks, commit);
    if (store(StatusStore).hasForge()) store(Outbox).add({ kind: "fetch", key: commit });
  }

  isCredited(commit: string): boolean {
    return !this.#context.db.first("SELECT 1 FROM uncredited_commits WHERE commit_id = ?", commit);
  }

  /** The newest commits that are put aside. */
  waiting(): { commit: string; lacks: string }[] {
    return this.#context.db.all(
      `SELECT commit_id AS "commit", lacks FROM uncredited_commits WHERE lacks IS NOT NULL
       ORDER BY rowid DESC LIMIT ?`,
      MAX_WAKEABLE_COMMITS,
    );
  }

  retry(commits: readonly string[]): void {
    const { db, store } = this.#context;
    for (const commit of commits) {
      db.run("UPDATE uncredited_commits SET lacks = NULL WHERE commit_id = ?", commit);
      store(Outbox).add({ kind: "credit", key: commit });
    }
  }

  replay(): { dead_letters: number; commits: number } {
    const dead_letters = this.#context.store(Outbox).revive();
    const commits = this.waiting().map(({ commit }) => commit);
    this.retry(commits);
    return { dead_letters, commits: commits.length };
  }
}
