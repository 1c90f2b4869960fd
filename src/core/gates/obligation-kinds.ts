import { Problem } from "../problem.ts";
import { byId, type Model } from "./model.ts";

export interface Obligation {
  id: string;
  title: string;
  /** Globs; or every file; or each file that selects a gate. With no globs, no path implies it. */
  inputs: string[] | "everything" | "gate-inputs";
  /** What discharges it: evidence at its inputs' hash or at the commit, or what the service knows. */
  by: "inputs" | "commit" | "service";
}

const DEFAULTS: Obligation[] = [
  { id: "implementation", title: "The change is made", inputs: "everything", by: "inputs" },
  { id: "tests", title: "The change is tested", inputs: "gate-inputs", by: "inputs" },
  { id: "regression", title: "A test proves the fix", inputs: [], by: "service" },
  { id: "docs", title: "The docs are checked", inputs: ["docs/**", "**/README.md"], by: "inputs" },
  { id: "generated", title: "Generated files are current", inputs: [], by: "inputs" },
  { id: "commit", title: "The change is committed", inputs: "everything", by: "service" },
  { id: "push", title: "The commit is pushed", inputs: [], by: "service" },
  { id: "target", title: "The commit is on the default branch", inputs: [], by: "service" },
  { id: "deploy", title: "The commit is deployed", inputs: [], by: "commit" },
  { id: "verify", title: "The deployment is verified", inputs: [], by: "commit" },
];

/** A model may retitle a default and give it inputs, but not change what discharges it. */
export function obligationsOf(model: Model): Obligation[] {
  const obligations = byId(DEFAULTS);
  for (const { id, title, inputs } of model.obligations) {
    const known = obligations.get(id) ?? { id, title: id, inputs: [], by: "inputs" };
    obligations.set(id, { ...known, title: title ?? known.title, inputs: inputs ?? known.inputs });
  }
  return [...obligations.values()];
}

export function requireObligation<T>(known: ReadonlyMap<string, T>, id: string): T {
  const obligation = known.get(id);
  if (obligation) return obligation;
  const detail = `There is no obligation "${id}". There are: ${[...known.keys()].join(", ")}.`;
  throw Problem.invalid("obligation-unknown", detail);
}
