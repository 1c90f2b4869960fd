import { listOf } from "../../lists.ts";
import { type Term, termsOf } from "../operand.ts";
import type { Artefact } from "../read/artefact.ts";
import type { Comparison, Invariant } from "../schema.ts";
import { quote, type Violation } from "../violation.ts";
import type { Facts } from "./facts.ts";

/**
 * The body is what a report found, and the frontmatter only sums it up. So the body's invariants
 * go first, and a key that they show to be wrong is not held against later invariants again.
 */
export function* checkInvariants(artefact: Artefact, facts: Facts): Generator<Violation> {
  const { body, frontmatter } = artefact.schema;
  const isBroken = (invariant: Invariant): boolean =>
    facts.isOn(invariant.when ?? true) && facts.holds(invariant) === false;

  for (const invariant of body?.invariants ?? []) {
    if (!isBroken(invariant)) continue;
    yield violationOf(invariant, artefact, facts);
    const subject = subjectOf(invariant);
    facts.doubted.add(placeOf(subject, artefact).path);
  }
  for (const invariant of frontmatter?.invariants ?? []) {
    if (isBroken(invariant)) yield violationOf(invariant, artefact, facts);
  }
}

export function describeComparisons(comparisons: Comparison | Comparison[]): string {
  return listOf(comparisons)
    .map(({ lhs, op, rhs }) => `\`${lhs} ${op} ${rhs}\``)
    .join(" and ");
}

export function describeInvariant(invariant: Invariant): string {
  const condition = invariant.when ? ` when ${describeComparisons(invariant.when)}` : "";
  return `${describeComparisons(invariant)} must hold${condition}.`;
}

/** What the invariant is about: its left side, if that is a single term. */
function subjectOf({ lhs }: Invariant): Term | undefined {
  const terms = termsOf(lhs);
  return terms.length === 1 ? terms[0] : undefined;
}

function violationOf(invariant: Invariant, artefact: Artefact, facts: Facts): Violation {
  const operands = [invariant, ...listOf(invariant.when)].flatMap(({ lhs, rhs }) => [lhs, rhs]);
  const readings = [...new Set(operands)]
    .filter((operand) => termsOf(operand).some(({ kind }) => kind !== "literal"))
    .map((operand) => `${operand} is ${quote(facts.valueOf(operand))}`);
  const { path, line } = placeOf(subjectOf(invariant), artefact);
  return {
    code: "invariant",
    path: invariant.path ?? path,
    message: invariant.message ?? describeInvariant(invariant),
    line,
    hint: `Here ${readings.join(", and ")}. Correct whichever is untrue.`,
  };
}

function placeOf(
  subject: Term | undefined,
  { frontmatter, fields, body }: Artefact,
): Pick<Violation, "path" | "line"> {
  if (subject?.kind === "field") {
    const field = fields.find(({ rule }) => rule.name === subject.name);
    return { path: `body.fields.${subject.name}`, line: field?.line ?? body.firstLine };
  }
  const path = subject?.kind === "frontmatter" ? subject.path : undefined;
  return {
    path: path ? `frontmatter.${path.join(".")}` : "invariant",
    line: frontmatter.status === "ok" ? frontmatter.lineOf(path?.[0]) : 1,
  };
}
