import * as z from "zod";

/** A string that is valid unless `errorOf` says why it is not. */
export function checkedText(errorOf: (text: string) => string | undefined): z.ZodString {
  return z.string().superRefine((text, context) => {
    const error = errorOf(text);
    if (error) context.addIssue(error);
  });
}
