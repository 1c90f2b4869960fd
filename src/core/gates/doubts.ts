import { MODEL_PATHS } from "./model.ts";
import { describeModelError } from "./read-model.ts";
import type { Survey } from "./survey.ts";

const MAX_MODEL_ERRORS_SHOWN = 20;

/** A maintainer's acceptance of one set of definitions. */
export interface ModelApproval {
  by: string;
  at: string;
  why?: string;
  /** The trusted tip's definitions at the time, or `null` if there was no trusted tip. */
  against: string | null;
}

/** What stands against a snapshot apart from its gates. */
export interface Doubts {
  /** These refuse: with no model to go by, silence would be a way round every gate. */
  fatal: string[];
  /** These only withhold `verified`. */
  doubts: string[];
  /** These withhold nothing. */
  notes: string[];
  awaitsApproval: boolean;
  /** The approval that covers the snapshot's rules, if they need one. */
  approval?: ModelApproval;
}

const APPROVE = "A maintainer can accept that with: proofhouse gates approve";

export function weighDoubts(survey: Survey, approvals: readonly ModelApproval[]): Doubts {
  const approval = approvals.find((candidate) => stillHolds(candidate, survey));
  const {
    fatal = [],
    doubts = [],
    notes = [],
    awaitsApproval = false,
  } = weighRules(survey, approval);
  if (survey.narrowed) {
    doubts.push("The change was narrowed by changed or base, so this covers only part of it.");
  }
  if (survey.newerGates === "unknown") {
    doubts.push(
      "The default branch's model could not be read, and may need more gates. Run: git fetch",
    );
  }
  if (survey.unknownChange) {
    notes.push(`The change is not known, so the plan is full: ${survey.unknownChange}.`);
  }
  if (!survey.tip) {
    notes.push("There is no trusted tip, so the base and the model rest on the caller's word.");
  }
  return { fatal, doubts, notes, awaitsApproval, approval };
}

function weighRules(survey: Survey, approval: ModelApproval | undefined): Partial<Doubts> {
  const { model, rules } = survey;
  if (model.status === "unavailable") {
    return { fatal: ["The snapshot or its model could not be read. Run: proofhouse gates check"] };
  }
  if (model.status === "broken") {
    const errors = model.errors.slice(0, MAX_MODEL_ERRORS_SHOWN);
    const lines = errors.map((error) => describeModelError(model.path, error));
    return { fatal: lines.map((line) => `The model is broken: ${line}`) };
  }
  if (model.status === "absent") {
    if (rules.standing === "changed" && rules.base?.modelPath && !approval) {
      return {
        fatal: [`The change deletes the model, ${rules.base.modelPath}. ${APPROVE}`],
        awaitsApproval: true,
      };
    }
    const remedy = rules.tip?.modelPath ? "Merge the default branch" : `Write ${MODEL_PATHS[0]}`;
    return { doubts: [`There is no model, so nothing was checked. ${remedy}.`] };
  }
  if (rules.standing === "unknown") {
    const gap = "The model and CI definitions could not be compared with the default branch's.";
    return { doubts: [`${gap} Run: git fetch`] };
  }
  if (rules.standing === "changed") {
    const what = `The change alters the model or CI definitions: it ${rules.changes.join("; ")}.`;
    if (approval) return { notes: [`${what} ${approval.by} approved that.`] };
    return { doubts: [`${what} ${APPROVE}`], awaitsApproval: true };
  }
  if (rules.tip?.modelPath && rules.tip.id !== rules.own?.id) {
    return { notes: ["The default branch has a newer model or CI definitions than this base."] };
  }
  return {};
}

/**
 * An approval lapses once the default branch has moved on to other rules. Otherwise every model
 * that was ever approved could be brought back, however much stricter its successors were.
 */
function stillHolds({ against }: ModelApproval, { rules, tip }: Survey): boolean {
  return against === null ? !tip : against === rules.base?.id || against === rules.tip?.id;
}
