import type { Ruling } from "../../../../core/research/support/ruling.ts";
import { SettingStore } from "../../../platform/record/settings.ts";
import type { RecordContext } from "../../../platform/record/store.ts";

const DAY_MS = 24 * 60 * 60_000;
const KEPT_DAYS = 90;

/**
 * The hosted judge's calls: what each cost, and what it ruled. This is working state, outside the
 * log. A ruling that decided a task's attempt is in that attempt's verdict.
 */
export class JudgeCallStore {
  static readonly calls = {
    name: "judge-calls",
    reads: ["rulings"],
    updates: ["reserve", "settle"],
  } as const;

  readonly #context: RecordContext;

  constructor(context: RecordContext) {
    this.#context = context;
  }

  /** What the model has already ruled on any of these cases. */
  rulings(model: string, cases: readonly string[]): Ruling[] {
    const rows = this.#context.db.all<{ id: string; supported: number; reason: string }>(
      `SELECT case_id AS id, supported, reason FROM judge_calls
       WHERE model = ? AND case_id IN (SELECT value FROM json_each(?)) AND supported IS NOT NULL`,
      model,
      JSON.stringify(cases),
    );
    return rows.map((row) => ({ ...row, supported: row.supported === 1 }));
  }

  /** Sets aside the most that a call could cost, unless that would pass the day's cap. */
  reserve(call: string, model: string, caseId: string, mostUsd: number): boolean {
    const { db, store } = this.#context;
    const now = Date.now();
    db.run("DELETE FROM judge_calls WHERE at < ?", now - KEPT_DAYS * DAY_MS);
    const { spent = 0 } =
      db.first<{ spent: number }>(
        "SELECT total(cost_usd) AS spent FROM judge_calls WHERE at > ? AND id != ?",
        now - DAY_MS,
        call,
      ) ?? {};
    if (spent + mostUsd > store(SettingStore).get().research.judge_daily_usd) return false;
    db.run(
      "INSERT OR IGNORE INTO judge_calls (id, at, model, case_id, cost_usd) VALUES (?, ?, ?, ?, ?)",
      call,
      now,
      model,
      caseId,
      mostUsd,
    );
    return true;
  }

  /** Gives the case's first ruling, so that sending it many times at once wins no second opinion. */
  settle(call: string, model: string, costUsd: number, ruling: Ruling): Ruling {
    const { db } = this.#context;
    db.run("UPDATE judge_calls SET cost_usd = ? WHERE id = ?", costUsd, call);
    const [first] = this.rulings(model, [ruling.id]);
    if (first || ruling.supported === null) return first ?? ruling;
    const { supported, reason } = ruling;
    const keep = "UPDATE judge_calls SET supported = ?, reason = ? WHERE id = ?";
    db.run(keep, Number(supported), reason, call);
    return ruling;
  }
}
