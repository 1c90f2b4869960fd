import { SERVICE } from "../../../../core/actor.ts";
import { MAX_WAKEABLE_COMMITS } from "../../../../core/ci/limits.ts";
import { ciOutcomes, type HashedGate } from "../../../../core/ci/outcomes.ts";
import type { Journal } from "../../../platform/record/event-log.ts";
import { Outbox } from "../../../platform/record/outbox.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { GateRunStore } from "../../gates/store/gate-runs.ts";
import { DeliveryStore } from "./deliveries.ts";
import { StatusStore } from "./statuses.ts";

interface CreditEvents {
  /** Every delivery about the commit up to here has been taken into its evidence. */
  "ci.credited": { commit: string };
}

/** Turns a commit's deliveries into evidence, and keeps the commits for which that must wait. */
export class CreditStore {
  static readonly calls = {
    name: "credits",
    reads: ["waiting"],
    writes: ["replay"],
    updates: ["apply", "postpone", "retry"],
  } as const;

  readonly #context: RecordContext;
  readonly #journal: Journal<CreditEvents>;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#journal = context.log.journal<CreditEvents>({
      "ci.credited": ({ data }) => {
        context.db.run("DELETE FROM uncredited_commits WHERE commit_id = ?", data.commit);
      },
    });
  }

  /** It reads the facts in the transaction that writes the outcomes, so no order of jobs matters. */
  apply(commit: string, { tree, gates }: { tree?: string; gates: HashedGate[] }): void {
    const { store } = this.#context;
    const jobs = new Set(gates.flatMap(({ gate }) => gate.job ?? []));
    const outcomes = ciOutcomes(store(DeliveryStore).ofJobs(commit, [...jobs]), gates);
    if (tree) store(GateRunStore).report({ commit, tree, outcomes });
    if (!this.isCredited(commit)) this.#journal.append("ci.credited", SERVICE, { commit });
    store(StatusStore).refresh(commit);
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
