import { expect, onTestFinished, test, vi } from "vitest";
import { inRecord } from "../../../support/record.ts";

const LATER = Date.now() + 3_600_000;

function at(time) {
  vi.spyOn(Date, "now").mockReturnValue(time);
  onTestFinished(() => vi.restoreAllMocks());
}

test("a timer fires once when due, and again later only if it threw or was set anew", () =>
  inRecord(async ({ timers }) => {
    const fired = [];
    const timer = timers.kind("test", (key) => {
      const isFirst = !fired.includes(key);
      fired.push(key);
      if (key === "again" && isFirst) timer.set(key, LATER + 1000);
      if (key === "throws" && isFirst) throw new Error("not yet");
    });
    for (const key of ["once", "again", "throws", "cleared"]) timer.set(key, LATER);
    timer.clear("cleared");

    const errors = [];
    for (const time of [LATER - 1, LATER, LATER + 600_000, LATER + 1_200_000]) {
      at(time);
      await timers.fire((error) => errors.push(error.message));
    }
    expect(fired.sort()).toEqual(["again", "again", "once", "throws", "throws"]);
    expect(errors).toEqual(["not yet"]);
  }));
