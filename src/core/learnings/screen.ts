import * as z from "zod";
import { subjectTermsOf, wordsOf } from "../language/terms.ts";
import type { Readable } from "./learning.ts";
import { MAX_FINDING_CHARS, MAX_PATH_CHARS, MAX_SCREENED_FINDINGS } from "./limits.ts";
import { compileScope, scopeGlobs } from "./scope.ts";
import { defies, type Stance, stanceOf } from "./stance.ts";
import { cleanPath } from "./work-area.ts";

const words = z.string().max(MAX_FINDING_CHARS).nullish();
const path = z.string().max(MAX_PATH_CHARS).nullish();

/** Reviewers name a finding's parts in many ways. Keys that are not listed come back untouched. */
const findingObjectSchema = z.looseObject({
  text: words,
  title: words,
  issue: words,
  message: words,
  summary: words,
  description: words,
  body: words,
  file: path,
  path,
  severity: words,
  category: words,
  blocking: z.boolean().nullish(),
});
type FindingObject = z.infer<typeof findingObjectSchema>;

const TEXT_KEYS = ["text", "title", "issue", "message", "summary", "description", "body"] as const;

export const findingsSchema = z
  .array(
    z.union([
      z.string().max(MAX_FINDING_CHARS),
      findingObjectSchema.refine(
        (finding): boolean => textOf(finding) !== "",
        `A finding needs its words under one of: ${TEXT_KEYS.join(", ")}`,
      ),
    ]),
  )
  .max(MAX_SCREENED_FINDINGS);
export type Finding = z.infer<typeof findingsSchema>[number];

export const screeningSchema = z.object({
  findings: z.array(
    findingObjectSchema.extend({
      rejected_by: z.string().nullable().describe("The row that records the team's refusal"),
    }),
  ),
  marked: z.int(),
});
export type Screening = z.infer<typeof screeningSchema>;

export function textOf(finding: string | FindingObject): string {
  if (typeof finding === "string") return finding;
  return TEXT_KEYS.map((key) => finding[key])
    .filter(Boolean)
    .join(" ");
}

/** SARIF says `level`, and some reviewers give a `priority` from 0, the most urgent. */
const SEVERITY_KEY = /^(?:severity|level|priority)$/i;
/** Listed this way round, a severity that we do not know is taken to block. */
const MINOR_SEVERITY =
  /^(?:nit(?:pick)?|trivial|style|info(?:rmational)?|note|hint|suggestion|optional|low|minor|medium|moderate|warn(?:ing)?|important|non[- ]?blocking|p[2-4])$/i;
const BLOCKING =
  /(?<!\b(?:non|not) )\b(?:blocking|blocker|critical|must fix|p[01]|blocks (?:the )?(?:merge|release))\b/;
const SECURITY =
  /\b(?:(?:in)?secur\w+|vulnerab\w+|exploit\w*|attack\w*|(?<!dependency |constructor )injection|xss|[cs]srf|rce|cve|cwe|owasp|traversal|(?:un)?sanitis\w+|(?:un)?sanitiz\w+|unescaped|untrusted|(?:un)?authori[sz]\w+|(?:un)?authenticat\w+|privilege\w*|credentials?|secrets?|passwords?|api keys?|(?:un)?encrypt\w*|plaintext|pii|auth[nz]?|bypass\w*|leak\w*|malicious|spoof\w*|forgery|hijack\w*|access control|denial of service|redos|tls)\b/;

/** Whether a finding must reach the author whatever the team has rejected before. */
function mustBeHeard(finding: FindingObject): boolean {
  const severities = Object.entries(finding)
    .filter(([key]) => SEVERITY_KEY.test(key))
    .map(([, value]) => (typeof value === "number" ? `p${value}` : (value ?? "")));
  if (!severities.every(isMinor)) return true;
  // Any key may say so: `blocking: true`, `tags: ["security"]`, `impact: "critical"`.
  const said = Object.entries(finding)
    .filter(([key, value]) => value && key !== "file" && key !== "path")
    .flatMap((entry) => wordsOf(JSON.stringify(entry).replace(/\\./g, " ")))
    .join(" ");
  return BLOCKING.test(said) || SECURITY.test(said);
}

function isMinor(severity: unknown): boolean {
  if (typeof severity !== "string") return false;
  return severity.trim() === "" || MINOR_SEVERITY.test(severity.trim());
}

/** How a rejection or a finding is put, as opposed to what it is about. */
const FRAMING = new Set(
  subjectTermsOf(
    "suggest suggestion propose recommend consider ask flag raise reject decline refuse " +
      "review reviewer team prefer please never always instead rather use want",
  ),
);

function pointOf(text: string): Set<string> {
  return new Set(subjectTermsOf(text).filter((term) => !FRAMING.has(term)));
}

const MIN_SHARE_OF_ROW = 0.6;
const MIN_SHARE_OF_FINDING = 0.3;

/** The finding says most of what the row says, and not a great deal else. */
function repeats(finding: ReadonlySet<string>, statement: string): boolean {
  // What follows the first clause is the team's reason, which a reviewer would not repeat.
  const [clause = ""] = statement.split(/[;.]\s|\s(?:because|since|[-–—])\s/, 1);
  return [clause, statement].map(pointOf).some((row) => {
    const shared = [...row].filter((term) => finding.has(term)).length;
    return (
      shared >= (row.size === 1 ? 1 : 2) &&
      shared >= MIN_SHARE_OF_ROW * row.size &&
      shared >= MIN_SHARE_OF_FINDING * finding.size
    );
  });
}

/** "Do not suggest", "stop asking for" and their like, after which a row names the suggestion. */
const REFUSAL = /^.{0,40}?\b(?:suggest|propos|recommend|ask|request)\w*(?: for| to| that)?:? /i;
const ORDERS_NOT =
  /^\W*(?:please |consider )?(?:do not|don['’]t|never|(?:avoid|stop|remov|drop|delet)\w*)\b/i;
const NEGATED = /^\W*(?:(?:we|they|the team) )?(?:do not|don['’]t|never|no|avoid|stop)\b/i;

/** Whether a finding asks for the reverse of the suggestion that the team turned down. */
function asksOpposite(text: string, { row, origin }: Readable): boolean {
  const suggestion = row.statement.replace(REFUSAL, "");
  const [asked, rejected] = [text, suggestion].map(stanceOf) as [Stance, Stance];
  // A row such as "No barrel files" is the team's position, whose reverse is the suggestion itself.
  const isPosition = suggestion === row.statement && origin?.type !== "review";
  if (isPosition && NEGATED.test(suggestion)) return false;
  if (defies(asked, rejected) && defies(rejected, asked)) return true;
  // "Avoid X" agrees with "use Y instead of X", so only rows that name one thing go by their sign.
  const contrasts = ({ for: wanted, against }: Stance): boolean =>
    wanted.size > 0 && against.size > 0;
  return (
    !contrasts(asked) &&
    !contrasts(rejected) &&
    ORDERS_NOT.test(text) !== ORDERS_NOT.test(suggestion)
  );
}

export interface Rejections {
  sharingWords: Readable[];
  sameInMeaning: Readable[];
}

/**
 * Marks the findings that repeat a rejected preference, and drops none. `rejectionsLike` gives the
 * approved ones that are like a finding, best first. A scoped row marks only a finding that names a
 * file in its scope: here, unlike in advice, too narrow is the safe side.
 */
export function screen(
  findings: readonly Finding[],
  rejectionsLike: (text: string, at: number) => Rejections,
): Screening {
  function rejectionOf(finding: FindingObject, at: number): Readable | undefined {
    if (mustBeHeard(finding)) return undefined;
    const text = textOf(finding);
    const file = finding.file ?? finding.path;
    const point = pointOf(text);
    const covers = (scope: string): boolean =>
      file ? compileScope(scope)(cleanPath(file)) : scopeGlobs(scope).length === 0;
    const { sharingWords, sameInMeaning } = rejectionsLike(text, at);
    return [
      ...sharingWords.filter(({ row }) => repeats(point, row.statement)),
      ...sameInMeaning,
    ].find((rejection) => covers(rejection.row.scope) && !asksOpposite(text, rejection));
  }

  const screened = findings
    .map((finding) => (typeof finding === "string" ? { text: finding } : finding))
    .map((finding, at) => ({ ...finding, rejected_by: rejectionOf(finding, at)?.id ?? null }));
  return { findings: screened, marked: screened.filter(({ rejected_by }) => rejected_by).length };
}
