import type { Artefact } from "../read/artefact.ts";
import { type Content, contentOf } from "../read/fields.ts";
import { findSections, isTitled } from "../read/sections.ts";
import { linesIn } from "../read/tags.ts";
import type { SectionRule } from "../schema.ts";
import { judgesContent, sectionLabel, sectionName } from "../schema-parts.ts";
import type { Violation } from "../violation.ts";
import { fold } from "../wording.ts";
import { contentFault } from "./content.ts";
import type { Facts } from "./facts.ts";

/** A section's content, or the nearest thing to that section and what to do about it. */
type Found = { line: number } & ({ content: () => Content } | { hint: string });

export function* checkSections(artefact: Artefact, facts: Facts): Generator<Violation> {
  for (const rule of artefact.schema.body?.sections ?? []) {
    const path = `body.sections[${sectionName(rule)}]`;
    const name = `The section ${sectionLabel(rule)}`;
    const found = rule.tag ? findTagged(artefact, rule) : findHeaded(artefact, rule);
    const { line } = found;
    if ("hint" in found) {
      yield {
        code: "section-missing",
        path,
        message: `${name} is missing.`,
        line,
        hint: found.hint,
      };
    } else if (judgesContent(rule)) {
      const fault = contentFault(name, found.content(), rule, facts.contextOf());
      if (fault) yield { ...fault, path, line };
    }
  }
}

function findHeaded({ body }: Artefact, rule: SectionRule): Found {
  const name = sectionName(rule);
  const titled = findSections(body, name);
  // `## Verification Evidence` must not fill in for an empty `## Verification` beside it.
  const exact = titled.filter(({ heading }) => fold(heading.text) === fold(name));
  const sections = exact.length > 0 ? exact : titled;
  if (sections[0]) {
    const lines = sections.flatMap(({ start, end }) => {
      const all = body.lines.slice(start, end);
      // What follows a rule at the end of the file is its footer.
      const footer =
        end === body.lines.length ? all.findLastIndex(({ kind }) => kind === "rule") : -1;
      return all
        .slice(0, footer === -1 ? undefined : footer)
        .filter(({ kind }) => kind !== "heading");
    });
    return { line: sections[0].heading.number, content: () => contentOf(lines) };
  }
  const near = body.lines.find((line) => line.kind === "heading" && isTitled(line, name));
  return near
    ? { line: near.number, hint: `Write this heading as \`${sectionLabel(rule)}\`.` }
    : { line: body.firstLine, hint: `Add the heading \`${sectionLabel(rule)}\`.` };
}

function findTagged({ body, elements }: Artefact, { tag }: SectionRule): Found {
  const candidates = elements.filter(({ name, parent }) => name === tag && !parent);
  const element = candidates.find(({ end }) => end !== undefined);
  if (element) {
    const prose = body.prose.slice(element.start, element.end);
    return { line: element.line, content: () => ({ lines: linesIn(body, element), prose }) };
  }
  return candidates[0]
    ? { line: candidates[0].line, hint: `Close this tag with </${tag}>.` }
    : { line: body.firstLine, hint: `Add <${tag}>…</${tag}>, outside other sections and code.` };
}
