import type { Actor } from "../../../../core/actor.ts";
import { duplicateKey } from "../../../../core/learnings/duplicate-key.ts";
import type { Learning, Readable } from "../../../../core/learnings/learning.ts";
import { newRow } from "../../../../core/learnings/row.ts";
import { isRuleFile } from "../../../../core/learnings/rule-files/file-scope.ts";
import {
  type FileRules,
  type RuleCounts,
  type Wanted,
  wantedRows,
} from "../../../../core/learnings/rule-files/import.ts";
import { mostSimilar } from "../../../../core/learnings/similar.ts";
import { isLive } from "../../../../core/learnings/transitions.ts";
import type { Journal } from "../../../platform/record/event-log.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Database } from "../../../platform/storage/database.ts";
import { LedgerStore } from "./ledger.ts";
import { LearningRows } from "./rows.ts";

interface RuleFileEvents {
  /** The rows that the file holds from now on. */
  "rule_file.imported": { file: string; ids: string[] };
}

export interface RuleImport {
  files: FileRules[];
  /** These are all of the checkout's rule files, so any other has been deleted. */
  complete: boolean;
  dryRun: boolean;
}

/** What an import comes to, worked out before anything is written. */
interface Plan {
  counts: Map<string, RuleCounts>;
  /** For each wanted row: the one that the ledger keeps for it, or else the one that it replaces. */
  steps: Map<string, { wanted: Wanted; kept?: Learning; replaced?: Learning }>;
  retracted: Learning[];
}

/** Beyond this many comparisons, a changed rule is retracted and added in place of being superseded. */
const MAX_PAIRINGS = 10_000;

/** Keeps the ledger in step with the rule files that were imported into it. */
export class RuleFileStore {
  static readonly calls = { name: "ruleFiles", writes: ["import"] } as const;

  readonly #db: Database;
  readonly #journal: Journal<RuleFileEvents>;
  readonly #ledger: LedgerStore;
  readonly #rows: LearningRows;
  readonly #slug: string;

  constructor({ db, log, repo, store }: RecordContext) {
    this.#db = db;
    this.#ledger = store(LedgerStore);
    this.#rows = store(LearningRows);
    this.#slug = repo.slug;
    this.#journal = log.journal<RuleFileEvents>({
      "rule_file.imported": ({ data: { file, ids } }) => {
        const replace = "INSERT OR REPLACE INTO rule_files (file, ids) VALUES (?, ?)";
        if (ids.length > 0) db.run(replace, file, JSON.stringify(ids));
        else db.run("DELETE FROM rule_files WHERE file = ?", file);
      },
    });
  }

  import(actor: Actor, { files: given, complete, dryRun }: RuleImport): [string, RuleCounts][] {
    const held = new Map(
      this.#db
        .all<{ file: string; ids: string }>("SELECT file, ids FROM rule_files")
        .map(({ file, ids }): [string, string[]] => [file, JSON.parse(ids)]),
    );
    const isDeleted = (file: string): boolean =>
      complete &&
      isRuleFile(file) &&
      !file.startsWith("../") &&
      !given.some((each) => each.file === file);
    const deleted = [...held.keys()]
      .filter(isDeleted)
      .map((file) => ({ file, reach: {}, rules: [] }));
    const files = [...given, ...deleted];

    const { counts, steps, retracted } = this.#plan(files, held);
    if (dryRun) return [...counts];

    const ids = new Map<string, string>();
    for (const [key, { wanted, kept, replaced }] of steps) {
      ids.set(key, kept?.id ?? this.#ledger.addRule(actor, wanted.text, replaced?.id));
    }
    for (const { id } of retracted) this.#ledger.retractRule(actor, id);
    for (const { file, rules } of files) {
      const own = rules.filter(({ exported }) => !exported);
      const now = [...new Set(own.map((rule) => ids.get(this.#keyOf(rule)) as string))];
      if (now.join() !== (held.get(file) ?? []).join()) {
        this.#journal.append("rule_file.imported", actor, { file, ids: now });
      }
    }
    return [...counts];
  }

  #plan(files: readonly FileRules[], held: ReadonlyMap<string, string[]>): Plan {
    const none = { added: 0, duplicates: 0, withdrawn: 0, superseded: 0, retracted: 0 };
    const counts = new Map(files.map(({ file }) => [file, { ...none }]));
    const tally = (file: string, what: keyof RuleCounts, count = 1): void => {
      (counts.get(file) as RuleCounts)[what] += count;
    };

    const steps: Plan["steps"] = new Map();
    for (const [key, wanted] of wantedRows(this.#slug, files)) {
      const step = { wanted, ...this.#counterpartOf(key, wanted, counts) };
      steps.set(key, step);
      const isWithdrawn = step.kept && !isLive(step.kept);
      tally(wanted.file, step.kept ? (isWithdrawn ? "withdrawn" : "duplicates") : "added");
      if (step.replaced) tally(wanted.file, "superseded");
      for (const file of wanted.repeatedIn) tally(file, isWithdrawn ? "withdrawn" : "duplicates");
    }

    // A row stays while any file holds it, even one that is not imported this time.
    const settled = new Set([...held].flatMap(([file, ids]) => (counts.has(file) ? [] : ids)));
    for (const { wanted, kept, replaced } of steps.values()) {
      const id = (replaced ?? kept)?.id;
      if (id && !wanted.exported) settled.add(id);
    }
    const retracted: Learning[] = [];
    for (const { file } of files) {
      const dropped = (held.get(file) ?? [])
        .filter((id) => !settled.has(id) && settled.add(id))
        .map((id) => this.#rows.get(id))
        .filter((row): row is Readable => isLive(row) && row.origin?.type === "rule-file");
      const fresh = [...steps.values()].filter(
        ({ wanted, kept, replaced }) => wanted.file === file && !kept && !replaced,
      );
      const left = new Set(dropped);
      for (const step of fresh.length * dropped.length <= MAX_PAIRINGS ? fresh : []) {
        [step.replaced] = mostSimilar(step.wanted.text.row.statement, [...left]);
        left.delete(step.replaced as Readable);
      }
      tally(file, "superseded", dropped.length - left.size);
      tally(file, "retracted", left.size);
      retracted.push(...left);
    }
    return { counts, steps, retracted };
  }

  #counterpartOf(
    key: string,
    { text, exported, bare }: Wanted,
    files: ReadonlyMap<string, unknown>,
  ): { kept?: Learning; replaced?: Learning } {
    const same = this.#rows.withKey(key);
    if (exported) return { kept: same };
    if (!same) {
      // The same words were recorded without the heading that they stand under.
      const older = this.#rows.withKey(duplicateKey({ ...text.row, statement: bare }));
      const isPlain = older && isLive(older) && !older.origin && older.citations.length === 0;
      return isPlain && text.row.statement !== bare ? { replaced: older } : {};
    }
    // What a person withdrew stays so. What only left its file comes back with it.
    if (!isLive(same)) return this.#rows.wasWithdrawnByImport(same.id) ? {} : { kept: same };

    const isOurs = same.origin?.type === "rule-file" && files.has(same.origin.file);
    const differs =
      same.loading !== text.loading ||
      same.audience !== text.audience ||
      same.row?.diagnosis !== text.row.diagnosis;
    // An agent that recorded a rule first would otherwise keep it from its reviewer.
    return !same.approved || (isOurs && differs) ? { replaced: same } : { kept: same };
  }

  #keyOf(rule: FileRules["rules"][number]): string {
    return duplicateKey(newRow(this.#slug, rule));
  }
}
