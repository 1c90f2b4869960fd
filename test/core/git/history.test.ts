import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeBase, walkToForks } from "../../../src/core/git/history.ts";

/** Any history of up to 14 commits, with clocks as wrong as they like. */
const histories = fc
  .array(fc.record({ picks: fc.array(fc.nat(), { maxLength: 3 }), time: fc.nat(4) }), {
    minLength: 1,
    maxLength: 14,
  })
  .map((commits) =>
    commits.map(({ picks, time }, at) => ({
      id: String(at),
      tree: "",
      time,
      parents: at === 0 ? [] : [...new Set(picks.map((pick) => String(pick % at)))],
    })),
  );

function reachable(history, id) {
  return new Set([id, ...history[id].parents.flatMap((parent) => [...reachable(history, parent)])]);
}

function bestBases(history, one, other) {
  const common = [...reachable(history, one).intersection(reachable(history, other))];
  return common.filter(
    (id) => !common.some((rival) => rival !== id && reachable(history, rival).has(id)),
  );
}

function forAnyPair(check) {
  const property = fc.property(histories, fc.nat(), fc.nat(), fc.nat(), (history, ...picks) => {
    check(history, ...picks.map((pick) => String(pick % history.length)));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
}

test("with the whole history, the merge base is exact", () => {
  forAnyPair((history, one, other) => {
    const objects = { commit: (id) => history[id] };
    const bases = bestBases(history, one, other);
    expect(bases.length > 0 ? bases : [null]).toContain(mergeBase(objects, one, other));
  });
});

test("with a commit missing, a base is a common ancestor or is open", () => {
  forAnyPair((history, one, other, lost) => {
    const objects = { commit: (id) => (id === lost ? undefined : history[id]) };
    const common = [...reachable(history, one).intersection(reachable(history, other))];
    expect([undefined, ...(common.length > 0 ? common : [null])]).toContain(
      mergeBase(objects, one, other),
    );
  });
});

test("a remembered merge base reads no commit twice, and gives way to one that arrives", () => {
  forAnyPair((history, one, other, lost) => {
    const mergeBases = new Map();
    const partial = { mergeBases, commit: (id) => (id === lost ? undefined : history[id]) };
    const first = mergeBase(partial, one, other);
    expect(mergeBase({ mergeBases, commit: () => undefined }, one, other)).toBe(first);

    const commit = (id) => history[id];
    expect(mergeBase({ mergeBases, commit }, one, other)).toBe(mergeBase({ commit }, one, other));
  });
});

test("one walk finds the merge bases of many heads", () => {
  forAnyPair((history, tip, ...heads) => {
    const walk = walkToForks({ commit: (id) => history[id] }, tip, heads);
    let step = walk.next();
    while (!step.done) step = walk.next();
    const bases = heads.flatMap((head) => bestBases(history, head, tip));
    expect(step.value).toEqual(expect.arrayContaining(bases));
  });
});
