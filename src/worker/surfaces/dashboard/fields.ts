import { KIB } from "../../../core/limits.ts";
import { toText } from "../../../core/text.ts";
import { readBody } from "../http/body.ts";

export const MAX_FORM_BYTES = 256 * KIB;

/** A form's or a query's fields. A blank one is left out, as the API's optional fields are. */
export type Fields = Record<string, string | undefined>;

export function fieldsOf(params: URLSearchParams): Fields {
  const cleaned = [...params].map(([name, value]) => [name, value.replaceAll("\r\n", "\n").trim()]);
  return Object.fromEntries(cleaned.filter(([, value]) => value));
}

export async function readForm(request: Request): Promise<Fields> {
  return fieldsOf(new URLSearchParams(toText(await readBody(request, MAX_FORM_BYTES))));
}

/** Hands the named fields to an operation, whose own schema then validates them. */
export function asInput<Input>(fields: Fields, names: readonly (keyof Input & string)[]): Input {
  return Object.fromEntries(names.map((name) => [name, fields[name]])) as Input;
}

/** The field that an error's pointer is about. A list's lines share one field. */
export function fieldNameOf(pointer: string): string {
  return pointer
    .replace(/\/\d+$/, "")
    .slice(1)
    .replaceAll("/", ".");
}

/** The hidden field that holds what another held when its page was made, after a `=` that keeps a blank. */
export function originalOf(name: string): string {
  return `original:${name}`;
}
