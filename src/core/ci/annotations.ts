import type { Completion, JudgedGate } from "../gates/completion.ts";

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
  return gates.flatMap((gate) => failingTests(gate, model));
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
