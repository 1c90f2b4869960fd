import { dereference, format, type Schema, validate } from "@cfworker/json-schema";
import { isObject } from "../../json.ts";
import { listOf } from "../../lists.ts";
import { compileRegex, type Regex } from "../../regex.ts";

type Source = Record<string, unknown> | boolean;

/** References can make a small schema unfold without end. */
const MAX_REFERENCES_FOLLOWED = 100_000;
const TYPES = new Set(["string", "number", "integer", "boolean", "array", "object", "null"]);
const LIST_KEYWORDS = ["required", "enum", "allOf", "anyOf", "oneOf", "prefixItems"] as const;

interface Prepared {
  root: Schema | boolean;
  lookup: Record<string, Schema | boolean>;
  /** By the name of the format that stands in for each. */
  patterns: Map<string, Regex>;
  errors: string[];
}

/** Why a node's response schema cannot be used. */
export function schemaErrors(source: Source): string[] {
  try {
    return prepare(source).errors;
  } catch (error) {
    return [(error as Error).message];
  }
}

/** How `value` departs from a schema, one line for each place. */
export function schemaViolations(source: Source, value: unknown): string[] {
  const { root, lookup, patterns } = prepare(source);
  for (const [name, regex] of patterns) format[name] = (text) => regex.test(text);
  try {
    const { errors } = validate(bare(value), root, "2020-12", bounded(lookup), false);
    // The library also reports each ancestor of a fault, which tells the writer nothing more.
    const causes = errors.filter(
      (error, index) => !errors[index + 1]?.keywordLocation.startsWith(`${error.keywordLocation}/`),
    );
    return causes.map(({ instanceLocation, error }) => `${instanceLocation}: ${error}`);
  } catch (error) {
    return [`The schema could not be applied: ${(error as Error).message}`];
  } finally {
    for (const name of patterns.keys()) delete format[name];
  }
}

/**
 * The library would run each `pattern` on JavaScript's backtracking engine, so each becomes a
 * format of our own, which runs in linear time.
 */
function prepare(source: Source): Prepared {
  const root = structuredClone(source) as Schema | boolean;
  const prepared: Prepared = { root, lookup: dereference(root), patterns: new Map(), errors: [] };
  for (const schema of new Set(Object.values(prepared.lookup))) {
    if (typeof schema === "boolean") continue;
    prepared.errors.push(...keywordErrors(schema, prepared.lookup));
    // Not part of JSON Schema, and the library's regex for it can backtrack for minutes.
    if (schema.format === "url") schema.format = "uri";
    if (schema.pattern === undefined) continue;

    const compiled = compileRegex(String(schema.pattern));
    const name = `/${schema.pattern}/`;
    if ("error" in compiled) prepared.errors.push(`Bad regex: ${compiled.error}`);
    else prepared.patterns.set(name, compiled.regex);
    schema.allOf = [...listOf(schema.allOf), { format: name }];
    delete schema.pattern;
  }
  return prepared;
}

function keywordErrors(schema: Schema, lookup: Prepared["lookup"]): string[] {
  const unknownTypes = listOf(schema.type).filter((type) => !TYPES.has(type));
  const errors = unknownTypes.map((type) => `Unknown type ${JSON.stringify(type)}`);
  for (const keyword of LIST_KEYWORDS) {
    if (!Array.isArray(schema[keyword] ?? [])) errors.push(`"${keyword}" must be a list`);
  }
  if (schema.patternProperties) errors.push("patternProperties is not supported");
  if (schema.$ref && lookup[schema.__absolute_ref__ ?? ""] === undefined) {
    errors.push(`"${schema.$ref}" is not in this schema`);
  }
  return errors;
}

function bounded(lookup: Prepared["lookup"]): Prepared["lookup"] {
  let followed = 0;
  return new Proxy(lookup, {
    get(target, uri: string): Schema | boolean | undefined {
      if (++followed > MAX_REFERENCES_FOLLOWED) throw new Error("it follows too many references");
      return target[uri];
    },
  });
}

/** The library asks `key in value`, by which every ordinary object has a `constructor`. */
function bare(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(bare);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, child]) => [key, bare(child)]);
  return Object.setPrototypeOf(Object.fromEntries(entries), null);
}
