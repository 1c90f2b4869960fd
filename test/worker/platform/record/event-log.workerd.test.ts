import { expect, test } from "vitest";
import { SERVICE } from "../../../../src/core/actor.ts";
import { erasableHash, eventHash, GENESIS } from "../../../../src/core/chain.ts";
import { inRecord } from "../../../support/record.ts";

function fill({ stores }) {
  stores.settings.update(
    SERVICE,
    { default_branch: "trunk" },
    new Map([["forge.token", "sealed"]]),
  );
  stores.heads.report(SERVICE, { commit: "a".repeat(40), branches: ["trunk"] });
}

test("each event's hash covers the one before it", () =>
  inRecord((record) => {
    fill(record);
    const events = [...record.log.after(0)];
    expect(events.map(({ seq }) => seq)).toEqual([1, 2, 3]);
    events.forEach((event, at) => {
      expect(event.hash).toBe(eventHash(events[at - 1]?.hash ?? GENESIS, event));
    });
    expect(record.log.head()).toEqual({ seq: 3, hash: events[2].hash });
  }));

test.each([
  "UPDATE events SET data = '{}'",
  "DELETE FROM events",
  "INSERT OR REPLACE INTO events SELECT * FROM events WHERE seq = 1",
  "INSERT INTO events VALUES (9, '', '', '', '', NULL, '')",
])("the database refuses %s", (statement) =>
  inRecord((record) => {
    fill(record);
    expect(() => record.db.run(statement)).toThrow("append-only");
  }),
);

test("erasing a part leaves the chain as it was", () =>
  inRecord((record) => {
    fill(record);
    const before = [...record.log.after(0)][1];
    expect(before.erasable_hash).toBe(erasableHash(before.salt, "sealed"));
    record.log.erase(before.seq);
    expect([...record.log.after(0)][1]).toEqual({ ...before, salt: null, erasable: null });
  }));

test("a replay rebuilds the tables", async () => {
  const events = await inRecord((record) => {
    fill(record);
    return [...record.log.after(0)];
  });
  await inRecord(({ log, stores }) => {
    for (const event of events) log.replay(event);
    expect(stores.heads.trustedTip()).toBe("a".repeat(40));
    expect(stores.secrets.sealed("forge.token")).toBe("sealed");
  });
});

test("migrations run once, and data from a later release is refused", () =>
  inRecord(({ db }) => {
    const released = db.all("SELECT version FROM migrations").map(() => "not SQL");
    db.migrate([...released, "CREATE TABLE later (id)"]);
    db.migrate([...released, "CREATE TABLE later (id)"]);
    expect(() => db.migrate(released)).toThrow("later release");
  }));
