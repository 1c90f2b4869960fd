import { listOf } from "../lists.ts";
import type { ArtefactSchema, Family, SectionRule } from "./schema.ts";

export function familiesOf(schema: ArtefactSchema): Family[] {
  return listOf(schema.body?.blocks);
}

export function familyName(family: Family): string {
  return family.name ?? "blocks";
}

export function sectionName(section: SectionRule): string {
  return section.heading ?? section.tag ?? "";
}

export function sectionLabel(section: SectionRule): string {
  return section.tag ? `<${section.tag}>` : `## ${section.heading}`;
}

/** A Markdown code span, whatever backticks the text holds. */
export function code(text: string): string {
  const ticks = backticksAround(text, 1);
  return ticks === "`" ? `\`${text}\`` : `${ticks} ${text} ${ticks}`;
}

export function backticksAround(text: string, atLeast: number): string {
  const runs = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), atLeast));
}

export function blockOpening(family: Family): string {
  if (family.example) return code(family.example);
  if (family.tag) return code(`<${family.tag} id="…">`);
  if (family.table_pattern)
    return `a row under a header that matches ${code(family.table_pattern)}`;
  return `a line that matches ${code(family.heading_pattern ?? "")}`;
}

export const CONTENT_RULES = [
  "forbid_placeholder",
  "forbid_todo",
  "forbid_none",
  "is_evidence",
] as const;

export function judgesContent(rule: SectionRule): boolean {
  return CONTENT_RULES.some((key) => rule[key]);
}
