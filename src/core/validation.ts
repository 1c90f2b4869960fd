import type * as z from "zod";
import { type FieldError, Problem, pointerTo } from "./problem.ts";
import { plural } from "./text.ts";

type Issue = z.core.$ZodIssue;

const MAX_REPORTED_ERRORS = 200;

/** Every issue with its own pointer: zod lumps unknown keys together and hides a union's causes. */
export function fieldErrors(issues: readonly Issue[], under: PropertyKey[] = []): FieldError[] {
  return issues.flatMap((issue) => {
    const path = [...under, ...issue.path];
    if (issue.code === "unrecognized_keys") {
      return issue.keys.map((key) => ({
        pointer: pointerTo([...path, key]),
        detail: `Unknown key "${key}"`,
      }));
    }
    const nearest = issue.code === "invalid_union" ? nearestBranch(issue.errors) : undefined;
    if (nearest) return fieldErrors(nearest, path);
    return [{ pointer: pointerTo(path), detail: issue.message }];
  });
}

/** The alternative that the writer most likely meant: of the right type, with the fewest faults. */
function nearestBranch(branches: readonly Issue[][]): Issue[] | undefined {
  const isWrongKind = (issue: Issue): boolean =>
    issue.path.length === 0 && (issue.code === "invalid_type" || issue.code === "invalid_value");
  return branches
    .filter((branch) => !branch.some(isWrongKind))
    .sort((a, b) => fieldErrors(a).length - fieldErrors(b).length)[0];
}

export function invalidInput(subject: string, issues: readonly Issue[]): Problem {
  const errors = fieldErrors(issues);
  return Problem.invalid("invalid-input", `${subject} has ${plural(errors.length, "error")}.`, {
    errors: errors.slice(0, MAX_REPORTED_ERRORS),
  });
}

/** Parses `value`, or throws a problem that holds every error. `subject` starts a sentence. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, subject: string): T {
  const result = schema.safeParse(value);
  if (!result.success) throw invalidInput(subject, result.error.issues);
  return result.data;
}
