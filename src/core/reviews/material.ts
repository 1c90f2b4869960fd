/** What a reviewer is given to read. The graph's prompts set each text in its frame. */

import type { JudgedGate } from "../gates/completion.ts";
import type { JudgedHarness } from "../harness/schemas.ts";
import { awaitsPerson } from "../harness/status.ts";
import type { Entry } from "../research/context.ts";
import { cutText } from "../runs/values.ts";
import { withoutTerminalCodes } from "../text.ts";
import { visible } from "./diff.ts";
import type { Finding } from "./finding.ts";
import { MAX_JOB_BYTES } from "./limits.ts";
import type { Plan } from "./plan.ts";
import { bySeverity, isOpen, placeOf } from "./review.ts";
import type { Round, RoundInput } from "./round.ts";

const OUTPUT_TAIL_CHARS = 600;
const MAX_SHOWN_OUTPUTS = 5;
const MAX_NAMED_TESTS = 20;
const MAX_NAMED_FILES = { split: 400, unchanged: 10, leftOut: 30 };
const MAX_SHOWN_FINDINGS = { open: 40, answered: 20 };
const ANSWERED_BYTES = 200;

const ORIGINS: Record<Entry["origin"], string> = {
  git: "from the repository",
  server: "which the service read from the forge",
  trusted: "registered by a maintainer or CI",
  caller: "registered by the change's author",
};

export interface Job {
  /** The task's frozen sources. */
  entries: readonly Entry[];
  pullRequest?: { number: number; text: string };
  /** The words that the task was started with. */
  task?: string;
}

/** The job in each teller's words, the author's last. Each is JSON, so none can pose as another. */
export function jobText({ entries, pullRequest, task }: Job): string {
  const ofKind = (kind: Entry["kind"], name: string): [string, string][] =>
    entries
      .filter((entry) => entry.kind === kind)
      .map(({ origin, title, text }) => [
        `${name}, ${ORIGINS[origin]}`,
        [title, text].filter(Boolean).join("\n"),
      ]);
  const tellings: [string, string | undefined][] = [
    ...ofKind("item", "The issue"),
    ...ofKind("answer", "A person's answer"),
    [`Pull request ${pullRequest?.number}, in its author's words`, pullRequest?.text],
    ["The task, in the words of the change's author", task],
  ];
  const told = tellings.filter(([, text]) => text);
  const room = Math.floor(MAX_JOB_BYTES / told.length);
  const lines = told.map(([by, text = ""]) => `${by}: ${JSON.stringify(cutText(text, room))}`);
  return (
    lines.join("\n") || "None is stated. Judge the change by what it evidently sets out to do."
  );
}

export function gatesText(gates: readonly JudgedGate[]): string {
  const lines = gates.map(({ id, status, evidence, harness }, at) => {
    const output = withoutTerminalCodes(evidence?.output ?? "").slice(-OUTPUT_TAIL_CHARS);
    const shown = output && at < MAX_SHOWN_OUTPUTS ? `, ending ${JSON.stringify(output)}` : "";
    return `${id}: ${status}${shown}${harness ? harnessText(harness) : ""}`;
  });
  return lines.join("\n") || "None.";
}

function harnessText({ status, reason, tests, explanation }: JudgedHarness): string {
  if (!awaitsPerson(status)) return "";
  const named = tests.length > 0 ? ` ${JSON.stringify(tests.slice(0, MAX_NAMED_TESTS))}` : "";
  const why = explanation ? ` Its author says why: ${JSON.stringify(explanation.why)}` : "";
  return `. The change alters what this gate checks: ${JSON.stringify(reason)}${named}.${why}`;
}

/** What the change holds besides the diff that one call is shown. */
export function otherFilesText(
  { files, leftOut, unreviewed, parts }: Plan,
  isWhole: boolean,
): string {
  const due = new Set(unreviewed);
  const unchanged = files.map(({ path }) => path).filter((path) => !due.has(path));
  const sentence = (what: string, names: readonly string[], most: number): string[] => {
    const more = names.length > most ? ` and ${names.length - most} more` : "";
    return names.length > 0 ? [`${what}: ${visible(names.slice(0, most).join(", "))}${more}.`] : [];
  };
  return [
    ...sentence("In all of its parts", parts.length > 1 ? unreviewed : [], MAX_NAMED_FILES.split),
    ...sentence("Reviewed earlier, and the same since", unchanged, MAX_NAMED_FILES.unchanged),
    ...sentence(
      "Changed, and not shown",
      leftOut.map(({ file, why }) => `${file} (${why})`),
      MAX_NAMED_FILES.leftOut,
    ),
    ...(isWhole ? [] : ["You can read any file, but grep may miss those that are unchanged."]),
  ].join("\n");
}

export interface PartMaterial {
  title: string;
  diff: string;
  earlier: string;
}

export function partMaterial(input: RoundInput, round: Round, diffs: string[]): PartMaterial {
  const open = round.findings.filter(isOpen);
  const shown = open.toSorted(bySeverity);
  const answered = round.findings.filter(({ why }) => why !== undefined);
  const earlier = [
    ...shown.slice(0, MAX_SHOWN_FINDINGS.open).map((finding) => `Open: ${openText(finding)}`),
    ...answered.slice(-MAX_SHOWN_FINDINGS.answered).map((it) => `Answered: ${answeredText(it)}`),
  ];
  const of = input.parts.length;
  return {
    title: `Round ${input.number}${of > 1 ? `, part ${round.settled + 1} of ${of}` : ""}`,
    diff: diffs.join("\n\n") || "No line that can be shown has changed since the last round.",
    earlier: earlier.join("\n") || "None.",
  };
}

function openText({ id, severity, file, line, quote, text, answer }: Finding): string {
  return JSON.stringify({ id, severity, file, line, quote, text, declined_because: answer?.why });
}

function answeredText(finding: Finding): string {
  const [text, why] = [finding.text, finding.why ?? ""].map((it) => cutText(it, ANSWERED_BYTES));
  return JSON.stringify({ at: placeOf(finding), text, [finding.status]: why });
}
