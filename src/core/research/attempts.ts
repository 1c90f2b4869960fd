import type { CheckOutcome } from "../check.ts";
import { plural } from "../text.ts";
import { shown, withFeedback } from "./feedback.ts";
import { MAX_ATTEMPTS } from "./limits.ts";
import { ANSWER_COMMAND } from "./remedies.ts";
import type { Gap } from "./state.ts";
import type { TaskSources } from "./task-sources.ts";
import { type GapVerdict, isBlocking, isFailure, type Verdict } from "./verdict.ts";

const MAX_NAMED_GAPS = 5;

/** Where a task's research stands: all that the `research` gate needs of it. */
export interface ResearchStanding {
  /** `pending` until something has been submitted. */
  state: "pending" | "proceed" | "refused" | "unavailable";
  open: number;
  /** The first few of the gaps that keep the task from proceeding. */
  named: string[];
  /** Whether the gaps, or a source that closed one, are an agent's word. */
  restsOnCaller: boolean;
  /** How many answers nothing but the agent vouches for. Format 1 did not count them. */
  unchecked?: number;
}

export function standingAtStart({ gaps, origin }: TaskSources): ResearchStanding {
  const open = gaps.filter(({ severity }) => severity !== "warning");
  const state = open.length === 0 ? "proceed" : "pending";
  return { state, ...tally(open), restsOnCaller: origin === "caller" };
}

export function standingAfter({ gaps, origin }: Verdict): ResearchStanding {
  const open = gaps.filter(isBlocking);
  const citesCaller = ({ severity, sources }: GapVerdict): boolean =>
    severity !== "warning" &&
    sources.some((source) => source.code === "verified" && source.origin === "caller");
  const refusal = open.every(isUnjudged) ? "unavailable" : "refused";
  return {
    state: open.length === 0 ? "proceed" : refusal,
    ...tally(open),
    restsOnCaller: origin === "caller" || gaps.some(citesCaller),
    unchecked: gaps.filter(isAgentsWord).length,
  };
}

function isAgentsWord({ severity, status, support, judge }: GapVerdict): boolean {
  const isOwnJudge = support === "judged" && judge?.origin === "caller";
  return severity !== "warning" && status === "closed" && (support === "unchecked" || isOwnJudge);
}

function tally(open: { id: string }[]): Pick<ResearchStanding, "open" | "named"> {
  const named = open.slice(0, MAX_NAMED_GAPS).map(({ id }) => id.slice(0, 100));
  return { open: open.length, named };
}

/** The gap is open only because a source or a judge could not be reached, which is not the writer's fault. */
function isUnjudged({ reason, sources }: GapVerdict): boolean {
  if (reason === "unavailable") return true;
  const failures = sources.filter(isFailure);
  return failures.length > 0 && failures.every(({ code }) => code === "unavailable");
}

/** A task's verdict once `spent` attempts have been refused. With none left, it asks a person. */
export function withAttempts(judged: Verdict, spent: number, gaps: readonly Gap[]): Verdict {
  const attempts_left = MAX_ATTEMPTS - spent;
  if (attempts_left > 0) return withFeedback({ ...judged, attempts_left });

  const open = new Set(judged.gaps.filter(isBlocking).map(({ id }) => id));
  const questions = gaps
    .filter(({ id }) => open.has(id))
    .map(({ id, text }) => ({ gap: id, question: text || `What settles ${id}?` }));
  return withFeedback({ ...judged, verdict: "ask", attempts_left, questions });
}

export function outcomeOf(
  standing: ResearchStanding,
  spent: number,
  refusesCaller: boolean,
): CheckOutcome {
  const { state, open, named, restsOnCaller, unchecked = 0 } = standing;
  const trust = restsOnCaller || unchecked > 0 ? "local" : "ci";
  const check = "proofhouse research check FILE";
  if (state === "proceed" && restsOnCaller && refusesCaller) {
    const reason = "The research rests on an agent's own text, which this repository refuses.";
    return {
      status: "fail",
      trust,
      reason,
      remediation: "proofhouse research sources --issue URL",
    };
  }
  if (state === "proceed") {
    const answers = plural(unchecked, "answer rests", "answers rest");
    const doubt = ` ${answers} on the agent's word: answer with the source's sentences, or set up a judge.`;
    const reason = `No blocker or question is open.${unchecked > 0 ? doubt : ""}`;
    return { status: "pass", trust, reason, remediation: check };
  }

  const list = named.map(shown).join(", ") + (open > named.length ? ", …" : "");
  const gaps = `${plural(open, "gap is", "gaps are")} open (${list})`;
  if (state === "pending") {
    const reason = `No research has been submitted, and ${gaps}.`;
    return { status: "queued", trust, reason, remediation: "proofhouse research prompt" };
  }
  if (state === "unavailable") {
    const reason = `A cited source or the judge could not be reached, so ${gaps}.`;
    return { status: "unknown", trust, reason, remediation: check };
  }
  if (spent < MAX_ATTEMPTS) {
    return { status: "fail", trust, reason: `${gaps}.`, remediation: check };
  }
  const reason = `${gaps} and the attempts are spent: a maintainer must answer.`;
  return { status: "fail", trust, reason, remediation: ANSWER_COMMAND };
}
