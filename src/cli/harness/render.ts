import { listed } from "../../core/gates/wording.ts";
import type { TakenPath } from "../../core/harness/changed-paths.ts";
import type { JudgedHarness } from "../../core/harness/schemas.ts";
import { groupBy } from "../../core/lists.ts";
import { withoutTerminalCodes } from "../../core/text.ts";
import { oneLine, table } from "../output.ts";

const NAMED_TESTS = 10;
const OUTPUT_LINES = 12;

/** What goes under the line that gives a harness's status. */
export function harnessDetails(harness: JudgedHarness): string[] {
  const {
    tests,
    test_count = 0,
    files = [],
    evidence,
    explanation,
    accepted_by,
    remediation,
  } = harness;
  const shown = tests.slice(0, NAMED_TESTS);
  const more = Math.max(test_count, tests.length) - shown.length;
  // A linter names no test, so its own words are all that there is to show.
  const output = shown.length === 0 ? withoutTerminalCodes(evidence?.output ?? "").trimEnd() : "";
  return [
    ...shown.map((test) => `- ${oneLine(test)}`),
    ...(more > 0 && shown.length > 0 ? [`- and ${more} more`] : []),
    ...(output ? output.split(/\r\n?|\n/).slice(-OUTPUT_LINES) : []).map((line) => `| ${line}`),
    ...(remediation && files.length > 0
      ? [`Edited: ${oneLine(listed(files.map(({ path }) => path)))}`]
      : []),
    ...(explanation ? [oneLine(`${explanation.by} explained: ${explanation.why}`)] : []),
    ...(accepted_by ? [oneLine(`${accepted_by} accepted it.`)] : []),
    ...(remediation ? [`Next: ${oneLine(remediation)}`] : []),
  ];
}

export function renderHarnesses(
  gates: readonly { id: string; harness?: JudgedHarness }[],
): string[] {
  const edited = gates.flatMap(({ id, harness }) =>
    harness && harness.status !== "unchanged" ? { id, harness } : [],
  );
  const rows = table(edited.map(({ id, harness }) => [harness.status, id, harness.reason ?? ""]));
  return edited.flatMap(({ harness }, at) => [
    rows[at] ?? "",
    ...harnessDetails(harness).map((line) => `    ${line}`),
  ]);
}

export function renderTakenPaths(paths: readonly TakenPath[]): string[] {
  return table(
    paths.map(({ path, harness }) => {
      const kinds = [...groupBy(harness, ({ kind }) => kind)].map(
        ([kind, gates]) => `harness (${kind}) of ${listed(gates.map(({ gate }) => gate))}`,
      );
      return [path, kinds.join("; ") || "code"];
    }),
  );
}
