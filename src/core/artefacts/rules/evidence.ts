import type { Content } from "../read/fields.ts";
import { type Fault, quote } from "../violation.ts";

const CHECKING =
  "(?:re-?)?(?:run|ran|test(?:ed)?|verif(?:y|ied)|check(?:ed)?|execute|executed|confirm(?:ed)?|validate|validated|try|tried|measure|measured)";
const ADVERB = String.raw`(?:(?:yet|\w+ly) )?`;
const CHECKS = "(?:tests?|test suite|suite|checks?|verification|testing)";

/**
 * The writer says that the checking was not done, and the rest of that clause. Only the writer or
 * the checks can be its subject, since "guests cannot run exports" is a finding.
 */
const NOT_DONE = new RegExp(
  `(?:${[
    String.raw`(?:^|\b(?:I|we|but|and|so) )(?:(?:was|were|am|are) )?(?:(?:could|did|have|can) ?not|(?:could|did|have|ca)n['’]t|(?:unable|not able|failed|(?:had )?no (?:way|time)) to|(?:not|never)) (?:(?:get|been able|manage) to )?${ADVERB}${CHECKING}`,
    String.raw`\b(?:(?:was|were) ?(?:not|never|n['’]t)|(?:has|have) ?(?:not|never|n['’]t) (?:yet )?been|could ?(?:not|n['’]t) be) ${ADVERB}${CHECKING}`,
    `\\b${CHECKS} (?:(?:was|were|are|is) )?(?:skipped|not ${ADVERB}(?:run|written|done|executed)|(?:did|do|would) ?(?:not|n['’]t) run)`,
    `^(?:skipped (?:\\w+ ){0,2}${CHECKS}|no (?:\\w+ )?${CHECKS} (?:(?:was|were) )?(?:run|written|done|exists?))`,
  ].join("|")})\\b.*`,
  "is",
);

/** Something that a reader could look up: a path, a call, an identifier, a count or a commit. */
const CHECKABLE = /\w[./]\w|\w\(|[a-z][A-Z]|\w_\w|\d|`/;

const BETWEEN_CLAUSES = /[;:,()—–]|\.\s|\s-\s/;

function admitsNoCheck({ lines }: Content): boolean {
  const clauses = lines.flatMap((line) => line.split(BETWEEN_CLAUSES)).map((it) => it.trim());
  const rest = clauses.map((clause) => clause.replace(NOT_DONE, ""));
  return rest.some((it, at) => it !== clauses[at]) && !rest.some((it) => CHECKABLE.test(it));
}

const MAX_PATH_LENGTH = 300;
const WORD = /[^\s,;`<>|]+/g;
/** What may stand around a path: brackets, a full stop, `:12`, `#L12` or `::test_name`. */
const IN_PUNCTUATION = /^[("[]*(?:\.\.?\/)*(.*?\.[a-z][a-z\d]{0,5})(?:(:\d|::|#L)\S*|[)"\].:!?]*)$/;
const IN_A_FOLDER =
  /^\.?[\p{L}\p{N}_-]+\/(?:\.?[\p{L}\p{N}_()[\]+-]+\/)*[\p{L}\p{N}_[][\p{L}\p{N}_.[\]+-]*$/u;
const FILE_NAME = /^[\p{L}\p{N}_-][\p{L}\p{N}_.-]*$/u;
const TEST_NAME = /^test_|[._](?:test|spec)\.\w+$/;
/** `and/or.map` and `req/res.json` name no file, so only these endings make a path. */
const FILE_ENDING =
  /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kts?|swift|cs|c|cc|cpp|h|hpp|php|exs?|dart|scala|lua|sh|sql|vue|svelte|s?css|html|mdx?|txt|log|json|ya?ml|toml|xml|csv|png|pdf)$/;

const GONE_BEFORE =
  /\b(?:no|without|remov\w+|delet\w+|renamed|moved|replac\w+|old|former)(?: \w+)? \W?$/i;
const GONE_AFTER =
  /^\W{0,3}(?:(?:file|is|was|has|been|now) )*(?:removed|deleted|renamed|moved|replaced|gone|absent|no longer|(?:does )?not (?:exist|found|present))/i;
const NEARBY = 40;

/**
 * The paths that evidence points a reader to. A bare name counts only if it is a test's or has a
 * line, which `Node.js` has not, and a file that is said to be gone is not pointed to.
 */
export function citedPaths(text: string): string[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    const [, path = "", place] =
      (word.length <= MAX_PATH_LENGTH && IN_PUNCTUATION.exec(word)) || [];
    const isName = FILE_NAME.test(path) && (place !== undefined || TEST_NAME.test(path));
    if (!FILE_ENDING.test(path) || !(isName || IN_A_FOLDER.test(path))) return [];
    const before = text.slice(Math.max(0, index - NEARBY), index);
    const after = text.slice(index + word.length, index + word.length + NEARBY);
    return GONE_BEFORE.test(before) || GONE_AFTER.test(after) ? [] : [path];
  });
}

/** `isMissing` is given only where there is a snapshot to look in. */
export function evidenceFault(
  name: string,
  content: Content,
  isMissing?: (path: string) => boolean,
): Fault | undefined {
  if (admitsNoCheck(content)) {
    return {
      code: "evidence-not-checked",
      message: `${name} says that the check was not done: ${quote(content.lines.join(" "))}.`,
      hint: "Do the check and name what shows it, or change the claim that needs it.",
    };
  }
  const path = isMissing && content.lines.flatMap(citedPaths).find(isMissing);
  if (!path) return undefined;
  return {
    code: "evidence-missing",
    message: `${name} cites ${quote(path)}, which is neither among the files nor ignored by git.`,
    hint: "Correct the path, or add the file.",
  };
}
