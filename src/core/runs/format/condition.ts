import * as z from "zod";
import { isObject } from "../../json.ts";
import { compileRegex } from "../../regex.ts";
import { pathSchema } from "../paths.ts";
import { jsonEquals } from "../values.ts";

const UNARY = ["exists", "truthy"] as const;
const BINARY = ["eq", "ne", "gt", "gte", "lt", "lte", "includes", "matches"] as const;
type Operator = (typeof UNARY | typeof BINARY)[number];

/** Exactly one of `all`, `any`, `not`, or `path` with `op`. */
export interface Condition {
  all?: Condition[];
  any?: Condition[];
  not?: Condition;
  path?: string;
  op?: Operator;
  value?: unknown;
  valueFrom?: string;
}

export const conditionSchema: z.ZodType<Condition, Condition> = z
  .lazy(() =>
    z
      .strictObject({
        all: z.array(conditionSchema).min(1),
        any: z.array(conditionSchema).min(1),
        not: conditionSchema,
        path: pathSchema,
        op: z.enum([...BINARY, ...UNARY]),
        value: z.unknown(),
        valueFrom: pathSchema,
      })
      .partial()
      .superRefine((condition, context) => {
        const error = conditionError(condition);
        if (error) context.addIssue(error);
      }),
  )
  .meta({ id: "Condition" });

function conditionError(condition: Condition): string | undefined {
  const { all, any, not, path, op, value, valueFrom } = condition;
  if ((all ?? any ?? not) && Object.keys(condition).length === 1) return undefined;
  if ((all ?? any ?? not) || path === undefined || op === undefined) {
    return "A condition has exactly one of all, any, not, or path with op";
  }
  if (op === "exists" || op === "truthy") return undefined;
  if ((value === undefined) === (valueFrom === undefined)) {
    return `"${op}" needs exactly one of value and valueFrom`;
  }
  if (op !== "matches" || valueFrom) return undefined;
  if (typeof value !== "string") return '"matches" needs a pattern, as a string';
  const compiled = compileRegex(value);
  return "error" in compiled ? `Bad regex: ${compiled.error}` : undefined;
}

export function conditionPaths({ all, any, not, path, valueFrom }: Condition): string[] {
  const parts = all ?? any ?? (not && [not]);
  if (parts) return parts.flatMap(conditionPaths);
  return [path, valueFrom].filter((read) => read !== undefined);
}

/** Stands for a value that only a real run would know. */
export const UNKNOWN = Symbol("unknown");

/** Whether a condition holds; `undefined` if that depends on a value that is UNKNOWN. */
export function evaluate(
  condition: Condition,
  read: (path: string) => unknown,
): boolean | undefined {
  const { all, any, not, path = "", op = "exists", value, valueFrom } = condition;
  const parts = all ?? any;
  if (parts) {
    const results = parts.map((part) => evaluate(part, read));
    const decisive = any !== undefined;
    if (results.includes(decisive)) return decisive;
    return results.includes(undefined) ? undefined : !decisive;
  }
  if (not) {
    const result = evaluate(not, read);
    return result === undefined ? undefined : !result;
  }
  const actual = read(path);
  const expected = valueFrom === undefined ? value : read(valueFrom);
  if (actual === undefined) return op === "ne";
  if (actual === UNKNOWN || expected === UNKNOWN) return undefined;
  return OPERATORS[op](actual, expected);
}

const OPERATORS: Record<Operator, (actual: unknown, expected: unknown) => boolean> = {
  exists: () => true,
  truthy: (actual) => Boolean(actual),
  eq: jsonEquals,
  ne: (actual, expected) => !jsonEquals(actual, expected),
  gt: (actual, expected) => order(actual, expected) > 0,
  gte: (actual, expected) => order(actual, expected) >= 0,
  lt: (actual, expected) => order(actual, expected) < 0,
  lte: (actual, expected) => order(actual, expected) <= 0,
  includes,
  matches,
};

/** NaN, which fails every comparison, unless both are numbers or both are strings. */
function order(a: unknown, b: unknown): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  if (typeof a !== "string" || typeof b !== "string") return Number.NaN;
  return Number(a > b) - Number(a < b);
}

function includes(container: unknown, part: unknown): boolean {
  if (Array.isArray(container)) return container.some((item) => jsonEquals(item, part));
  if (typeof part !== "string") return false;
  if (isObject(container)) return Object.hasOwn(container, part);
  return typeof container === "string" && container.includes(part);
}

function matches(text: unknown, pattern: unknown): boolean {
  if (typeof text !== "string" || typeof pattern !== "string") return false;
  const compiled = compileRegex(pattern);
  return "regex" in compiled && compiled.regex.test(text);
}
