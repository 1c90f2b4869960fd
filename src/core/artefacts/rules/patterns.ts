import { plural } from "../../text.ts";
import type { Artefact } from "../read/artefact.ts";
import { type Body, lineCounter } from "../read/body.ts";
import type { BodyPattern } from "../schema.ts";
import type { Match } from "../search.ts";
import { quote, type Violation, type ViolationCode } from "../violation.ts";
import type { Facts } from "./facts.ts";

export function* checkPatterns(artefact: Artefact, facts: Facts): Generator<Violation> {
  const { body, schema } = artefact;
  for (const rule of schema.body?.patterns ?? []) {
    if (!facts.isOn(rule.when ?? true)) continue;
    const { pattern, min = 0, max, forbidden } = rule;
    const { count, first, excess } = countMatches(artefact, rule);
    const report = (code: ViolationCode, message: string, hint: string, at = 0): Violation => {
      const line = lineCounter(body)(at);
      return { code, path: rule.path ?? "body", message: rule.message ?? message, line, hint };
    };

    if (count < min) {
      const message = `\`${pattern}\` matches ${plural(count, "time")}, fewer than ${min}.`;
      yield report("body-pattern-min", message, `Add text that matches \`${pattern}\`.`);
    }
    if (excess) {
      const message = `\`${pattern}\` matches more than ${plural(max ?? 0, "time")}.`;
      yield report("body-pattern-max", message, `Remove ${quote(excess.text)}.`, excess.start);
    }
    if (forbidden && first) {
      const hint = `Remove ${quote(first.text)}, here and wherever else it stands.`;
      yield report("forbidden-pattern", `\`${pattern}\` is forbidden.`, hint, first.start);
    }
  }
}

/** Counts only as far as the rule needs. `excess` is the first match past its maximum. */
function countMatches(
  { body, search }: Artefact,
  rule: BodyPattern,
): { count: number; first?: Match; excess?: Match } {
  const enough = Math.max(rule.min ?? 0, (rule.max ?? -1) + 1, rule.forbidden ? 1 : 0);
  const text = rule.prose_only ? body.prose : body.source;
  const found: ReturnType<typeof countMatches> = { count: 0 };
  if (enough === 0) return found;
  for (const match of search.matches(rule.pattern, text, rule.flags || "m")) {
    if (isQuotedStructure(body, match)) continue;
    found.first ??= match;
    if (found.count++ === rule.max) found.excess = match;
    if (found.count === enough) break;
  }
  return found;
}

/**
 * Patterns see code and comments, so that a schema can ask for a diagram or forbid a secret. But a
 * heading, field or tag that stands there is only quoted.
 */
function isQuotedStructure(body: Body, { start, text }: Match): boolean {
  const at = start + text.length - text.trimStart().length;
  if (body.prose[at] === body.source[at]) return false;
  return /^(#{1,6}\s|([-*+]\s+)?\*\*|<[a-z])/.test(body.source.slice(at, at + 8));
}
