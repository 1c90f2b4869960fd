import fc from "fast-check";
import { expect, test } from "vitest";
import { eventHash, GENESIS } from "../../../../src/core/chain.ts";
import { readLedger } from "../../../../src/core/learnings/json-lines.ts";
import { CONFIDENCES, KINDS } from "../../../../src/core/learnings/row.ts";
import { Problem } from "../../../../src/core/problem.ts";
import { toBytes, toText } from "../../../../src/core/text.ts";
import { writeOnce } from "../../../../src/worker/platform/record/idempotency.ts";
import { parseLines, row } from "../../../support/ledger.ts";
import { inRecord } from "../../../support/record.ts";

const maintainer = { id: "tok_m", name: "m", role: "maintainer" };
const agents = ["a", "b"].map((name) => ({ id: `tok_${name}`, name, role: "agent" }));

// Few values, so that operations often meet on one row.
const actor = fc.constantFrom(maintainer, ...agents);
const fields = fc.record(
  {
    kind: fc.constantFrom(...KINDS),
    statement: fc.constantFrom("Use pnpm", "use pnpm.", "Never use npm", "数据库"),
    scope: fc.constantFrom("src", "src/*"),
    confidence: fc.constantFrom(...CONFIDENCES),
    diagnosis: fc.constant("it is faster"),
    source_task: fc.constantFrom("one", "two"),
  },
  { requiredKeys: ["kind", "statement"] },
);
const change = fc.constantFrom("retract", "restore", "approve", "redact");
const operation = fc.oneof(
  { weight: 3, arbitrary: fc.record({ actor, add: fields }) },
  { weight: 2, arbitrary: fc.record({ actor, add: fields, target: fc.nat() }) },
  { weight: 4, arbitrary: fc.record({ actor, change, target: fc.nat() }) },
  { weight: 1, arbitrary: fc.record({ import: fc.array(fields, { maxLength: 3 }) }) },
  { weight: 1, arbitrary: fc.record({ search: fc.constant("pnpm") }) },
);

function perform({ db, stores }, step) {
  const ids = db.all("SELECT id FROM learnings ORDER BY number").map(({ id }) => id);
  const id = ids[step.target % ids.length];
  const work = () => {
    if (step.add) stores.ledger.add(step.actor, { ...step.add, citations: [], supersedes: id });
    if (step.change && id) {
      stores.ledger.change(
        step.actor,
        step.change,
        id,
        step.change === "retract" ? "old" : undefined,
      );
    }
    if (step.import)
      stores.ledger.import(
        maintainer,
        step.import.map((each) => row("", each)),
        false,
      );
    if (step.search) stores.learnings.list({ q: step.search, limit: 1 });
  };
  try {
    db.transaction(work);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
  }
}

function tablesOf({ db, stores }) {
  const found = stores.learnings.list({ q: "use npm pnpm 数据 faster", history: true, limit: 200 });
  const tables = [
    "learnings",
    "learning_counts",
    "learning_history",
    "learning_witnesses",
    "erasable_parts",
  ];
  const terms = db.all("SELECT rowid, terms FROM learning_terms");
  return { found, terms, rows: tables.map((table) => db.all(`SELECT * FROM ${table}`)) };
}

const exported = ({ stores }) => stores.learnings.exportAfter(0).lines;

test("the tables equal a replay of the log, and an export imports as the same rows", () =>
  fc.assert(
    fc.asyncProperty(fc.array(operation, { minLength: 10, maxLength: 50 }), async (steps) => {
      const original = await inRecord((record) => {
        for (const step of steps) perform(record, step);
        const recount = `SELECT base, scope, status, kind, approved, count(*) AS count FROM learnings
          GROUP BY status, base, scope, kind, approved`;
        expect(record.db.all("SELECT * FROM learning_counts")).toEqual(record.db.all(recount));
        const twice = `SELECT 1 FROM learnings WHERE status IN ('active', 'proposed')
          GROUP BY duplicate_key HAVING count(*) > 1`;
        expect(record.db.all(twice)).toEqual([]);
        const silencing =
          "SELECT 1 FROM learnings WHERE kind = 'rejected-preference' AND status = 'active' AND NOT approved";
        expect(record.db.all(silencing)).toEqual([]);
        return {
          events: [...record.log.after(0)],
          tables: tablesOf(record),
          lines: exported(record),
        };
      });
      await inRecord((record) => {
        for (const event of original.events) record.log.replay(event);
        expect(tablesOf(record)).toEqual(original.tables);
      });
      await inRecord((record) => {
        record.stores.ledger.import(maintainer, readLedger(toBytes(original.lines)).rows, false);
        expect(parseLines(exported(record))).toEqual(parseLines(original.lines));
      });
    }),
    { seed: 6, numRuns: 80 },
  ));

/** The tables, FTS5's own included, in which any value holds `word`. */
function tablesHolding({ db }, word) {
  const tables = db.all(
    "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '_cf_*'",
  );
  const textOf = (value) => (value instanceof ArrayBuffer ? toText(value) : String(value));
  const holds = ({ name }) =>
    db
      .all(`SELECT * FROM ${name}`)
      .flatMap(Object.values)
      .map(textOf)
      .join()
      .toLowerCase()
      .includes(word);
  return tables.filter(holds).map(({ name }) => name);
}

test.each([0, 700])(
  "redaction leaves no trace among %d other rows, and the chain holds",
  (others) =>
    inRecord(async (record) => {
      const { db, log, stores } = record;
      const secret = {
        kind: "fact",
        statement: "The customer is Zanzibar",
        scope: "zanzibar/*",
        diagnosis: "zanzibar called",
        source_task: "zanzibar-1",
        citations: [{ file: "zanzibar.ts", line: 1, quote: "zanzibar", blob: "0" }],
      };
      const key = { key: "one", fingerprint: "one" };
      const { id } = writeOnce(db, key, () => stores.ledger.add(agents[0], secret));
      stores.ledger.add(agents[1], { ...secret, source_task: "zanzibar-2" });
      stores.ledger.import(
        maintainer,
        Array.from({ length: others }, (_, n) => row(`Note ${n}`)),
        false,
      );
      stores.ledger.change(agents[0], "retract", id, "it names zanzibar");
      stores.learnings.list({ q: "customer", limit: 1 });
      db.run("INSERT INTO learning_terms (learning_terms) VALUES ('flush')");
      expect(tablesHolding(record, "anzibar")).toContain("learning_terms_data");

      stores.ledger.change(maintainer, "redact", id);
      while (await stores.runRedaction.step());
      expect(tablesHolding(record, "anzibar")).toEqual([]);
      const events = [...log.after(0)];
      const hashes = events.map((event, at) => eventHash(events[at - 1]?.hash ?? GENESIS, event));
      expect(hashes).toEqual(events.map(({ hash }) => hash));
    }),
);

test("redaction erases a row's vector, even one that arrives afterwards", () =>
  inRecord(({ db, stores }) => {
    const { id } = stores.ledger.add(maintainer, {
      kind: "fact",
      statement: "Secret",
      citations: [],
    });
    const save = () => stores.vectors.save("model", [1], [Int8Array.of(1, 2)]);
    const vectors = () => db.all("SELECT number FROM learning_vectors");
    stores.vectors.start("model", 0);
    save();
    expect(vectors()).toHaveLength(1);
    stores.ledger.change(maintainer, "redact", id);
    save();
    expect(vectors()).toEqual([]);
  }));
