import * as z from "zod";
import { fenceFor, frameNames, withoutTags } from "../frames.ts";
import { pathError, type State, valueAt } from "./paths.ts";
import { asText } from "./values.ts";

const PLACEHOLDER = /\{\{([^{}]+)\}\}/g;
const FENCE = /^ {0,3}(?:```|~~~)/gm;

export function templatePaths(template: string): string[] {
  const paths = Array.from(template.matchAll(PLACEHOLDER), ([, path = ""]) => path.trim());
  return paths.filter((path) => path !== "");
}

export const templateSchema = z.string().superRefine((template, context) => {
  for (const error of templatePaths(template).map(pathError)) {
    if (error) context.addIssue(error);
  }
});

/**
 * One pass, so that braces inside a value stay text. No value can close the tags or the code fences
 * that the template sets around it. Once the text is longer than `maxBytes`, which its reader will
 * refuse anyway, the remaining placeholders are left empty.
 */
export function renderTemplate(template: string, state: State, maxBytes: number): string {
  const frames = frameNames(template);
  let inserted = 0;
  const values = Array.from(template.matchAll(PLACEHOLDER), ([, path = ""]) => {
    const text = inserted > maxBytes ? "" : withoutTags(asText(valueAt(state, path)), frames);
    inserted += text.length;
    return text;
  });
  let next = 0;
  return withLongerFences(template, values).replace(PLACEHOLDER, () => values[next++] ?? "");
}

function withLongerFences(template: string, values: readonly string[]): string {
  if (template.search(FENCE) === -1) return template;
  const text = values.join("");
  const extra = { "`": fenceFor(text, "`").slice(3), "~": fenceFor(text, "~").slice(3) };
  return template.replace(FENCE, (fence) => fence + extra[fence.endsWith("~") ? "~" : "`"]);
}
