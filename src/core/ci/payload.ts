import * as z from "zod";
import { Problem } from "../problem.ts";
import { isSameName } from "../text.ts";

/** RFC 3339, or GitLab's `2021-02-23 02:41:37 UTC`, as milliseconds. */
export const time = z
  .string()
  .transform((text) => Date.parse(text))
  .pipe(z.number({ error: "Expected a time" }));

/** Text that a provider may leave out or send as null. */
export const text = z
  .string()
  .nullish()
  .transform((value) => value ?? "");

/** A link to show to people. It is never fetched, and one that is not a web address is dropped. */
export const link = z
  .url({ protocol: /^https?$/ })
  .max(2048)
  .optional()
  .catch(undefined);

/** One secret may sign for many repositories, as an organisation's webhook does. */
export function assertRepository(named: string, expected: string): void {
  if (isSameName(named, expected)) return;
  throw Problem.invalid("wrong-repository", `The delivery is about ${named}, not ${expected}.`);
}
