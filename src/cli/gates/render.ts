import type { Completion, JudgedGate, Plan, Question } from "../../core/gates/completion.ts";
import { hasNoChange, owedObligations, pressingFindings } from "../../core/gates/essentials.ts";
import type { Approval } from "../../core/gates/history.ts";
import type { Task } from "../../core/gates/task.ts";
import { grounds, listed, NAMED } from "../../core/gates/wording.ts";
import { short } from "../../core/git/object.ts";
import type { TakenPath } from "../../core/harness/changed-paths.ts";
import { inDoubt } from "../../core/harness/status.ts";
import { describeHarness } from "../../core/harness/wording.ts";
import { groupBy } from "../../core/lists.ts";
import { failureLines } from "../../core/tests/wording.ts";
import { withoutTerminalCodes } from "../../core/text.ts";
import { renderHarnesses, renderTakenPaths } from "../harness/render.ts";
import { indented, oneLine, table } from "../output.ts";
import type { RunResult } from "./run.ts";

const OUTPUT_LINES = 12;
const FAILURES_NAMED = 5;

/** What refuses first, why, and the command that settles it. `verbose` adds all the rest. */
export function renderVerdict(completion: Completion, { verbose = false } = {}): string[] {
  const planned = completion.gates.filter(({ status }) => status !== "exempt");
  const doubted = inDoubt(completion.gates);
  const told = doubted.map(({ id, harness }) => describeHarness(id, harness));
  const findings = (verbose ? completion.findings : pressingFindings(completion)).filter(
    (finding) => !told.includes(finding),
  );
  return paragraphs(
    [headline(completion)],
    gateLines(planned, verbose),
    indented(renderHarnesses(doubted)),
    owedObligations(completion).flatMap(({ id, reason, remediation }) => [
      `  owed  ${id}  ${oneLine(reason)}`,
      `      Next: ${remediation}`,
    ]),
    ...(verbose ? background(completion) : []),
    findings.map((finding) => `- ${oneLine(finding)}`),
  );
}

/** A workspace can have hundreds of gates in one state, of which only failures differ in their cause. */
function gateLines(planned: readonly JudgedGate[], verbose: boolean): string[] {
  const groups = [...groupBy(planned, ({ status }) => status)].map(([status, all]) => {
    const shown = verbose || status === "fail" ? all : all.slice(0, NAMED);
    return { status, shown, more: all.length - shown.length };
  });
  const rows = table(
    groups.flatMap(({ shown }) => shown.map(({ status, id, reason }) => [status, id, reason])),
  );
  return groups.flatMap(({ status, shown, more }) => [
    ...shown.flatMap((gate) => [`  ${rows.shift()}`, ...details(gate)]),
    ...(more > 0 ? [`  ${status}  and ${more} more, which --verbose lists`] : []),
  ]);
}

function background({ gates, plan, questions }: Completion): string[][] {
  const exempt = gates.filter(({ status }) => status === "exempt").map(({ id }) => id);
  return [
    [planLine(plan), ...(exempt.length > 0 ? [`Exempt: ${exempt.join(", ")}.`] : [])],
    indented(table(questions.map(({ status, id, evidence }) => [status, id, evidence]))),
  ];
}

function headline(completion: Completion): string {
  const { finishable, verified, blocking, unverified, gates } = completion;
  if (hasNoChange(completion)) return "No change yet, so there is nothing to judge.";
  if (blocking.length > 0) return `Not finishable: refused by ${listed(blocking)}.`;
  if (!finishable) return "Not finishable: there is no usable model.";
  const altered = gates.filter(({ harness }) => harness?.status === "altered").map(({ id }) => id);
  if (altered.length > 0) return `Not verified: the change alters what ${listed(altered)} checks.`;
  if (unverified.length > 0) {
    return `Finishable, but not verified: no verdict yet from ${listed(unverified)}.`;
  }
  if (!verified) return "Finishable, but not verified.";
  return `Verified: ${grounds(gates) || "this change needs no gate"}.`;
}

function details({ status, evidence, remediation }: JudgedGate): string[] {
  if (status === "pass") return [];
  const output = withoutTerminalCodes(evidence?.output ?? "").trimEnd();
  const tail = output ? output.split(/\r\n?|\n/).slice(-OUTPUT_LINES) : [];
  const failures = failureLines(evidence?.tests, { named: FAILURES_NAMED });
  const link =
    status === "fail" && evidence?.url && !remediation.includes(evidence.url)
      ? [`      See: ${oneLine(evidence.url)}`]
      : [];
  const cause = quoted(failures.length > 0 ? failures : tail);
  return [...cause, ...link, `      Next: ${oneLine(remediation)}`];
}

function quoted(lines: readonly string[]): string[] {
  return lines.map((line) => `      | ${line}`);
}

function planLine({ mode, reason }: Plan): string {
  return `Plan: ${mode} (${oneLine(reason)}).`;
}

export function renderPlan(plan: Plan & { paths: TakenPath[] }): string[] {
  const rows = [
    ...Object.entries(plan.selected).map((gate) => ["selected", ...gate]),
    ...Object.entries(plan.excluded).map((gate) => ["excluded", ...gate]),
  ];
  return paragraphs(
    [planLine(plan)],
    indented(table(rows)),
    indented(renderTakenPaths(plan.paths)),
  );
}

export function renderRuns(results: readonly RunResult[], regression?: Question): string[] {
  if (results.length === 0) return ["This change needs no gate."];
  const rows = table(results.map(({ status, id, reason }) => [status, id, reason]));
  return paragraphs(
    results.flatMap(({ status, tests, log }, at) => [
      rows[at] ?? "",
      ...quoted(failureLines(tests)),
      ...(log && status !== "pass" ? [`      Log: ${log}`] : []),
    ]),
    renderHarnesses(results.filter(({ harness }) => harness?.status !== "queued")),
    regression ? [`${regression.status}  ${regression.id}  ${oneLine(regression.evidence)}`] : [],
  );
}

export function renderApproval(approval: Approval): string[] {
  if (approval.kind === "waiver") return [`Waived ${approval.gate} at ${short(approval.commit)}.`];
  if (approval.kind === "harness") {
    const { gate, tests, files } = approval;
    const names = listed(tests.length > 0 ? tests : files);
    return [oneLine(`Accepted what gate ${gate} now checks${names && `: ${names}`}.`)];
  }
  const { tree, changes, accepted = [] } = approval;
  const what = changes.length > 0 ? ` The change ${changes.join("; ")}.` : "";
  const rules = oneLine(`Approved the model and CI definitions of tree ${short(tree)}.${what}`);
  return [...(what || accepted.length === 0 ? [rules] : []), ...accepted.flatMap(renderApproval)];
}

export function renderTask(task: Task): string[] {
  const fields = {
    task: task.task,
    outcome: outcomeOf(task),
    started: `${task.started_at} by ${task.started_by}`,
    from: [task.branch, task.head && short(task.head)].filter(Boolean).join(" at "),
    scope: task.scope.join(" "),
    requires: task.requires.join(" "),
    issue: task.issue,
    note: task.note,
    "left unverified": task.left_unverified,
  };
  const rows = Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return [task.id, ...indented(table(rows))];
}

export function outcomeOf({ outcome, verified, left_unverified }: Task): string {
  if (outcome === "completed") return `completed, ${verified ? "verified" : "unverified"}`;
  return left_unverified ? `${outcome}, left unverified` : outcome;
}

function paragraphs(...blocks: string[][]): string[] {
  const filled = blocks.filter((lines) => lines.length > 0);
  return filled.flatMap((lines, at) => (at > 0 ? ["", ...lines] : lines));
}
