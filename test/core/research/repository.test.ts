import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Commit } from "../../../src/core/git/commit.ts";
import { commitChecker } from "../../../src/core/research/commit-citations.ts";
import { MAX_DIFF_BYTES, MAX_DIFF_FILES } from "../../../src/core/research/limits.ts";
import { pinnedRepository } from "../../../src/core/research/repository.ts";
import { Checkout } from "../../support/checkout.ts";

const BEFORE = `import { first } from "./first.ts";
import { second } from "./second.ts";
import { third } from "./third.ts";
const REFUND_DAYS = 14;
// Gift cards are never
// exchanged for cash.
export const untouched = true;
`;
const AFTER = `import { second } from "./second.ts";
import { third } from "./third.ts";
import { first } from "./first.ts";
const REFUND_DAYS = 30;
// Gift cards are never
// refunded to a card.
export const untouched = true;
`;

const checkout = Checkout.create();
checkout.write({ "src/refund.ts": BEFORE, "old.txt": "A file that goes away.\n" });
symlinkSync("src", join(checkout.root, "linked"));
symlinkSync("src/refund.ts", join(checkout.root, "link.ts"));
const root = checkout.commit({}, "Start the shop");
const tip = checkout.commit(
  { "src/refund.ts": AFTER, "old.txt": null },
  "Widen the window\n\nSupport asked for a longer\nwindow.",
);
checkout.git("switch", "--quiet", "--create", "side", root);
const side = checkout.commit({ "side.md": "Written on the side.\n" }, "Work on the side");
checkout.git("switch", "--quiet", "--create", "task", tip);
const branch = checkout.commit({ "mine.md": "Refunds never expire at all.\n" }, "Add my own rule");
checkout.git("merge", "--quiet", "--no-edit", "side");
const merge = checkout.git("rev-parse", "HEAD");
const objects = checkout.reader();

describe("a file citation", () => {
  test.each([
    ["src/refund.ts", "verified"],
    ["src/Refund.ts", "file_missing"],
    ["src", "file_missing"],
    ["old.txt", "file_missing"],
    ["link.ts", "path_unsafe"],
    ["linked/refund.ts", "path_unsafe"],
  ])("of %s is %s", (file, code) => {
    const result = pinnedRepository(objects, tip, null).file({
      file,
      line: 3,
      quote: "REFUND_DAYS = 30",
    });
    expect(result).toMatchObject({ code, origin: "git" });
  });

  test("is unavailable without its blob, which is asked for", () => {
    const blob = checkout.git("rev-parse", `${tip}:src/refund.ts`);
    const lacking = checkout.reader({ without: [blob] });
    const citation = { file: "src/refund.ts", line: 4, quote: "REFUND_DAYS = 30" };
    expect(pinnedRepository(lacking, tip, null).file(citation).code).toBe("unavailable");
    expect([...lacking.missing.keys()]).toEqual([blob]);
  });
});

describe("a commit citation", () => {
  test.each([
    [tip.slice(0, 7), "asked for a longer window", "verified", "message"],
    [tip, "const REFUND_DAYS = 30;", "verified", "diff"],
    [tip, "+const REFUND_DAYS = 30;\n // Gift cards are never", "verified", "diff"],
    [tip, "are never refunded to a card", "verified", "diff"],
    [tip, 'import { first } from "./first.ts"', "verified", "diff"],
    [root, "const REFUND_DAYS = 14;", "verified", "diff"],
    [tip, "const REFUND_DAYS = 14;", "removed_text", "diff"],
    [tip, "-const REFUND_DAYS = 14;", "removed_text", "diff"],
    [tip, "A file that goes away.", "removed_text", "diff"],
    [tip, "refunded to a card", "negation_clipped", undefined],
    [tip, "export const untouched = true;", "quote_not_found", undefined],
    [tip, "-const REFUND_DAYS = 30;", "quote_not_found", undefined],
    [side, "Written on the side.", "commit_unknown", undefined],
    [branch, "Add my own rule", "commit_unknown", undefined],
    [checkout.tree(tip), "Widen the window", "commit_unknown", undefined],
  ])("%#: %j", (commit, quote, code, found_in) => {
    const result = commitChecker(objects, tip)({ commit, quote });
    expect([result.code, result.found_in]).toEqual([code, found_in]);
  });

  test("of a merge is read against its first parent", () => {
    const check = commitChecker(objects, merge);
    expect(check({ commit: merge, quote: "Written on the side." }).code).toBe("verified");
    expect(check({ commit: merge, quote: "Refunds never expire" }).code).toBe("quote_not_found");
    expect(check({ commit: side, quote: "Written on the side." }).code).toBe("verified");
  });

  test("in a shallow history is unavailable unless it is found", () => {
    const check = commitChecker(checkout.reader({ without: [root] }), tip);
    expect(check({ commit: "abcdef0", quote: "Start the shop" }).code).toBe("unavailable");
    expect(check({ commit: tip, quote: "const REFUND_DAYS = 30;" }).code).toBe("unavailable");
    expect(check({ commit: tip.slice(0, 7), quote: "Widen the window" }).code).toBe("verified");
  });

  test("needs a prefix that names one commit", () => {
    const [child = "", parent = ""] = ["1", "2"].map((digit) => "abcdef0".padEnd(40, digit));
    const commit = (id: string): Commit => ({
      id,
      tree: "",
      parents: id === child ? [parent] : [],
      time: 0,
      message: "The same words",
    });
    const check = commitChecker({ commit, tree: () => [], blob: () => undefined }, child);
    expect(check({ commit: "abcdef0", quote: "The same words" }).code).toBe("commit_ambiguous");
    expect(check({ commit: "abcdef02", quote: "The same words" }).code).toBe("verified");
  });

  test("is unavailable, and never missing, beyond the part of a diff that is read", () => {
    const large = Checkout.create();
    const codeAfter = (count: number, content: string) => {
      const files = Array.from({ length: count }, (_, at) => [`${count}/${at}`, content]);
      const commit = large.commit(Object.fromEntries(files));
      return commitChecker(large.reader(), commit)({ commit, quote: "nowhere to be found" }).code;
    };
    expect(codeAfter(MAX_DIFF_FILES, "x")).toBe("quote_not_found");
    expect(codeAfter(MAX_DIFF_FILES + 1, "x")).toBe("unavailable");
    const sixteenth = "x".repeat(MAX_DIFF_BYTES / 16);
    expect(codeAfter(16, sixteenth)).toBe("quote_not_found");
    expect(codeAfter(17, sixteenth)).toBe("unavailable");
  });
});

test("text that the trusted tip's history lacks is the caller's own", () => {
  const repository = pinnedRepository(objects, merge, tip);
  const results = [
    repository.file({ file: "src/refund.ts", line: 4, quote: "REFUND_DAYS = 30" }),
    repository.commit({ commit: tip, quote: "Widen the window" }),
    repository.file({ file: "mine.md", line: 1, quote: "Refunds never expire" }),
    repository.commit({ commit: branch, quote: "Add my own rule" }),
  ];
  expect(results.map(({ code, origin }) => `${code} ${origin}`)).toEqual([
    "verified git",
    "verified git",
    "verified caller",
    "verified caller",
  ]);
});
