import { folded, markdownList, markdownTable } from "../../core/ci/markdown.ts";
import type { Completion, JudgedGate } from "../../core/gates/completion.ts";
import { hasNoChange, owedObligations, pressingFindings } from "../../core/gates/essentials.ts";
import { isUnverified, refuses } from "../../core/gates/status.ts";
import { awaitsPerson } from "../../core/harness/status.ts";
import { describeHarness } from "../../core/harness/wording.ts";
import { MAX_NAMED_TESTS, type RunTests } from "../../core/tests/results.ts";
import { failureLines } from "../../core/tests/wording.ts";
import type { RunResult } from "../gates/run.ts";
import { type Annotation, annotate } from "./annotations.ts";
import { writeSummary } from "./summary.ts";

/** In a GitHub job, shows a verdict on the run's page. Under `strict`, silence fails the step too. */
export function reportVerdict(
  completion: Completion,
  { strict = false, verbose = false } = {},
): void {
  const { doubts, finishable } = completion;
  const gates = completion.gates.filter(({ status }) => verbose || status !== "exempt");
  const obligations = verbose
    ? completion.obligations.filter(({ applicable }) => applicable)
    : owedObligations(completion);
  const findings = verbose
    ? [`Plan: ${completion.plan.reason}`, ...completion.findings]
    : pressingFindings(completion);
  const questions = verbose ? completion.questions : [];
  const doubtful = strict ? "error" : "warning";
  const isModelAtFault = !finishable && completion.model_status !== "ok";
  annotate([
    ...gates.flatMap((gate) => annotationOf(gate, doubtful)),
    ...gates.flatMap(({ evidence }) => failuresIn(evidence?.tests)),
    ...doubts.map((message) => locate({ level: isModelAtFault ? "error" : doubtful, message })),
  ]);
  writeSummary([
    `## Proofhouse: ${headlineOf(completion)}`,
    ...markdownTable(
      ["Gate", "Status", "Why", "To settle it"],
      gates.map(({ id, status, reason, remediation }) => [id, status, reason, remediation]),
    ),
    ...markdownList(findings),
    ...markdownTable(
      ["Obligation", "Status", "Why"],
      obligations.map(({ id, status, reason }) => [id, status, reason]),
    ),
    ...markdownTable(
      ["Question", "Status", "What was read"],
      questions.map(({ question, status, evidence }) => [question, status, evidence]),
    ),
    ...gates.flatMap(({ id, evidence }) => causeOf(id, evidence?.tests, evidence?.output)),
  ]);
}

/** The same for the gates that were just run. */
export function reportRuns(results: readonly RunResult[]): void {
  const faults = results.filter(({ status }) => status === "fail" || status === "unrecorded");
  const doubts = results.flatMap(({ id, harness }) =>
    harness && awaitsPerson(harness.status) ? describeHarness(id, harness) : [],
  );
  annotate([
    ...faults.map(({ id, status, reason }): Annotation => {
      return { level: "error", title: `Gate ${id}: ${status}`, message: reason };
    }),
    ...faults.flatMap(({ tests }) => failuresIn(tests)),
    ...doubts.map((message): Annotation => ({ level: "warning", message })),
  ]);
  writeSummary([
    `## Proofhouse: ${results.length === 0 ? "this change needs no gate" : "gate runs"}`,
    ...markdownTable(
      ["Gate", "Status", "Why"],
      results.map(({ id, status, reason }) => [id, status, reason]),
    ),
    ...markdownList(doubts),
    ...faults.flatMap(({ id, run, tests }) => causeOf(id, tests, run?.output)),
  ]);
}

function headlineOf(completion: Completion): string {
  if (hasNoChange(completion)) return "no change yet";
  if (completion.verified) return "verified";
  return completion.finishable ? "not verified" : "refused";
}

function annotationOf(gate: JudgedGate, doubtful: Annotation["level"]): Annotation[] {
  const { id, required, status, reason, remediation } = gate;
  if (!required || !(refuses(status) || isUnverified(status))) return [];
  const level = refuses(status) ? "error" : doubtful;
  return [{ level, title: `Gate ${id}: ${status}`, message: `${reason}\n${remediation}` }];
}

/** A model's error names its line, where GitHub can show it in the diff. */
function locate(annotation: Annotation): Annotation {
  const [, file, line] = /^The model is broken: (\S+):(\d+): /.exec(annotation.message) ?? [];
  return file ? { ...annotation, file, line: Number(line) } : annotation;
}

function failuresIn(tests: RunTests | null | undefined): Annotation[] {
  return (tests?.failures ?? []).map(({ id, file, line, message = "It failed." }) => {
    return { level: "error", title: id, file, line, message };
  });
}

function causeOf(id: string, tests: RunTests | null | undefined, output?: string): string[] {
  const failures = failureLines(tests, { named: MAX_NAMED_TESTS }).join("\n");
  if (failures) return [folded(`The tests that failed in ${id}`, failures)];
  return output ? [folded(`The end of what ${id} printed`, output)] : [];
}
