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

export interface ApprovalEvents {
  "model.approved": Given<"model">;
  "gate.waived": Given<"waiver">;
}

/** What maintainers have let through: changed models, and single gates on the inputs that they saw. */
export class ApprovalStore {
  static readonly calls = {
    name: "approvals",
    reads: ["list"],
    writes: ["approve", "waive"],
  } as const;

  readonly #db: Database;
  readonly #journal: Journal<ApprovalEvents>;

  constructor({ db, log }: RecordContext) {
    function insert(subject: string, event: Logged<Given<"model"> | Given<"waiver">>): void {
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
    });
  }

  approve(actor: Actor, approval: Given<"model">): Approval {
    return signed(this.#journal.append("model.approved", actor, approval));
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

function signed({ data, actor, at }: Logged<Given<"model"> | Given<"waiver">>): Approval {
  return { ...data, by: actor.name, at };
}
