import { type Actor, isMaintainer } from "../../../../core/actor.ts";
import { newId } from "../../../../core/digest.ts";
import { copiesOf } from "../../../../core/learnings/copies.ts";
import { duplicateKey } from "../../../../core/learnings/duplicate-key.ts";
import type {
  Addition,
  HeldCitation,
  ImportCounts,
  Learning,
  NewLearning,
  Readable,
  Status,
} from "../../../../core/learnings/learning.ts";
import { type Offer, offeredFields } from "../../../../core/learnings/offer.ts";
import type { Origin, Reach } from "../../../../core/learnings/origin.ts";
import { tracesOf } from "../../../../core/learnings/redaction.ts";
import { newRow, type Row } from "../../../../core/learnings/row.ts";
import { scopeGlobs } from "../../../../core/learnings/scope.ts";
import {
  type Change,
  isDue,
  isLive,
  statusWhenLive,
} from "../../../../core/learnings/transitions.ts";
import type { Journal } from "../../../platform/record/event-log.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { RunRedaction } from "../../runs/store/redaction.ts";
import type { LearningEvents } from "./projection.ts";
import { learningProjection } from "./projection.ts";
import { LearningRows, type Text, witnessOf } from "./rows.ts";

export interface VerifiedLearning extends Omit<NewLearning, "citations"> {
  citations: HeldCitation[];
  supersedes?: string;
  origin?: Origin;
}

const EVENT_OF = {
  retract: "learning.retracted",
  restore: "learning.restored",
  approve: "learning.approved",
} as const;

/** Its answers hold ids and counts only: an idempotency record keeps them past a redaction. */
export class LedgerStore {
  static readonly calls = {
    name: "ledger",
    writes: ["add", "change", "import"],
    updates: ["offer"],
  } as const;

  readonly #journal: Journal<LearningEvents>;
  readonly #rows: LearningRows;
  readonly #slug: string;
  readonly #runRedaction: RunRedaction;

  constructor(context: RecordContext) {
    this.#journal = context.log.journal(learningProjection(context));
    this.#rows = context.store(LearningRows);
    this.#slug = context.repo.slug;
    this.#runRedaction = context.store(RunRedaction);
  }

  add(actor: Actor, { citations, supersedes, origin, ...fields }: VerifiedLearning): Addition {
    const row = newRow(this.#slug, fields);
    const same = this.#rows.withKey(duplicateKey(row));
    const old = supersedes === undefined ? undefined : this.#rows.get(supersedes);
    if (same && (!old || old.superseded_by === same.id)) return this.#repeat(actor, same, row);

    if (old) isDue("supersede", old, actor);
    // Superseding may reword a row under its own key, or return to a wording that was replaced.
    const isNew = !same || same.id === old?.id || this.#mayReturnTo(same, actor, old);
    if (!isNew && !isLive(same)) return this.#repeat(actor, same, row);
    const addition = isNew
      ? this.#append(actor, { row, citations, origin, ...reachKeptBy(row, old) })
      : this.#repeat(actor, same, row);
    if (old) this.#journal.append("learning.superseded", actor, { id: old.id, by: addition.id });
    return addition;
  }

  /**
   * Records what a model wrote in a review or a run, if it is fit to keep. It is `approved` only
   * if a maintainer has read it and decided so, whoever's token caused it to be written.
   */
  offer(actor: Actor, offer: Offer, { approved = false } = {}): Addition | undefined {
    const fields = offeredFields(offer);
    if (!fields) return undefined;
    const row = newRow(this.#slug, fields);
    const { citations = [], origin } = offer;
    const same = this.#rows.withKey(duplicateKey(row));
    if (!same) return this.#append(actor, { row, citations, origin }, approved);
    if (approved) return this.#repeat(actor, same, row);
    if (isLive(same) && this.#isNewTask(same, row)) this.#confirm(actor, same, row);
    return duplicateOf(same);
  }

  change(actor: Actor, change: Change, id: string, why?: string): { id: string; status: Status } {
    const learning = this.#rows.get(id);
    if (isDue(change, learning, actor)) {
      if (change === "redact") this.#redact(actor, learning as Readable);
      else this.#journal.append(EVENT_OF[change], actor, { id }, why);
    }
    return { id, status: this.#rows.get(id).status };
  }

  import(actor: Actor, rows: readonly Row[], dryRun: boolean): ImportCounts {
    const counts = { added: 0, duplicates: 0, withdrawn: 0 };
    const wouldAdd = new Set<string>();
    for (const row of rows) {
      const key = duplicateKey(row);
      const same = this.#rows.withKey(key);
      if (same && !isLive(same)) counts.withdrawn++;
      else if (same || wouldAdd.has(key)) counts.duplicates++;
      else counts.added++;

      if (dryRun) wouldAdd.add(key);
      else if (!same) this.#append(actor, { row, citations: [] });
      // Whoever imports a row did not write it, so only its task can confirm anything.
      else if (isLive(same) && this.#isNewTask(same, row)) this.#confirm(actor, same, row);
    }
    return counts;
  }

  /** For the store of rule files, which has decided that the row is due. Gives its id. */
  addRule(actor: Actor, text: Text, replaces?: string): string {
    const { id: by } = this.#append(actor, text);
    if (replaces)
      this.#journal.append("learning.superseded", actor, { id: replaces, by, by_import: true });
    return by;
  }

  retractRule(actor: Actor, id: string): void {
    const why = "Its rule file no longer says this.";
    this.#journal.append("learning.retracted", actor, { id, by_import: true }, why);
  }

  #append(actor: Actor, text: Text, isRead = true): Addition {
    const id = newId("lrn");
    const kind = text.row.kind;
    const data = { id, kind, ...(isRead ? {} : { unread: true as const }) };
    this.#journal.append("learning.added", actor, data, JSON.stringify(text));
    const isActive = statusWhenLive(kind, isMaintainer(actor) && isRead) === "active";
    return { id, status: isActive ? "added" : "proposed" };
  }

  /** An agent must replace the row that took its place, or it could undo a maintainer's correction. */
  #mayReturnTo(replaced: Learning, actor: Actor, old?: Learning): boolean {
    if (replaced.status !== "superseded") return false;
    let latest = replaced;
    while (latest.superseded_by) latest = this.#rows.get(latest.superseded_by);
    return isMaintainer(actor) || latest.id === old?.id;
  }

  /** A backup of format 1 has runs whose briefs still hold the rows that were redacted. */
  redactRunsAfterRestore(): void {
    const redacted = [...this.#rows.select("WHERE status = 'redacted'")];
    this.#runRedaction.schedule(redacted.map(([, { id }]) => ({ id, wordings: [] })));
  }

  /** Each copy keeps its own key, so that no import brings any of them back. */
  #redact(actor: Actor, learning: Readable): void {
    const all = Iterator.from(this.#rows.select("ORDER BY number")).map(([, each]) => each);
    const copies = copiesOf(learning, all);
    this.#runRedaction.schedule(copies.map(({ id, row }) => tracesOf(id, row)));
    for (const { id, row } of copies) {
      this.#journal.append("learning.redacted", actor, { id }, duplicateKey(row));
    }
  }

  #repeat(actor: Actor, same: Learning, row: Row): Addition {
    const { id } = same;
    if (!isLive(same)) return duplicateOf(same);
    if (this.#isNewAuthor(same, actor) || this.#isNewTask(same, row)) {
      this.#confirm(actor, same, row);
    }
    // A maintainer who says the same has approved it, unless it holds more than they have seen.
    const { diagnosis = row.diagnosis } = same.row ?? {};
    const holdsMore = same.citations.length > 0 || diagnosis !== row.diagnosis;
    if (isMaintainer(actor) && !holdsMore) this.change(actor, "approve", id);
    return duplicateOf(this.#rows.get(id));
  }

  #isNewAuthor({ id, author }: Learning, actor: Actor): boolean {
    return author.id !== actor.id && !this.#rows.hasWitness(id, witnessOf.author(actor.id));
  }

  #isNewTask({ id, row }: Learning, { source_task: task }: Row): boolean {
    if (!task || task === row?.source_task) return false;
    return !this.#rows.hasWitness(id, witnessOf.task(task));
  }

  #confirm(actor: Actor, { id }: Learning, { source_task }: Row): void {
    this.#journal.append("learning.confirmed", actor, { id }, source_task ?? undefined);
  }
}

function duplicateOf({ id, status, approved }: Learning): Addition {
  return { id, status: "duplicate", existing: status, approved };
}

/** A rule that is reworded is still for the same readers, and always on while it is global. */
function reachKeptBy({ scope }: Row, old?: Learning): Reach {
  const isNarrowed = old?.loading === "always" && scopeGlobs(scope).length > 0;
  return { loading: isNarrowed ? undefined : old?.loading, audience: old?.audience };
}
