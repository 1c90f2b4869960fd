import { plural } from "../text.ts";
import {
  type GapVerdict,
  isBlocking,
  isFailure,
  type SourceVerdict,
  type Verdict,
} from "./verdict.ts";

/** The verdict itself holds everything; the text is for an agent's limited context. */
const MAX_DESCRIBED = 50;
const MAX_SHOWN_CHARACTERS = 2500;

const ASK =
  "Stop and ask a person: nothing more is judged until a maintainer runs `proofhouse research answer`.";

type Judged = Omit<Verdict, "feedback">;

/** Adds the text that tells the writer what to do next, with what refuses first. */
export function withFeedback(judged: Judged): Verdict {
  const { gaps, ignored, questions = [] } = judged;
  const blocking = gaps.filter(isBlocking);
  const others = gaps.filter((gap) => !isBlocking(gap));
  const lines = [
    headline(judged, blocking.length),
    ...abridged(questions, ({ gap, question }) => `- ${shown(gap)}: ${JSON.stringify(question)}`),
    ...abridged([...blocking, ...others], describeGap),
    ...abridged(ignored, (gap) => `Ignored: there is no gap ${shown(gap)}.`),
  ];
  return { ...judged, feedback: lines.join("\n") };
}

function headline({ verdict, gaps, attempts_left }: Judged, blocking: number): string {
  const closed = gaps.filter(({ status }) => status === "closed").length;
  const tally = `${closed} of ${plural(gaps.length, "gap")} closed`;
  if (verdict === "proceed") return `Proceed: ${tally}.`;
  if (verdict === "ask") return `Ask: ${tally}, and the attempts are spent. ${ASK}`;
  const left = attempts_left === undefined ? "" : ` ${plural(attempts_left, "attempt")} left.`;
  return `Revise: ${tally}, and ${blocking} more must be.${left}`;
}

/** The next step when an answer's own wording is refused. */
export function answerWith(sentences: readonly string[]): string {
  return `Quote a passage that says so, or answer with the source's words: ${inQuotes(sentences.join(" "))}`;
}

function inQuotes(text: string): string {
  const isLong = text.length > MAX_SHOWN_CHARACTERS;
  return JSON.stringify(isLong ? `${text.slice(0, MAX_SHOWN_CHARACTERS).toWellFormed()}…` : text);
}

function describeAnswer({ sentences, support, answer }: GapVerdict): string[] {
  const source = `  The source says: ${inQuotes(sentences.join(" "))}`;
  if (support !== "unchecked") return [source];
  return [source, `  The agent's wording, which nothing has checked: ${inQuotes(answer)}`];
}

function describeGap(gap: GapVerdict): string {
  const { id, severity, status, support, reason, cue, hint, sources } = gap;
  const strict = cue === null ? "" : `, strict: ${JSON.stringify(cue)}`;
  const heading = `\n${shown(id)} (${severity}${strict}) is ${status}, ${reason ?? support}. ${hint}`;
  const details = reason
    ? abridged(sources.filter(isFailure), describeSource)
    : describeAnswer(gap);
  return [heading.trimEnd(), ...details].join("\n");
}

function describeSource({ pointer, code, hint, file, line, excerpt }: SourceVerdict): string {
  const fault = `  ${pointer}: ${code}. ${hint}`;
  if (excerpt === undefined) return fault;
  const place = file === undefined ? "The source" : `${shown(file)}:${line}`;
  return `${fault}\n    ${place} has: ${JSON.stringify(excerpt)}`;
}

function abridged<T>(items: readonly T[], describe: (item: T) => string): string[] {
  const lines = items.slice(0, MAX_DESCRIBED).map(describe);
  return items.length > lines.length
    ? [...lines, `… and ${items.length - lines.length} more.`]
    : lines;
}

/** A name as it is, or quoted if it could be taken for part of the text around it. */
export function shown(name: string): string {
  return /^[\p{L}\p{N}_./#:@?=&%+-]+$/u.test(name) ? name : JSON.stringify(name);
}
