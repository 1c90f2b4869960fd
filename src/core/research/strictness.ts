import type { Gap } from "./state.ts";
import type { Category } from "./submission.ts";

/** Wording that asks what is wanted, which code cannot show. */
const CUES = new Map<Category, RegExp>([
  [
    "acceptance-criteria",
    anyOf(
      "acceptance (?:criteri(?:a|on)|tests?|conditions?)|(?:no|missing) (?:acceptance|acs?)",
      "definition of done|dod|(?:done|success) looks? like|(?:success|done|completion|exit) criteri(?:a|on)",
      "(?:expected|desired|intended) (?:behaviou?rs?|results?|outcomes?|outputs?)",
      "(?:considered|counts? as) (?:done|complete)|what should happen|how should [^.?]{0,80} behave",
      "(?:behaviou?rs?|results?|outcomes?) (?:is|are) (?:expected|desired|intended)",
    ),
  ],
  [
    "business-rule",
    anyOf(
      "business (?:rules?|logic|requirements?)",
      "price[ds]?|pricing|fees?|surcharges?|charged|billing|billed|tariffs?|royalt(?:y|ies)",
      "(?:we|to) (?:charge|bill)|how much [^.?]{0,80} (?:charge|pay|cost)",
      "(?:shipping|delivery|subscription) costs?|(?:late|cancell?ation|termination) penalt(?:y|ies)",
      "refund(?:s|ed|ing|able)?|chargebacks?|reimburse(?:d|ments?)?|discount(?:s|ed)?|coupons?",
      "tax(?:es|ed|able)?|vat|commissions?|payouts?|interest rates?|credit limits?|prorat(?:ed|ion)",
      "(?:in)?eligib(?:le|ility)|qualif(?:y|ies) for|entitle(?:d|ments?)|warrant(?:y|ies)|free (?:trial|shipping)",
      "retention|how long [^.?]{0,80} (?:retained|kept)|how long (?:should|must) [^.?]{0,80} stored|gdpr|hipaa|slas?|legal(?:ly)?|regulatory",
      "how long [^.?]{0,80} (?:retain|keep [^.?]{0,40}(?:data|records|logs))",
      "(?:return|cancell?ation|privacy|shipping|payment|approval) (?:polic(?:y|ies)|rules?|window|terms)",
    ),
  ],
]);

/** Maturity codes that say what they are about. */
const CODE_CATEGORIES = new Map<Category, RegExp>([
  ["description", anyOf("description")],
  ["reproduction", anyOf("repro(?:duction)?")],
  ["status", anyOf("status")],
  ["scope", anyOf("scope")],
]);

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`\\b(?:${patterns.join("|")})\\b`, "i");
}

export interface Strictness {
  category: Category;
  /** What made the gap strict; `null` if it is not. */
  cue: string | null;
}

/** `claimed` holds the categories that the writer gave. They can only make the gap stricter. */
export function strictnessOf({ id, text }: Gap, claimed: readonly Category[] = []): Strictness {
  const code = spaced(id.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
  const wording = `${code}. ${spaced(text)}`;
  for (const [category, cues] of CUES) {
    const cue = cues.exec(wording)?.[0];
    if (cue) return { category, cue };
  }
  const strict = claimed.find((category) => CUES.has(category));
  if (strict) return { category: strict, cue: `category ${strict}` };
  const byCode = [...CODE_CATEGORIES].find(([, words]) => words.test(code))?.[0];
  return { category: claimed[0] ?? byCode ?? "other", cue: null };
}

function spaced(text: string): string {
  return text.replace(/[\s_-]+/g, " ");
}
