import { formatBytes } from "../limits.ts";
import { listOf } from "../lists.ts";
import { type FieldError, Problem, pointerTo } from "../problem.ts";
import { byteLength, plural } from "../text.ts";
import { fieldErrors } from "../validation.ts";
import { checkArtefact } from "./check.ts";
import { MAX_SCHEMA_BYTES } from "./limits.ts";
import { type ArtefactSchema, artefactSchema } from "./schema.ts";
import { type Mistake, schemaMistakes } from "./schema-mistakes.ts";

/** Validates a schema from outside. Pointers start at the schema's root. */
export function readSchema(value: unknown): { schema: ArtefactSchema } | { errors: FieldError[] } {
  if (byteLength(JSON.stringify(value) ?? "") > MAX_SCHEMA_BYTES) {
    const detail = `A schema can have at most ${formatBytes(MAX_SCHEMA_BYTES)}`;
    return { errors: [{ pointer: "", detail }] };
  }
  const parsed = artefactSchema.safeParse(value);
  if (!parsed.success) return { errors: fieldErrors(parsed.error.issues) };

  const schema = parsed.data;
  const mistakes = [...schemaMistakes(schema)];
  const errors = (mistakes.length > 0 ? mistakes : exampleMistakes(schema)).map(
    ([path, detail]) => {
      return { pointer: pointerTo(path), detail };
    },
  );
  return errors.length > 0 ? { errors } : { schema };
}

/** Throws a 422 `Problem` with every error. `at` points to the schema within its request. */
export function parseSchema(value: unknown, at = ""): ArtefactSchema {
  const result = readSchema(value);
  if ("schema" in result) return result.schema;
  const errors = result.errors.map((error) => ({ ...error, pointer: at + error.pointer }));
  throw invalidSchema("The schema", errors);
}

export function invalidSchema(subject: string, errors: FieldError[]): Problem {
  const detail = `${subject} has ${plural(errors.length, "error")}.`;
  return Problem.invalid("invalid-schema", detail, { errors });
}

function exampleMistakes(schema: ArtefactSchema): Mistake[] {
  if (schema.example === undefined) return [];
  const { violations } = checkArtefact(listOf(schema.example).join("\n"), schema);
  return violations.map(({ line, message }) => {
    return [["example"], `Line ${line} of the example fails the schema: ${message}`];
  });
}
