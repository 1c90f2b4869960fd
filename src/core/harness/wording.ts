import { listed } from "../gates/wording.ts";
import type { JudgedHarness } from "./schemas.ts";

/** For a person: what became of a gate's harness, to which tests, and why. */
export function describeHarness(gate: string, harness: JudgedHarness): string {
  const { status, reason, explanation, accepted_by } = harness;
  const isAltered = status === "altered" || status === "explained";
  const names = concerned(harness);
  return [
    `The change ${isAltered ? "alters what" : "edits how"} gate ${gate} checks: ${reason}${names && ` (${names})`}.`,
    explanation && `${explanation.by} explained: ${JSON.stringify(explanation.why)}.`,
    accepted_by && `${accepted_by} accepted that.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The tests or, where none can be named, the files. */
function concerned({ tests, test_count = 0, files = [] }: JudgedHarness): string {
  if (tests.length === 0) return listed(files.map(({ path }) => path));
  return listed(tests, Math.max(test_count, tests.length));
}
