import type { Page } from "../../../../api/paging.ts";
import type { Actor } from "../../../../core/actor.ts";
import type { Approval } from "../../../../core/gates/history.ts";
import type { Journal, Logged } from "../../../platform/record/event-log.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Database } from "../../../platform/storage/database.ts";
import { type PageRequest, seqBefore, toPage } from "../../../platform/storage/page.ts";
import type { GateAt } from "./evidence.ts";

type OfKind<Kind> = Extract<Approval, { kind: Kind }>;
type Given<Kind> = Omit<OfKind<Kind>, "by" | "at">;
type AnyGiven = Given<"model"> | Given<"harness"> | Given<"waiver">;

const MAX_ACCEPTANCES_TRIED = 200;

export interface ApprovalEvents {
  "model.approved": Given<"model">;
  "gate.waived": Given<"waiver">;
  "harness.accepted": Given<"harness">;
  /** The review that gave some acceptances was dismissed. */
  "harness.withdrawn": { review: string };
}

/** What people have let through: changed models and harnesses, and single gates on the inputs that they saw. */
export class ApprovalStore {
  static readonly calls = {
    name: "approvals",
    reads: ["list"],
    writes: ["approve", "accept", "waive"],
    updates: ["acceptByReview", "withdraw"],
  } as const;

  readonly #db: Database;
  readonly #journal: Journal<ApprovalEvents>;

  constructor({ db, log }: RecordContext) {
    function insert(subject: string, event: Logged<AnyGiven>): void {
      const document = JSON.stringify(signed(event));
      db.run(
        "INSERT INTO approvals (seq, subject, document) VALUES (?, ?, ?)",
        event.seq,
        subject,
        document,
      );
    }
    this.#db = db;
    this.#journal = log.journal<ApprovalEvents>({
      "model.approved": (event) => insert(event.data.definitions, event),
      "gate.waived": (event) => insert(event.data.commit, event),
      "harness.accepted": (event) => insert(event.data.harness, event),
      "harness.withdrawn": ({ data }) => {
        db.run("DELETE FROM approvals WHERE review = ?", data.review);
      },
    });
  }

  approve(actor: Actor, approval: Given<"model">, harnesses: Given<"harness">[] = []): Approval {
    const { at } = this.#journal.append("model.approved", actor, approval);
    const accepted = harnesses.map((harness) => this.accept(actor, harness));
    return {
      ...approval,
      by: actor.name,
      at,
      accepted: accepted.length > 0 ? accepted : undefined,
    };
  }

  accept(actor: Actor, acceptance: Given<"harness">): OfKind<"harness"> {
    const { at } = this.#journal.append("harness.accepted", actor, acceptance);
    return { ...acceptance, by: actor.name, at };
  }

  /** A review is taken again as cross-checks come in, and only what is new is logged. */
  acceptByReview(actor: Actor, review: string, acceptances: Given<"harness">[]): void {
    for (const acceptance of acceptances) {
      const isKnown = this.acceptances(acceptance.gate, acceptance.harness).some(
        (earlier) =>
          earlier.review === review &&
          acceptance.tests.every((test) => earlier.tests.includes(test)),
      );
      if (!isKnown) this.accept(actor, { ...acceptance, review });
    }
  }

  withdraw(actor: Actor, review: string): void {
    const hasAccepted = this.#db.first("SELECT 1 FROM approvals WHERE review = ?", review);
    if (hasAccepted) this.#journal.append("harness.withdrawn", actor, { review });
  }

  /** Newest first. */
  acceptances(gate: string, harness: string): OfKind<"harness">[] {
    const rows = this.#db.all<{ document: string }>(
      `SELECT document FROM approvals WHERE subject = ? AND document ->> 'gate' = ?
       ORDER BY seq DESC LIMIT ${MAX_ACCEPTANCES_TRIED}`,
      harness,
      gate,
    );
    return rows.map(({ document }) => JSON.parse(document));
  }

  waive(actor: Actor, waiver: Given<"waiver">): Approval {
    return signed(this.#journal.append("gate.waived", actor, waiver));
  }

  ofDefinitions(id: string): OfKind<"model">[] {
    const query = "SELECT document FROM approvals WHERE subject = ? ORDER BY seq";
    const rows = this.#db.all<{ document: string }>(query, id);
    return rows.map(({ document }) => JSON.parse(document)).filter(({ kind }) => kind === "model");
  }

  /** Those that were given for this commit, or for these inputs at any other. */
  waivers(commit: string, gates: GateAt[]): OfKind<"waiver">[] {
    const rows = this.#db.all<{ document: string }>(
      `SELECT document FROM approvals WHERE seq IN (
         SELECT seq FROM approvals WHERE subject = ?
         UNION SELECT seq FROM json_each(?) CROSS JOIN approvals INDEXED BY waivers_by_hash
         ON inputs_hash = value ->> 1 AND document ->> 'gate' = value ->> 0)
       ORDER BY seq`,
      commit,
      JSON.stringify(gates),
    );
    return rows.map(({ document }) => JSON.parse(document)).filter(({ kind }) => kind === "waiver");
  }

  list({ cursor, limit }: PageRequest): Page<Approval> {
    const rows = this.#db.all<{ seq: number; document: string }>(
      "SELECT seq, document FROM approvals WHERE seq < ? ORDER BY seq DESC LIMIT ?",
      seqBefore(cursor),
      limit + 1,
    );
    return toPage(rows, limit, ({ document }) => JSON.parse(document));
  }
}

function signed({ data, actor, at }: Logged<AnyGiven>): Approval {
  return { ...data, by: actor.name, at };
}
