/** One round, part by part. A graph's `review` nodes call these, and keep the result in its state. */

import { newId } from "../digest.ts";
import { subjectTermsOf } from "../language/terms.ts";
import { REVIEW_PATHS } from "../runs/format/node.ts";
import { type State, valueAt } from "../runs/paths.ts";
import { shared } from "./files.ts";
import { MAX_FAILED_PARTS, MAX_NEW_MINOR_FINDINGS } from "./limits.ts";
import type { Plan } from "./plan.ts";
import { squeezed } from "./quotes.ts";
import type { FindReply, Place, Raised } from "./replies.ts";
import {
  bySeverity,
  type HeldFinding,
  isOpen,
  type Review,
  type RoundResult,
  statusOf,
} from "./review.ts";

/** Two findings at one place are the same if they share this much of their words. */
const MIN_SHARED_TERMS = 0.5;

/** What the service gives a round's run, as `input.round`. */
export interface RoundInput
  extends Pick<Plan, "parts" | "beyond" | "findings" | "unreviewed" | "error"> {
  number: number;
  content: string;
  tree: string;
  baseTree: string;
  isFirstRound: boolean;
}

export interface Round extends RoundResult {
  status: Review["status"];
  /** How many parts are settled, which of them got no usable reply, and whether one is left. */
  settled: number;
  failed: number[];
  more: boolean;
  /** Of the part under way: whether a reply has been taken, and the findings that it added. */
  isAnswered: boolean;
  fresh: HeldFinding[];
  hasFresh: boolean;
  /** What was wrong with that reply's quotes. Empty if nothing was. */
  feedback: string;
}

const BETWEEN_PARTS = { isAnswered: false, fresh: [], hasFresh: false, feedback: "" };

/** The round as a run's `review` nodes last left it, if they have begun one. */
export function roundIn(state: State): Round | undefined {
  const round = valueAt(state, REVIEW_PATHS.round);
  return valueAt(round, "settled") === undefined ? undefined : (round as Round);
}

export function beginRound({ findings, unreviewed, error }: RoundInput): Round {
  const progress = { status: "unavailable" as const, settled: 0, failed: [], more: true };
  return { findings, unreviewed, error, ...progress, ...BETWEEN_PARTS };
}

/** A finding of a reply, with the place that its quote was found at, if it was. */
export interface Checked {
  raised: Raised;
  place?: Place;
  /** The ledger's row that records the team's refusal of it. */
  rejectedBy?: string;
}

/**
 * Takes in a reply of `find`. If the reply is then sent back, the second adds to what was true in
 * the first, and replaces what was not.
 */
export function takeReply(
  input: RoundInput,
  round: Round,
  reply: FindReply,
  checked: readonly Checked[],
): Round {
  const findings = round.findings.map((finding) => answered(finding, reply, input.content));
  const fresh = round.fresh.filter(({ file }) => file !== null);
  for (const { raised, place, rejectedBy } of checked) {
    const { severity, text, suggestion } = raised;
    const { isSeen, ...at } = place ?? { file: null, line: null, quote: null, isSeen: false };
    const finding: HeldFinding = {
      id: newId("fnd"),
      status: "open",
      severity,
      ...at,
      text,
      suggestion: suggestion || undefined,
      round: input.number,
      standsIn: input.content,
    };
    const list = [findings, fresh].find((each) => each.some((it) => isSame(it, finding)));
    if (list) {
      const known = list.findIndex((it) => isSame(it, finding));
      list[known] = raisedAgain(list[known] as HeldFinding, finding);
    } else if (severity === "minor" && (!place || isSeen || hasEnoughMinor(fresh))) continue;
    else if (!rejectedBy) fresh.push(finding);
    else
      findings.push({ ...finding, status: "declined", why: `The team rejects it: ${rejectedBy}` });
  }
  const feedback = feedbackOn(checked);
  return { ...round, findings, fresh, hasFresh: fresh.length > 0, isAnswered: true, feedback };
}

function answered(finding: HeldFinding, reply: FindReply, content: string): HeldFinding {
  if (!isOpen(finding)) return finding;
  if (reply.fixed.includes(finding.id) && finding.standsIn !== content) {
    return { ...finding, status: "fixed" };
  }
  const withdrawal = finding.answer && reply.withdrawn.find(({ id }) => id === finding.id);
  return withdrawal ? { ...finding, status: "declined", why: withdrawal.why } : finding;
}

function isSame(known: HeldFinding, raised: HeldFinding): boolean {
  const [one, other] = [squeezed(known.quote ?? ""), squeezed(raised.quote ?? "")];
  const isHere = known.line === raised.line && known.removed === raised.removed;
  if (known.file !== raised.file || !isHere || !(one.includes(other) || other.includes(one))) {
    return false;
  }
  const termsOf = ({ text }: HeldFinding): Set<string> => new Set(subjectTermsOf(text));
  return known.text === raised.text || shared(termsOf(known), termsOf(raised)) >= MIN_SHARED_TERMS;
}

/** An answered finding does not come back, unless it is now held to be worse than was answered. */
function raisedAgain(known: HeldFinding, raised: HeldFinding): HeldFinding {
  const isWorse = bySeverity(raised, known) < 0;
  const isAnswered = known.status === "refuted" || known.status === "declined";
  if (isAnswered && !isWorse) return known;
  const severity = isWorse ? raised.severity : known.severity;
  return { ...known, status: "open", why: undefined, severity, standsIn: raised.standsIn };
}

function hasEnoughMinor(fresh: readonly HeldFinding[]): boolean {
  return fresh.filter(({ severity }) => severity === "minor").length >= MAX_NEW_MINOR_FINDINGS;
}

function feedbackOn(checked: readonly Checked[]): string {
  const invented = checked.filter(({ raised, place }) => raised.quote && !place);
  if (invented.length === 0) return "";
  return [
    "These findings of your last reply quote words that are not in the file, nor in its removed lines:",
    ...invented.map(({ raised }) => JSON.stringify(raised)),
    "Give each again with words copied exactly, or leave it out if the code is not as you thought.",
  ].join("\n");
}

/** Ends the part under way. `failure` is why it got no reply, if it got none. */
export function settlePart(
  input: RoundInput,
  round: Round,
  refuted: readonly { id: string; why: string }[],
  failure = "it gave no reply",
): Round {
  const { parts, beyond, content } = input;
  const settled = round.settled + 1;
  const failed = round.isAnswered ? round.failed : [...round.failed, round.settled];
  const unread = parts.filter((_, at) => at >= settled || failed.includes(at)).flat();
  const isWhole = settled >= parts.length && failed.length === 0;

  const challenged = round.fresh.map((finding): HeldFinding => {
    const why = refuted.find(({ id }) => id === finding.id)?.why;
    return why?.trim() ? { ...finding, status: "refuted", why } : finding;
  });
  const standing: RoundResult = {
    findings: [...round.findings, ...challenged].map((finding) =>
      isWhole && isOpen(finding)
        ? { ...finding, standsIn: content, isHeard: finding.answer && true }
        : finding,
    ),
    unreviewed: [...new Set([...unread.map(({ path }) => path), ...beyond])],
    error: round.isAnswered ? round.error : `The reviewer failed: ${failure}`,
  };
  const more = settled < parts.length && failed.length < MAX_FAILED_PARTS;
  return {
    ...standing,
    status: statusOf(standing, content),
    settled,
    failed,
    more,
    ...BETWEEN_PARTS,
  };
}
