import type { Completion, JudgedGate } from "../gates/completion.ts";
import { awaitsPerson } from "../harness/status.ts";
import { describeHarness } from "../harness/wording.ts";

/** A remark that the forge shows beside a line of the change. */
export interface Annotation {
  path: string;
  line: number;
  level: "failure" | "warning" | "notice";
  title: string;
  message: string;
}

/** The places that a verdict points at, those that refuse first. */
export function annotationsOf({ gates, model }: Completion): Annotation[] {
  return [failingTests, openFindings, alteredTests].flatMap((annotate) =>
    gates.flatMap((gate) => annotate(gate, model)),
  );
}

/** A test whose runner names no file is shown on the gate model, since an annotation needs one. */
function failingTests({ id: gate, status, evidence }: JudgedGate, model: string): Annotation[] {
  if (status !== "fail") return [];
  return (evidence?.tests?.failures ?? []).map(({ id, file, line, message }) => ({
    path: file ?? model,
    line: (file && line) || 1,
    level: "failure",
    title: `${gate}: ${id}`,
    message: message || "This test failed.",
  }));
}

/** The number of a removed line is one of the old file, which GitHub would misplace. */
function openFindings({ id: gate, findings = [] }: JudgedGate, model: string): Annotation[] {
  return findings.map(({ severity, file, line, removed, text }) => ({
    path: file ?? model,
    line: (!removed && line) || 1,
    level: "failure",
    title: `${gate}: a ${severity} finding`,
    message: text,
  }));
}

function alteredTests({ id: gate, harness }: JudgedGate, model: string): Annotation[] {
  if (!harness || !awaitsPerson(harness.status)) return [];
  const paths = harness.files?.map(({ path }) => path) ?? [];
  return (paths.length > 0 ? paths : [model]).map((path) => ({
    path,
    line: 1,
    level: harness.status === "altered" ? "failure" : "warning",
    title: `${gate}: its checks are ${harness.status}`,
    message: describeHarness(gate, harness),
  }));
}
