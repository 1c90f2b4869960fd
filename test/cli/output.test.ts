import { expect, it } from "vitest";
import { table } from "../../src/cli/output.ts";

it("aligns columns by how wide their text is on a terminal", () => {
  const rows = [
    ["日本", "a"],
    ["e\u0301", "b"],
    ["👩‍💻", "c"],
  ];
  expect(table(rows)).toEqual(["日本  a", "e\u0301     b", "👩‍💻    c"]);
});
