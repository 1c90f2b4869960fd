import type { Delivery, LoggedDelivery } from "../../../../core/ci/delivery.ts";
import {
  type CommitGates,
  type Explanation,
  explainChange,
  explainReport,
  explainReview,
  explainStall,
  ownAccount,
} from "../../../../core/ci/explain.ts";
import type { Fact } from "../../../../core/ci/facts.ts";
import { type CiRun, groupRuns } from "../../../../core/ci/runs.ts";
import { Outbox } from "../../../platform/record/outbox.ts";
import { SettingStore } from "../../../platform/record/settings.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { type PageRequest, seqBefore, toPage } from "../../../platform/storage/page.ts";
import type { Comparison } from "../git-queries.ts";
import { CreditStore } from "./credits.ts";
import { DeliveryStore } from "./deliveries.ts";
import { StatusStore } from "./statuses.ts";

type Gates = ReadonlyMap<string, CommitGates>;
type Comparisons = ReadonlyMap<string, Comparison>;

/**
 * Says what became of each delivery. That is worked out when asked, by the rules that make the
 * evidence, because a later delivery can change it: a run's event may show a job to be a fork's.
 */
export class DeliveryLog {
  static readonly calls = {
    name: "deliveryLog",
    reads: ["page", "explain"],
  } as const;

  readonly #context: RecordContext;

  constructor(context: RecordContext) {
    this.#context = context;
  }

  /** A page's deliveries, and the commits whose gates `explain` needs. */
  page({ cursor, limit, commit }: PageRequest & { commit?: string }): {
    ids: number[];
    commits: string[];
    next_cursor: string | null;
  } {
    const rows = this.#context.db.all<{ seq: number; commit_id: string | null }>(
      `SELECT seq, commit_id FROM deliveries WHERE seq < ? ${commit ? "AND commit_id = ?" : ""}
       ORDER BY seq DESC LIMIT ?`,
      seqBefore(cursor),
      ...(commit ? [commit] : []),
      limit + 1,
    );
    const { items: ids, next_cursor } = toPage(rows, limit, ({ seq }) => seq);
    const commits = new Set(rows.flatMap(({ commit_id }) => commit_id ?? []));
    return { ids, commits: [...commits], next_cursor };
  }

  explain(ids: number[], gates: Gates, comparisons: Comparisons): LoggedDelivery[] {
    const rows = this.#context.db.each<{ seq: number; at: string; data: string }>(
      `SELECT seq, at, data FROM events WHERE seq IN (SELECT value FROM json_each(?))
       ORDER BY seq DESC`,
      JSON.stringify(ids),
    );
    const runs = new Map<string, CiRun>();
    return Array.from(rows, ({ seq, at, data }) => {
      const delivery: Delivery = JSON.parse(data);
      const { provider, event, guid } = delivery;
      const fact = "facts" in delivery ? delivery.facts[0] : undefined;
      const explanation = fact
        ? this.#explainFact(fact, gates, comparisons, runs)
        : withoutFacts(delivery);
      const commit = fact?.commit ?? null;
      return { id: seq, received_at: at, provider, event, guid, commit, ...explanation };
    });
  }

  #explainFact(
    fact: Fact,
    gates: Gates,
    comparisons: Comparisons,
    runs: Map<string, CiRun>,
  ): Explanation {
    const { store } = this.#context;
    if (fact.kind === "review") return explainReview(fact, store(StatusStore).hasForge());
    if (fact.kind === "push" || fact.kind === "pull-request") {
      return explainChange(fact, store(SettingStore).get().default_branch);
    }
    const key = `${fact.commit} ${fact.source} ${fact.run}`;
    const credits = store(CreditStore);
    const circumstances = credits.circumstances(fact.commit, comparisons.get(fact.commit));
    const run =
      runs.get(key) ?? (groupRuns(store(DeliveryStore).ofRun(fact), circumstances)[0] as CiRun);
    runs.set(key, run);

    const own = ownAccount(fact, run);
    if (credits.isCredited(fact.commit)) {
      return { ...own, ...explainReport(fact, gates.get(fact.commit) ?? "unavailable", run) };
    }
    const error =
      store(Outbox).errorOf({ kind: "credit", key: fact.commit }) ??
      store(Outbox).errorOf({ kind: "fetch", key: fact.commit });
    return { ...own, ...(error ? explainStall(error) : explainReport(fact, "unavailable", run)) };
  }
}

function withoutFacts(delivery: Delivery): Explanation {
  if ("ignored" in delivery) return { outcome: "ignored", detail: delivery.ignored };
  if ("refused" in delivery) return { outcome: "refused", detail: delivery.refused };
  const { repeats } = delivery as { repeats: number };
  return { outcome: "repeated", detail: `says the same as delivery ${repeats}` };
}
